//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"net/http"
)

// An apiError is sent in DynamoDB's error format, so that every SDK reports its name and message.
type apiError struct {
	status        int
	name, message string
}

func (e apiError) Error() string { return e.message }

// errUnavailable is sent in place of any error that is not an apiError. SDKs retry it.
var errUnavailable = apiError{http.StatusServiceUnavailable, "ServiceUnavailable",
	"The sandbox was restarted or is overloaded. Try again."}

// A handlerFunc is an HTTP handler that returns its error instead of writing it.
type handlerFunc func(http.ResponseWriter, *http.Request) error

func (h handlerFunc) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		writeError(w, err)
	}
}

// writeError responds with err if that is an apiError. Otherwise it logs err and responds with errUnavailable.
func writeError(w http.ResponseWriter, err error) {
	apiErr, ok := errors.AsType[apiError](err)
	if !ok {
		println("front:", err.Error())
		apiErr = errUnavailable
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	w.WriteHeader(apiErr.status)
	_, _ = fmt.Fprintf(w, `{"__type":"com.amazonaws.dynamodb.v20120810#%s","message":%q}`, apiErr.name, apiErr.message)
}
