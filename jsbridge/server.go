//go:build js && wasm

package jsbridge

import (
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/jsapi"
)

func init() {
	declareMethod("parseServerFlags", ownerScope, adaptJSONMethod(parseServerFlags))
	declareMethod("startServer", ownerScope, adaptJSONMethod(startServer))
	declareMethod("openServedDatabase", ownerScope, adaptJSONMethod(openServedDatabase))
	declareMethod("formatServerReport", ownerScope, adaptJSONMethod(formatServerReport))
}

var (
	// servers holds the server of each database that has one, until that database closes.
	servers = map[*jsapi.DB]*jsapi.Server{}
	// responseHead is the buffer of handleHTTP's third output.
	responseHead []byte
)

// CommandLine is the arguments of `dynascope serve`.
type CommandLine struct {
	Args []string `json:"args"`
}

// parseServerFlags parses the arguments of `dynascope serve`.
func parseServerFlags(_ *jsapi.DB, commandLine CommandLine) (jsapi.ServerOptions, error) {
	return jsapi.ParseServerFlags(commandLine.Args)
}

// startServer makes the database answer HTTP requests. If it does so already, it keeps its configuration and its report.
func startServer(db *jsapi.DB, config jsapi.ServerConfig) (_ noResult, err error) {
	if servers[db] == nil {
		servers[db], err = jsapi.NewServer(db, config)
	}
	return nil, err
}

// ServedDatabase identifies one of a server's isolated databases.
type ServedDatabase struct {
	Index int `json:"index"`
}

// openServedDatabase returns a new handle for an isolated database of this database's server.
func openServedDatabase(db *jsapi.DB, served ServedDatabase) (int32, error) {
	return registerDatabase(servers[db].Database(served.Index), jsapi.Settings{})
}

// formatServerReport returns the report of this database's server, in `options.reportFormat`.
func formatServerReport(db *jsapi.DB, options jsapi.ServerOptions) (string, error) {
	return string(servers[db].FormatReport(options.ReportFormat)), nil
}

// handleHTTP passes the request in inputBuffer to the server of the database with the given handle. The request is a head of
// headBytes, with one field on each line, and then a body of bodyBytes, which is negative if the body was too large. The
// head of the response has its action, its database's index, its operation and then its headers, one part on each line.
//
//go:wasmexport handleHttp
func handleHTTP(handle, headBytes, bodyBytes int32, withTrace bool, wallTime float64) int32 {
	request := jsapi.HTTPRequest{
		Body: inputBuffer[headBytes:][:max(bodyBytes, 0)], IsBodyTooLarge: bodyBytes < 0, WallMs: int64(wallTime), WithTrace: withTrace,
	}
	head := readInputText(headBytes)
	for _, field := range [...]*string{
		&request.Method, &request.URL, &request.Host, &request.Origin, &request.ContentType, &request.Accept,
		&request.Authorization, &request.Target, &request.RequestedHeaders,
	} {
		*field, head, _ = strings.Cut(head, "\n")
	}
	response := servers[databases[handle]].Handle(&request)

	responseHead = strconv.AppendInt(responseHead[:0], int64(response.Action), 10)
	responseHead = strconv.AppendInt(append(responseHead, '\n'), int64(response.DatabaseIndex), 10)
	responseHead = append(append(responseHead, '\n'), response.Operation...)
	for _, part := range response.Headers {
		responseHead = append(append(responseHead, '\n'), part...)
	}
	setOutput(response.Body, response.Trace, responseHead)
	paceCollector(len(request.Body) + len(response.Body))
	return int32(response.Status)
}
