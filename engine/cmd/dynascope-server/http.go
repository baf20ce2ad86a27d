package main

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"sync"
	"time"
	"unsafe"

	"github.com/valyala/fasthttp"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/locked"
	"github.com/dynascope/dynascope/engine/internal/protocol"
)

const (
	// requestTimeout limits the time to receive one request, and the time to send its response.
	requestTimeout = 60 * time.Second
	// idleTimeout is longer than the time for which SDKs keep an idle connection.
	idleTimeout = 120 * time.Second
	// shutdownTimeout is shorter than the 10 seconds after which Docker kills a container.
	shutdownTimeout = 5 * time.Second
	maxHeaderBytes  = 16 << 10
	// writeBufferBytes lets most responses be sent with one system call.
	writeBufferBytes = 64 << 10
)

// serveHTTP serves listeners until ctx is canceled, and then waits up to shutdownTimeout for the requests in progress.
func serveHTTP(ctx context.Context, server *locked.Server, listeners []net.Listener) error {
	var unusedConns unusedConnSet
	httpServer := &fasthttp.Server{
		ConnState:                    unusedConns.trackState,
		Handler:                      func(exchange *fasthttp.RequestCtx) { handleRequest(server, exchange) },
		ReadTimeout:                  requestTimeout,
		WriteTimeout:                 requestTimeout,
		IdleTimeout:                  idleTimeout,
		ReadBufferSize:               maxHeaderBytes,
		WriteBufferSize:              writeBufferBytes,
		StreamRequestBody:            true,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		LazyRequestTime:              true,
		CloseOnShutdown:              true,
		// The library logs only malformed requests, whose senders receive the same error.
		Logger: log.New(io.Discard, "", 0),
	}
	serveErrors := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { serveErrors <- httpServer.Serve(wrapListener(listener)) }()
	}
	select {
	case err := <-serveErrors:
		return err
	case <-ctx.Done():
	}
	unusedConns.closeAll()
	shutdownCtx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	// The only error is the timeout, after which a stalled client must not prevent the exit.
	_ = httpServer.ShutdownWithContext(shutdownCtx)
	return nil
}

// unusedConnSet is the connections that have not started a request. Clients open such connections in advance, and
// fasthttp's shutdown would wait for them.
type unusedConnSet struct{ conns sync.Map }

func (set *unusedConnSet) trackState(conn net.Conn, state fasthttp.ConnState) {
	if state == fasthttp.StateNew {
		set.conns.Store(conn, nil)
	} else {
		set.conns.Delete(conn)
	}
}

func (set *unusedConnSet) closeAll() {
	for conn := range set.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func handleRequest(server *locked.Server, exchange *fasthttp.RequestCtx) {
	// Unlike net/http, fasthttp would let a panic end the process, and the data with it.
	defer func() {
		if panicValue := recover(); panicValue != nil {
			exchange.Error(core.NewPanicError(panicValue).Message, fasthttp.StatusInternalServerError)
			exchange.SetConnectionClose()
		}
	}()
	header := &exchange.Request.Header
	request := protocol.Request{
		Method:           convertToString(header.Method()),
		URL:              convertToString(header.RequestURI()),
		Host:             convertToString(header.Host()),
		Origin:           convertToString(header.Peek("Origin")),
		ContentType:      convertToString(header.ContentType()),
		Accept:           convertToString(header.Peek("Accept")),
		Authorization:    convertToString(header.Peek("Authorization")),
		Target:           convertToString(header.Peek("X-Amz-Target")),
		RequestedHeaders: convertToString(header.Peek("Access-Control-Request-Headers")),
	}
	buffer := bodyBuffers.Get().(*bytes.Buffer)
	defer bodyBuffers.Put(buffer)
	buffer.Reset()
	if err := readBody(&request, exchange, buffer); err != nil {
		exchange.Error("cannot read the request's body: "+err.Error(), fasthttp.StatusBadRequest)
		exchange.SetConnectionClose()
		return
	}
	server.Handle(&request, func(response protocol.Response) {
		exchange.SetStatusCode(response.Status)
		exchange.SetBody(response.Body)
		for i := 0; i < len(response.Headers); i += 2 {
			exchange.Response.Header.Add(response.Headers[i], response.Headers[i+1])
		}
	})
}

// readBody is locked.ReadBody for the body of exchange.
func readBody(request *protocol.Request, exchange *fasthttp.RequestCtx, buffer *bytes.Buffer) error {
	body := exchange.RequestBodyStream()
	if body == nil {
		return nil
	}
	err := locked.ReadBody(request, body, buffer)
	// The stream ends without an error if the client disconnects before it has sent the declared length.
	if err == nil && !request.IsBodyTooLarge && len(request.Body) < exchange.Request.Header.ContentLength() {
		return io.ErrUnexpectedEOF
	}
	return err
}

// convertToString returns b as a string without copying it, which is safe because protocol.Server retains no string.
func convertToString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
