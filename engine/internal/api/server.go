// Package api implements DynamoDB's operations on top of package store.
//
// Server.Call is the entry point. It looks up the operation (operations.go), parses the request against the operation's
// wire.Shape, and runs its handler, which is named after the operation. Handlers validate in the same order as DynamoDB
// and return its exact error messages. Every write of an item, whether single, batched, transactional or PartiQL, is
// converted to a mutation (mutation.go) and takes the same path to the store.
//
// The package also converts between requests and syntax trees without executing them (parsedread.go, translate.go).
package api

import (
	"cmp"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Server executes requests one at a time, against any database. Its only state is reusable buffers and a cache, and it is not
// safe for concurrent use.
type Server struct {
	// ResponseBuffer, if not nil, holds every response that fits in it. Only its first byte is written before the request
	// has been parsed, so the rest may hold Request.Body.
	ResponseBuffer []byte

	parser wire.Parser
	call   call
	shapes shapeCache
}

// call is the state of the request being executed.
type call struct {
	store.Request
	input    *wire.Node
	response wire.ResponseWriter
	scope    expr.Scope
	// region is Request.Region, whose bytes the caller may overwrite after the call.
	region string
	// isTooDeep is set if the request is nested too deeply for DynamoDB's newer validator.
	isTooDeep bool
	// arns maps the name of each table that the request identified by ARN to that ARN, which the response echoes.
	arns map[string]string
	// isInputValid is set once input has satisfied its operation's shape.
	isInputValid bool
	// nextCursor is the LastEvaluatedKey or the NextToken of the response, or "".
	nextCursor string
}

// Request is the input of Server.Call.
type Request struct {
	Operation string
	Body      []byte
	// Region is the Region that the request was signed for, or "" if that is not known. An invalid one is ignored.
	Region string
	// PacksItems is that of the wire.ResponseWriter.
	PacksItems bool
	// Trace receives the execution trace, unless it is nil.
	Trace *trace.Trace
	// Event, unless it is nil, receives the request's description for a recording. It must be empty.
	Event *recording.Event
	// Faults holds the injected faults that may apply to the request, unless it is nil.
	Faults *fault.Queue
}

// Response is the result of Server.Call. Body is valid until the next call on the same Server.
type Response struct {
	Status int
	Body   []byte
	// Err is the error that Body serializes, or nil if the request succeeded.
	Err *apierror.Error
}

// Call executes request against db. Any failure, including a panic, produces an error response and leaves the tables
// unchanged, unless it is the injected fault ErrorAfterWrite.
func (s *Server) Call(db *store.Database, request Request) Response {
	c := &s.call
	if s.ResponseBuffer != nil {
		c.response.BeginIn(s.ResponseBuffer)
	} else {
		c.response.Begin()
	}
	c.response.PacksItems = request.PacksItems
	c.arns = nil
	c.isInputValid = false
	c.nextCursor = ""
	c.region = request.Region
	if len(c.region) > maxRegionLength || !namePattern.Matches(c.region) {
		c.region = ""
	}
	if request.Trace != nil {
		request.Trace.Operation = request.Operation
		request.Trace.Method = trace.MethodNone
	}
	if request.Event != nil {
		db.Recording = &request.Event.Activity
	}
	err := c.Do(db, request.Trace, func() error { return s.dispatchRequest(request) })
	if err != nil && request.Trace != nil {
		request.Trace.Writes = nil
	}
	if c.Faults != nil {
		err = c.finishFault(err)
	}
	if request.Event != nil {
		db.Recording = nil
		s.completeEvent(&request, err)
	}
	// The server outlives the database, and must not keep it alive.
	c.Database = nil
	c.Trace = nil
	c.Faults = nil
	c.input = nil
	clear(c.Usage)
	if err == nil {
		return Response{Status: 200, Body: c.response.End()}
	}
	apiErr := apierror.From(err)
	if request.Trace != nil {
		request.Trace.Problem = apiErr.Problem
		request.Trace.Returned = nil
	}
	status := c.response.WriteError(apiErr)
	return Response{status, c.response.End(), apiErr}
}

// dispatchRequest parses request and runs the handler of its operation.
func (s *Server) dispatchRequest(request Request) (err error) {
	const maxBodyBytes = 16 << 20
	c := &s.call
	op := findOperation(request.Operation)
	switch {
	case op == nil || op.bulk && !c.InBulk():
		return newUnknownOperationError(request.Operation)
	case len(request.Body) > maxBodyBytes && !op.bulk:
		return apierror.Validation("Request size exceeded 16777216 bytes")
	}
	if s.parser.CheckNodeCount == nil {
		s.parser.CheckNodeCount = c.checkNodeCount
	}
	c.input, err = s.parser.Parse(request.Body, op.shape)
	c.isTooDeep = s.parser.IsTooDeep()
	if err != nil && op.rewriteParseError != nil {
		return op.rewriteParseError(request.Body, err)
	}
	if op.controlPlane {
		// An invalid ARN takes precedence over every other violation.
		err = cmp.Or(c.checkControlPlaneARN(c.input.Get("TableName").Text()), err)
	}
	if err != nil {
		return err
	}
	c.isInputValid = true
	if !c.InBulk() {
		c.Faults = request.Faults.StartSelection(op.name)
	}
	if err := c.checkControlFault(); err != nil {
		return err
	}
	return op.handler(c)
}

// checkNodeCount stops the parsing of a request that exhausts the heap, or that has more values than a
// valid one can. The most is a transaction of 100 statements, each with 4,096 parameters in its 8,192 characters.
func (c *call) checkNodeCount(nodeCount int) error {
	const maxNodeCount = 1 << 19
	if nodeCount >= maxNodeCount && !c.InBulk() {
		return apierror.Validation("The request has at least 524288 members and list elements outside its attribute values, which no valid request has")
	}
	return c.CheckHeap(wire.NodeCheckBytes)
}

// resolveTableName returns the table name for a table name or ARN. It records an ARN for getRequestedName.
func (c *call) resolveTableName(nameOrARN string) string {
	if !isARN(nameOrARN) {
		return nameOrARN
	}
	name := parseARN(nameOrARN).name
	if c.arns == nil {
		c.arns = map[string]string{}
	}
	c.arns[name] = nameOrARN
	return name
}

// getRequestedName returns the name or the ARN by which the request identified t.
func (c *call) getRequestedName(t *store.Table) string {
	if arn, found := c.arns[t.Name()]; found {
		return arn
	}
	return t.Name()
}

// openRequestedTable returns the table that nameOrARN identifies, or nil. If a restore has created it, that restore ends.
func (c *call) openRequestedTable(nameOrARN string) *store.Table {
	t := c.OpenTable(c.resolveTableName(nameOrARN))
	if t != nil {
		t.Restore.EndsAt = 0
	}
	return t
}

// findTable returns the table for a data plane operation, or the error for an invalid ARN or a missing table.
func (c *call) findTable(nameOrARN string) (*store.Table, error) {
	if err := c.checkTableARN(nameOrARN); err != nil {
		return nil, err
	}
	if t := c.openRequestedTable(nameOrARN); t != nil {
		// A paused clock must not prevent the first use of a new table.
		if c.GetTransition(t) == store.CreatingTable {
			t.EndTransition()
		}
		return t, nil
	}
	return nil, apierror.NotFound("Requested resource not found")
}

// findControlPlaneTable is like findTable for a control plane operation, whose error message includes the table name.
func (c *call) findControlPlaneTable(nameOrARN string) (*store.Table, error) {
	if t := c.openRequestedTable(nameOrARN); t != nil {
		return t, nil
	}
	return nil, apierror.NotFound("Requested resource not found: Table: " + c.resolveTableName(nameOrARN) + " not found")
}
