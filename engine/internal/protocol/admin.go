package protocol

import (
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const adminPathPrefix = "_dynascope/"

// getAllowedMethods returns the Allow header of /_dynascope/<routeName>, or "" if there is no such route.
func getAllowedMethods(routeName string) string {
	switch routeName {
	case "checkpoint", "restore":
		return "POST"
	case "faults":
		return "GET, POST, DELETE"
	case "databases":
		return "GET"
	case "report":
		return "GET, DELETE"
	}
	return ""
}

// handleAdminRequest answers a request for /_dynascope/<routeName>. It ignores the content type, since `curl -d` sends
// that of a form. A form on another site cannot get here, because browsers send its Origin.
func (s *Server) handleAdminRequest(request *Request, routeName, query string) (Response, error) {
	s.addHeader("cache-control", "no-store")
	s.addHeader("x-content-type-options", "nosniff")
	path, allowedMethods := "/"+adminPathPrefix+routeName, getAllowedMethods(routeName)
	if allowedMethods == "" {
		return Response{}, apierror.New(routeNotFoundName, "There is no route "+path+". The routes are checkpoint, restore, faults, report and databases.")
	}
	if !slices.Contains(strings.Split(allowedMethods, ", "), request.Method) {
		s.addHeader("allow", allowedMethods)
		return Response{}, apierror.New(methodNotAllowedName, path+" takes "+allowedMethods+", not "+request.Method+".")
	}
	switch {
	case routeName == "databases":
		return s.buildJSONResponse(wire.Object{"isolate": s.config.Isolate, "databases": s.databases.scopes}), nil
	case routeName != "report":
		return s.handleDatabaseRequest(request, routeName, query)
	case request.Method == "GET":
		return s.handleReportRequest(request.Accept, query)
	}
	s.recorder = new(recording.Recorder)
	return s.buildJSONResponse(nil), nil
}

// handleDatabaseRequest answers a request for a route that applies to one database.
func (s *Server) handleDatabaseRequest(request *Request, routeName, query string) (Response, error) {
	index, err := s.databases.selectIndex(parseAuthorization(request.Authorization), query)
	if err != nil {
		return Response{}, err
	}
	// Restoring the database of unsigned requests would seem to succeed, and leave the caller's own as it is.
	if index == 0 && s.config.Isolate {
		return Response{}, newSelectionError()
	}
	db := s.Database(index)
	db.Tick(request.WallMs)
	status, err := runDatabaseRoute(db, routeName, request)
	if err != nil {
		return Response{}, err
	}
	return s.buildJSONResponse(wire.Object{"hasCheckpoint": status.HasCheckpoint, "faults": status.Faults}), nil
}

// runDatabaseRoute runs the route checkpoint, restore or faults on db.
func runDatabaseRoute(db *core.DB, routeName string, request *Request) (core.Status, error) {
	switch {
	case routeName == "checkpoint":
		return db.SaveCheckpoint()
	case routeName == "restore":
		return db.RestoreCheckpoint()
	case request.Method == "GET":
		return db.Status()
	case request.Method == "DELETE":
		return db.ClearFaults()
	}
	spec, err := fault.ParseSpec(request.Body)
	if err != nil && apierror.From(err).Name != apierror.ValidationName {
		err = apierror.Validation(`The body must be one JSON object such as {"operation":"PutItem","error":"InternalServerError"}. ` + apierror.From(err).Message)
	}
	if err != nil {
		return core.Status{}, err
	}
	return db.InjectFault(spec)
}
