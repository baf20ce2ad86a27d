// Package servertest starts a DynamoDB endpoint for one test.
//
// Point an unmodified AWS SDK at [Server.URL], with any credentials and Region:
//
//	server := servertest.NewServer(t)
//	client := dynamodb.New(dynamodb.Options{
//		BaseEndpoint: &server.URL,
//		Region:       "us-east-1",
//		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
//	})
package servertest

import (
	"net/http/httptest"
	"testing"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/server"
)

// Server is an endpoint on a loopback port. It stops when its test and all of that test's subtests have finished.
type Server struct {
	// URL has the form http://127.0.0.1:port.
	URL string
	// DB is the database behind URL. Use it to inject faults, advance the clock or record requests.
	DB *engine.DB
}

// NewServer starts a server with an empty database.
func NewServer(t testing.TB) *Server {
	t.Helper()
	db, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatalf("servertest: %v", err)
	}
	return ServeDB(t, db)
}

// ServeDB starts a server for db. To give each test the same data, load one database and pass a [engine.DB.Copy] of it.
func ServeDB(t testing.TB, db *engine.DB) *Server {
	t.Helper()
	handler, err := server.New(db, server.Options{})
	if err != nil {
		t.Fatalf("servertest: %v", err)
	}
	httpServer := httptest.NewServer(handler)
	t.Cleanup(httpServer.Close)
	return &Server{URL: httpServer.URL, DB: db}
}
