package server_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/server"
)

func TestRequestWithNilBody(t *testing.T) {
	db, _ := engine.Open(engine.Options{})
	handler, _ := server.New(db, server.Options{})
	request, _ := http.NewRequest("POST", "http://localhost/_dynascope/checkpoint", nil)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	if response.Code != http.StatusOK {
		t.Errorf("got %d %s, expected 200", response.Code, response.Body)
	}
}

func TestErrorNamesTheInvalidOption(t *testing.T) {
	db, _ := engine.Open(engine.Options{})
	for name, options := range map[string]server.Options{
		"AllowedHosts":   {AllowedHosts: []string{"a b"}},
		"AllowedOrigins": {AllowedOrigins: []string{"localhost"}},
	} {
		_, err := server.New(db, options)
		if cause, ok := errors.AsType[*engine.Error](err); !ok || !strings.HasPrefix(cause.Message, name) {
			t.Errorf("got %#v, expected an *engine.Error that names %s", err, name)
		}
	}
}
