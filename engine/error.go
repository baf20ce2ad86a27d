package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/core"
)

// Error is an exception that the database reports. Use [errors.As] or [errors.AsType] to find one.
type Error struct {
	// Name is the exception's name, such as "ConditionalCheckFailedException". A snapshot that cannot be read is a
	// "DamagedStoreError".
	Name    string
	Message string
	// Body is the JSON of DynamoDB's error response, which may have more members, such as CancellationReasons. It is nil
	// unless the error is that of an operation.
	Body []byte
}

// Error returns the name and the message.
func (e *Error) Error() string { return strings.TrimSuffix(e.Name+": "+e.Message, ": ") }

// parseErrorResponse returns the Error for body, a DynamoDB error response.
func parseErrorResponse(body []byte) error {
	var response struct {
		Type string `json:"__type"`
		// DynamoDB writes "message" or "Message", and encoding/json matches both.
		Message string
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return fmt.Errorf("decode the error response %q: %w", body, err)
	}
	_, name, _ := strings.Cut(response.Type, "#")
	return &Error{Name: name, Message: response.Message, Body: body}
}

// convertError converts an error of package core to an Error. It returns nil and any other error unchanged.
func convertError(err error) error {
	if cause, ok := errors.AsType[*core.Error](err); ok {
		return &Error{Name: cause.Name, Message: cause.Message}
	}
	return err
}
