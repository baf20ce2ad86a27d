// Package server serves an [engine.DB] as a DynamoDB endpoint, for any AWS SDK or the AWS CLI.
//
// The handler also has the routes under /_dynascope/ for checkpoints, faults and the report. It does not check signatures,
// so whoever can connect has full access: listen on a loopback address. It rejects the requests that a website could make a
// browser send there.
package server

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/locked"
	"github.com/dynascope/dynascope/engine/internal/protocol"
)

// Options select who may call a server. The zero value allows programs that connect to a loopback name.
type Options struct {
	// AllowedHosts are the names and addresses that the Host header may have, besides localhost, 127.0.0.1 and [::1].
	AllowedHosts []string
	// AllowedOrigins are the origins, such as "http://localhost:5173", whose pages may call the server.
	AllowedOrigins []string
	// Isolate gives each pair of an access key and a Region its own database, which starts as a copy of the DB at the time of
	// [New]. Only unsigned requests then reach the DB itself.
	Isolate bool
}

// New returns a handler that serves db. It fails with an [*engine.Error] if options has an invalid host or origin.
//
// The handler limits the size of a request's body. Timeouts are the responsibility of the [http.Server].
func New(db *engine.DB, options Options) (http.Handler, error) {
	config := protocol.Config{AllowedHosts: options.AllowedHosts, AllowedOrigins: options.AllowedOrigins, Isolate: options.Isolate}
	server, err := locked.NewServer((*locked.DB)(db), config)
	if err != nil {
		cause := apierror.From(err)
		optionNames := strings.NewReplacer("--allow-host", "AllowedHosts", "--allow-origin", "AllowedOrigins")
		return nil, &engine.Error{Name: cause.Name, Message: optionNames.Replace(cause.Message)}
	}
	return handler{server}, nil
}

type handler struct{ server *locked.Server }

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := protocol.Request{
		Method:           r.Method,
		URL:              r.URL.RequestURI(),
		Host:             r.Host,
		Origin:           r.Header.Get("Origin"),
		ContentType:      r.Header.Get("Content-Type"),
		Accept:           r.Header.Get("Accept"),
		Authorization:    r.Header.Get("Authorization"),
		Target:           r.Header.Get("X-Amz-Target"),
		RequestedHeaders: r.Header.Get("Access-Control-Request-Headers"),
	}
	// A test may pass the result of http.NewRequest directly, and its Body may be nil.
	requestBody := cmp.Or[io.Reader](r.Body, http.NoBody)
	if err := locked.ReadBody(&request, requestBody, new(bytes.Buffer)); err != nil {
		http.Error(w, "cannot read the request's body: "+err.Error(), http.StatusBadRequest)
		return
	}
	var status int
	var body []byte
	h.server.Handle(&request, func(response protocol.Response) {
		status = response.Status
		body = bytes.Clone(response.Body)
		for i := 0; i < len(response.Headers); i += 2 {
			w.Header().Add(response.Headers[i], response.Headers[i+1])
		}
	})
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	// A write fails only if the client has disconnected.
	_, _ = w.Write(body)
}
