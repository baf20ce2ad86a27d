package main

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/internal/protocol"
	"github.com/dynascope/dynascope/engine/server"
)

const (
	allowedOrigin = "http://app.example"
	createNotes   = `{"TableName":"Notes","BillingMode":"PAY_PER_REQUEST","KeySchema":[{"AttributeName":"id","KeyType":"HASH"}],
		"AttributeDefinitions":[{"AttributeName":"id","AttributeType":"S"}]}`
)

// runOnBothServers runs test against this command and against package server, which must carry the same bytes.
func runOnBothServers(t *testing.T, test func(t *testing.T, url string)) {
	t.Run("command", func(t *testing.T) {
		url, _ := startCommand(t, "--allow-host", "dynamodb", "--allow-origin", allowedOrigin)
		test(t, url)
	})
	t.Run("handler", func(t *testing.T) {
		db, _ := engine.Open(engine.Options{})
		handler, err := server.New(db, server.Options{AllowedHosts: []string{"dynamodb"}, AllowedOrigins: []string{allowedOrigin}})
		if err != nil {
			t.Fatal(err)
		}
		httpServer := httptest.NewServer(handler)
		t.Cleanup(httpServer.Close)
		test(t, httpServer.URL)
	})
}

func buildCall(url, operation, body string) *http.Request {
	request, _ := http.NewRequest("POST", url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810."+operation)
	return request
}

// expectResponse sends request, checks the response's status, checksum and part of its body, and returns the body.
func expectResponse(t *testing.T, request *http.Request, status int, bodyPart string) string {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return ""
	}
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || !strings.Contains(string(body), bodyPart) {
		t.Errorf("%s: got %d %.200s (%v), expected %d with %.200s", request.URL, response.StatusCode, body, err, status, bodyPart)
	}
	if checksum := response.Header.Get("X-Amz-Crc32"); checksum != strconv.Itoa(int(crc32.ChecksumIEEE(body))) {
		t.Errorf("got the checksum %q for %.200s", checksum, body)
	}
	return string(body)
}

func dialServer(t *testing.T, url string) *net.TCPConn {
	t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	return connection.(*net.TCPConn)
}

func formatHead(operation string, contentLength int, extraHeaders string) string {
	return fmt.Sprintf("POST / HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\nx-amz-target: DynamoDB_20120810.%s\r\n"+
		"content-length: %d\r\n%s\r\n", operation, contentLength, extraHeaders)
}

func TestHeadersReachTheProtocol(t *testing.T) {
	runOnBothServers(t, func(t *testing.T, url string) {
		request := buildCall(url, "CreateTable", createNotes)
		request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20270101/eu-west-1/dynamodb/aws4_request")
		request.Host = "dynamodb:8000"
		expectResponse(t, request, 200, "arn:aws:dynamodb:eu-west-1:")

		request = buildCall(url, "ListTables", "{}")
		request.Host = "rebound.example"
		expectResponse(t, request, 403, "rebound.example")

		request = buildCall(url+"/_dynascope/restore", "", "")
		request.Header.Set("Origin", "http://other.example")
		expectResponse(t, request, 403, "other.example")

		request, _ = http.NewRequest("GET", url, nil)
		expectResponse(t, request, 200, "healthy")

		request, _ = http.NewRequest("OPTIONS", url, nil)
		request.Header.Set("Origin", allowedOrigin)
		request.Header.Set("Access-Control-Request-Headers", "x-amz-target")
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.Header.Get("Access-Control-Allow-Origin") != allowedOrigin || response.Header.Get("Access-Control-Allow-Headers") != "x-amz-target" {
			t.Errorf("preflight: got %v, %v", response, err)
		}
	})
}

func TestBodyLimit(t *testing.T) {
	runOnBothServers(t, func(t *testing.T, url string) {
		// The target is unknown, so that the engine does not spend time on parsing the body.
		body := strings.Repeat(" ", protocol.MaxBodyBytes)
		expectResponse(t, buildCall(url, "Unknown", body), 400, "UnknownOperationException")
		expectResponse(t, buildCall(url, "Unknown", body+" "), 413, "RequestEntityTooLarge")

		chunked := buildCall(url, "ListTables", "")
		chunked.Body = io.NopCloser(iotest.OneByteReader(strings.NewReader("{ }")))
		expectResponse(t, chunked, 200, "TableNames")
	})
}

func TestTruncatedRequestIsNotRun(t *testing.T) {
	runOnBothServers(t, func(t *testing.T, url string) {
		// fasthttp reads the first 8 KB itself, and streams the rest.
		body := createNotes + strings.Repeat(" ", 20_000)
		connection := dialServer(t, url)
		_, _ = fmt.Fprint(connection, formatHead("CreateTable", len(body)+1, ""), body)
		_ = connection.CloseWrite()
		if response, err := http.ReadResponse(bufio.NewReader(connection), nil); err != nil || response.StatusCode != 400 {
			t.Errorf("got %v, %v, expected 400", response, err)
		}
		expectResponse(t, buildCall(url, "ListTables", "{}"), 200, "[]")
	})
}

func TestConcurrentClientsReceiveTheirOwnResponses(t *testing.T) {
	runOnBothServers(t, func(t *testing.T, url string) {
		expectResponse(t, buildCall(url, "CreateTable", createNotes), 200, "")
		var clients sync.WaitGroup
		for clientID := range 8 {
			clients.Go(func() {
				for i := range 10 {
					key := fmt.Sprintf(`"id":{"S":"%d"}`, clientID)
					item := fmt.Sprintf(`"Item":{%s,"text":{"S":"%s"}}`, key, strings.Repeat(strconv.Itoa(clientID), i*i*1000))
					expectResponse(t, buildCall(url, "PutItem", `{"TableName":"Notes",`+item+`}`), 200, "{}")
					expectResponse(t, buildCall(url, "GetItem", `{"TableName":"Notes","Key":{`+key+`}}`), 200, item)
				}
			})
		}
		clients.Wait()
	})
}
