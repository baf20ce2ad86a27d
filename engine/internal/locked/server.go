package locked

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"time"

	"github.com/dynascope/dynascope/engine/internal/protocol"
)

// Server is a protocol.Server that is safe for concurrent use. Package server and the command dynascope-server each adapt
// an HTTP library to it.
type Server struct {
	db       *DB
	protocol *protocol.Server
}

// NewServer returns a server of db. It sets config.RequestIDPrefix.
func NewServer(db *DB, config protocol.Config) (*Server, error) {
	config.RequestIDPrefix = rand.Text()
	database := db.Lock()
	defer db.Unlock()
	server, err := protocol.NewServer(database, config)
	if err != nil {
		return nil, err
	}
	return &Server{db, server}, nil
}

// Handle answers request at the current time. It passes the response to copyResponse, which must not block or retain the
// response's slices.
func (s *Server) Handle(request *protocol.Request, copyResponse func(protocol.Response)) {
	s.db.mutex.Lock()
	defer s.db.mutex.Unlock()
	request.WallMs = time.Now().UnixMilli()
	copyResponse(s.protocol.Handle(request))
}

// FormatReport returns the report of every request so far.
func (s *Server) FormatReport(format protocol.ReportFormat) []byte {
	s.db.mutex.Lock()
	defer s.db.mutex.Unlock()
	return s.protocol.FormatReport(format)
}

// ReadBody reads body into buffer, and sets request.Body or request.IsBodyTooLarge. The buffer grows only as bytes arrive,
// whatever length the request declares.
func ReadBody(request *protocol.Request, body io.Reader, buffer *bytes.Buffer) error {
	if _, err := buffer.ReadFrom(io.LimitReader(body, protocol.MaxBodyBytes+1)); err != nil {
		return err
	}
	if buffer.Len() <= protocol.MaxBodyBytes {
		request.Body = buffer.Bytes()
		return nil
	}
	request.IsBodyTooLarge = true
	if _, err := io.CopyN(io.Discard, body, protocol.MaxDiscardedBytes); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
