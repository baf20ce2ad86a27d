// Package protocol makes every decision of Dynascope's HTTP protocol: who may connect, what a request means, which
// database it uses and what the response is. It also parses the servers' flags. It does no I/O: `dynascope serve`, the
// Worker's sandbox and the native server each pass a Request to Server.Handle, and send the Response.
package protocol

import (
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

const (
	// MaxBodyBytes is the most of a request's body that a host keeps.
	MaxBodyBytes = 16 << 20
	// MaxDiscardedBytes is how much more a host reads and discards, because a client that is still sending cannot read the
	// error response.
	MaxDiscardedBytes = 64 << 20
)

// Config is the policy of a server.
type Config struct {
	// Host is the address that the server listens on, or "" for 127.0.0.1 and ::1.
	Host string `json:"host,omitzero"`
	// AllowedHosts are the names that the Host header may have besides the server's own. "*" allows any.
	AllowedHosts []string `json:"allowedHosts,omitzero"`
	// AllowedOrigins are the origins whose pages may call the server besides its own. "*" allows any.
	AllowedOrigins []string `json:"allowedOrigins,omitzero"`
	// Isolate gives each access key and Region its own database.
	Isolate bool `json:"isolate,omitzero"`
	// HasPage is set if the host serves the playground's files.
	HasPage bool `json:"hasPage,omitzero"`
	// HasControlProtocol is set if the host implements the protocol of an attached page.
	HasControlProtocol bool `json:"hasControlProtocol,omitzero"`
	// RequestIDPrefix is up to 32 random uppercase letters and digits, which make request IDs unique across servers.
	RequestIDPrefix string `json:"requestIdPrefix,omitzero"`
}

// Request is an HTTP request. A header that is absent is "".
type Request struct {
	Method string
	// URL is the path and the query.
	URL string

	Host          string
	Origin        string
	ContentType   string
	Accept        string
	Authorization string
	// Target is X-Amz-Target.
	Target string
	// RequestedHeaders is Access-Control-Request-Headers.
	RequestedHeaders string

	Body []byte
	// IsBodyTooLarge is set if the body is longer than MaxBodyBytes. Body is then ignored.
	IsBodyTooLarge bool
	// WallMs is the current time, in epoch milliseconds.
	WallMs int64
	// WithTrace requests the trace of a DynamoDB operation.
	WithTrace bool
}

// Action is what a host does with a Response.
type Action int

// The actions. A server whose Config has neither HasPage nor HasControlProtocol returns only Send and SendResult.
const (
	// Send sends the response.
	Send Action = iota
	// SendResult sends the response, which is the result of a DynamoDB operation.
	SendResult
	// ServeFile responds with a file of the playground.
	ServeFile
	// RunControlRequest runs a request of the control protocol, and adds Headers to its response.
	RunControlRequest
)

// Response is the answer to a Request. Its slices are valid until the next use of the server or of its engine.
type Response struct {
	Action Action
	core.Response
	// Headers alternates lower-case names and values. It has no Content-Length.
	Headers []string
	// Operation is the name of the DynamoDB operation, for SendResult.
	Operation string
	// DatabaseIndex is the argument of Server.Database, for SendResult and RunControlRequest.
	DatabaseIndex int
}

// Server answers HTTP requests. It must be used by one goroutine at a time, like the engine of its database.
type Server struct {
	config       Config
	databases    databaseSet
	recorder     *recording.Recorder
	requestCount uint64
	// headers are those of the response in progress.
	headers []string
}

// NewServer returns a server of db. With config.Isolate, each new database starts as a copy of db as it is now.
func NewServer(db *core.DB, config Config) (*Server, error) {
	config, err := normalizeConfig(config)
	if err != nil {
		return nil, err
	}
	return &Server{config: config, databases: newDatabaseSet(db, config.Isolate), recorder: new(recording.Recorder)}, nil
}

// Database returns the database with a Response's DatabaseIndex. Index 0 is the one that NewServer received.
func (s *Server) Database(index int) *core.DB { return s.databases.list[index] }

// Handle answers request. It retains none of the request's strings or bytes. Signatures are not checked.
func (s *Server) Handle(request *Request) Response {
	s.headers = s.headers[:0]
	response, err := s.route(request)
	if err != nil {
		response = s.buildErrorResponse(err)
	}
	response.Headers = s.headers
	return response
}

// route checks the access of request, and passes it to its handler.
func (s *Server) route(request *Request) (Response, error) {
	if err := s.checkHost(request.Host); err != nil {
		return Response{}, err
	}
	path, query, _ := strings.Cut(request.URL, "?")
	routeName, isAdminRequest := strings.CutPrefix(strings.TrimLeft(path, "/"), adminPathPrefix)
	isRead := request.Method == "GET" || request.Method == "HEAD"
	// Any origin may load the files, because snippets need them and they hold no user data.
	if isRead && s.config.HasPage && !isAdminRequest {
		return Response{Action: ServeFile}, nil
	}
	if err := s.checkOrigin(request); err != nil {
		return Response{}, err
	}
	s.addCORSHeaders(request)
	switch {
	case request.Method == "OPTIONS":
		return Response{Response: core.Response{Status: 200}}, nil
	case request.IsBodyTooLarge || len(request.Body) > MaxBodyBytes:
		return Response{}, apierror.New(tooLargeName, "The request's body is larger than the limit of 16 MB.")
	case isAdminRequest:
		return s.handleAdminRequest(request, strings.TrimRight(routeName, "/"), query)
	case isRead:
		return s.buildResponse(200, "text/plain", []byte("healthy: dynamodb.us-east-1.amazonaws.com ")), nil
	}
	return s.handleOperation(request, query)
}

// handleOperation answers a request that names an operation in its X-Amz-Target header.
func (s *Server) handleOperation(request *Request, query string) (Response, error) {
	contentType := matchContentType(request.ContentType)
	if request.Method != "POST" || contentType == "" {
		return s.buildResponse(404, "text/xml", []byte("<UnknownOperationException/>\n")), nil
	}
	signed := parseAuthorization(request.Authorization)
	databaseIndex, err := s.databases.selectIndex(signed, query)
	if err != nil {
		return Response{}, err
	}
	service, operation, _ := strings.Cut(request.Target, ".")
	if service == "Dynascope_1" && s.config.HasControlProtocol {
		return Response{Action: RunControlRequest, DatabaseIndex: databaseIndex}, nil
	}
	if service != "DynamoDB_20120810" && service != "DynamoDBStreams_20120810" {
		// The engine answers an empty name with DynamoDB's UnknownOperationException.
		operation = ""
	}
	db := s.Database(databaseIndex)
	db.Tick(request.WallMs)
	result := db.CallWithOptions(operation, request.Body, core.CallOptions{Region: signed.Region, WithTrace: request.WithTrace, Recorder: s.recorder})
	s.addBodyHeaders(contentType, result.Body)
	return Response{Action: SendResult, Response: result, Operation: operation, DatabaseIndex: databaseIndex}, nil
}

// matchContentType returns the media type of the Content-Type header, or "" if DynamoDB does not accept it.
func matchContentType(header string) string {
	mediaType, _, _ := strings.Cut(header, ";")
	for _, accepted := range [...]string{dynamoDBContentType, jsonContentType} {
		if strings.EqualFold(strings.TrimSpace(mediaType), accepted) {
			return accepted
		}
	}
	return ""
}
