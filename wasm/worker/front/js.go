//go:build js && wasm

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"syscall/js"
)

// syumai/workers implements rawBodyWriter, which passes a body to the runtime as a JavaScript value.
type rawBodyWriter interface{ WriteRawJSBody(js.Value) }

// withRawResponse passes whatever next writes to the runtime as a JavaScript value, and turns a panic into an error
// response. syumai/workers exits the program after a response that is streamed from Go, so this is what lets one Go
// instance serve many requests. Starting an instance takes a few milliseconds and megabytes.
func withRawResponse(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := &rawResponse{ResponseWriter: w}
		defer func() {
			if panicValue := recover(); panicValue != nil {
				writeError(response, fmt.Errorf("%v", panicValue))
			}
			w.(rawBodyWriter).WriteRawJSBody(js.ValueOf(response.text.String()))
		}()
		next.ServeHTTP(response, r)
	})
}

// A rawResponse collects the text of a response body.
type rawResponse struct {
	http.ResponseWriter
	text bytes.Buffer
}

func (r *rawResponse) Write(data []byte) (int, error) { return r.text.Write(data) }
