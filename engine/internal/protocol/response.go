package protocol

import (
	"hash/crc32"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const (
	dynamoDBContentType = "application/x-amz-json-1.0"
	jsonContentType     = "application/json"
)

// The names of the errors that have their own status code.
const (
	accessDeniedName     = "AccessDeniedException"
	routeNotFoundName    = "RouteNotFoundException"
	methodNotAllowedName = "MethodNotAllowedException"
	tooLargeName         = "RequestEntityTooLarge"
)

// buildResponse returns a response with body, and adds the headers that describe it.
func (s *Server) buildResponse(status int, contentType string, body []byte) Response {
	s.addBodyHeaders(contentType, body)
	return Response{Response: core.Response{Status: status, Body: body}}
}

// buildJSONResponse returns result on a line of its own, which suits a terminal.
func (s *Server) buildJSONResponse(result wire.Object) Response {
	return s.buildResponse(200, jsonContentType, append(wire.Marshal(nil, result), '\n'))
}

// buildErrorResponse returns err in DynamoDB's format, which every SDK can parse.
func (s *Server) buildErrorResponse(err error) Response {
	apiErr := apierror.From(err)
	var writer wire.ResponseWriter
	status := writer.WriteError(apiErr)
	switch apiErr.Name {
	case accessDeniedName:
		status = 403
	case routeNotFoundName:
		status = 404
	case methodNotAllowedName:
		status = 405
	case tooLargeName:
		status = 413
	}
	return s.buildResponse(status, dynamoDBContentType, writer.End())
}

func (s *Server) addHeader(name, value string) { s.headers = append(s.headers, name, value) }

// addBodyHeaders adds the content type, the checksum of body, and a request ID of 52 uppercase letters and digits.
func (s *Server) addBodyHeaders(contentType string, body []byte) {
	const idLength, checksumLength = 52, 10
	// The ID and the checksum share one allocation.
	var text [idLength + checksumLength]byte
	s.requestCount++
	prefixLength := copy(text[:32], s.config.RequestIDPrefix)
	for i, remaining := idLength-1, s.requestCount; i >= prefixLength; i-- {
		text[i] = '0' + byte(remaining%10)
		remaining /= 10
	}
	values := string(strconv.AppendUint(text[:idLength], uint64(crc32.ChecksumIEEE(body)), 10))
	s.addHeader("content-type", contentType)
	s.addHeader("x-amzn-requestid", values[:idLength])
	s.addHeader("x-amz-crc32", values[idLength:])
}
