package protocol

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
)

const createTableBody = `{"TableName":"Notes","BillingMode":"PAY_PER_REQUEST","KeySchema":[{"AttributeName":"id","KeyType":"HASH"}],
	"AttributeDefinitions":[{"AttributeName":"id","AttributeType":"S"}]}`

// newTestServer returns a server whose database has the empty table Notes.
func newTestServer(t testing.TB, config Config) *Server {
	t.Helper()
	db := new(core.Engine).Open(core.Options{})
	db.Call("CreateTable", []byte(createTableBody), false)
	server, err := NewServer(db, config)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// send fills in the members that request omits with those of a ListTables request, and handles it.
func send(server *Server, request Request) Response {
	request.Method = cmp.Or(request.Method, "POST")
	request.URL = cmp.Or(request.URL, "/")
	request.Host = cmp.Or(request.Host, "localhost:8000")
	request.ContentType = cmp.Or(request.ContentType, dynamoDBContentType)
	request.Target = cmp.Or(request.Target, "DynamoDB_20120810.ListTables")
	if request.Body == nil {
		request.Body = []byte("{}")
	}
	return server.Handle(&request)
}

func buildCall(operation, body, authorization string) Request {
	return Request{Target: "DynamoDB_20120810." + operation, Body: []byte(body), Authorization: authorization}
}

func buildAuthorization(accessKeyID, region string) string {
	return "AWS4-HMAC-SHA256 Credential=" + accessKeyID + "/20260101/" + region + "/dynamodb/aws4_request, SignedHeaders=host, Signature=0"
}

func getHeader(response Response, name string) string {
	if index := slices.Index(response.Headers, name); index >= 0 {
		return response.Headers[index+1]
	}
	return ""
}

func expectResponse(t *testing.T, server *Server, request Request, status int, bodyPart string) Response {
	t.Helper()
	response := send(server, request)
	if response.Status != status || !strings.Contains(string(response.Body), bodyPart) {
		t.Errorf("%s %s %s: got %d %s, expected %d with %s", request.Method, request.URL, request.Target, response.Status, response.Body, status, bodyPart)
	}
	return response
}

func TestResponsesHaveDynamoDBHeaders(t *testing.T) {
	server := newTestServer(t, Config{RequestIDPrefix: "ABC"})
	response := send(server, buildCall("PutItem", `{"TableName":"Notes","Item":{"id":{"S":"a"}}}`, ""))
	expected := []string{"content-type", dynamoDBContentType, "x-amzn-requestid", "ABC" + strings.Repeat("0", 48) + "1", "x-amz-crc32", "2745614147"}
	if !slices.Equal(response.Headers, expected) {
		t.Errorf("got %q, expected %q", response.Headers, expected)
	}
	response = send(server, Request{ContentType: "Application/JSON; charset=utf-8", Body: []byte("{")})
	expected = []string{"content-type", jsonContentType, "x-amzn-requestid", "ABC" + strings.Repeat("0", 48) + "2", "x-amz-crc32", "3948637019"}
	if !slices.Equal(response.Headers, expected) {
		t.Errorf("got %q, expected %q", response.Headers, expected)
	}
}

func TestRequestsThatAreNotOperations(t *testing.T) {
	server := newTestServer(t, Config{})
	for _, target := range []string{"ListTables", "Kinesis_20131202.ListStreams", "DynamoDB_20120810.Load", "DynamoDB_20120810.listTables", "Dynascope_1.Version"} {
		expectResponse(t, server, Request{Target: target}, 400, "com.amazon.coral.service#UnknownOperationException")
	}
	expectResponse(t, server, Request{Target: "DynamoDBStreams_20120810.ListStreams"}, 200, "Streams")
	expectResponse(t, server, Request{Method: "GET"}, 200, "healthy: dynamodb.us-east-1.amazonaws.com ")
	expectResponse(t, server, Request{Method: "PUT"}, 404, "<UnknownOperationException/>\n")
	expectResponse(t, server, Request{ContentType: "text/plain"}, 404, "<UnknownOperationException/>\n")
	expectResponse(t, server, Request{IsBodyTooLarge: true}, 413, "#RequestEntityTooLarge")
}

func TestHostCheck(t *testing.T) {
	loopback := newTestServer(t, Config{HasPage: true, AllowedHosts: []string{"http://DynamoDB:8000/"}})
	wide := newTestServer(t, Config{HasPage: true, Host: "0.0.0.0"})
	for host, expected := range map[string][2]bool{
		"localhost": {true, true}, "LOCALHOST:1": {true, true}, "127.0.0.1:8000": {true, true}, "[::1]:8000": {true, true},
		"dynamodb:4566": {true, false}, "172.17.0.2:8000": {false, true}, "[fd00::2]": {false, true},
		"localhost.example.com": {}, "127.0.0.1.example.com": {}, "localhost:1@example.com": {}, "localhost:": {}, "[::1": {}, "*": {}, " ": {},
	} {
		for i, server := range []*Server{loopback, wide} {
			for _, method := range []string{"GET", "POST"} {
				if status := send(server, Request{Method: method, Host: host}).Status; (status != 403) != expected[i] {
					t.Errorf("%s with the Host %q on %q: got status %d", method, host, server.config.Host, status)
				}
			}
		}
	}
}

func TestOriginCheck(t *testing.T) {
	server := newTestServer(t, Config{HasPage: true, HasControlProtocol: true, AllowedOrigins: []string{"HTTPS://App.example:443/index.html"}})
	requests := []Request{{}, {Method: "OPTIONS"}, {Target: "Dynascope_1.Snapshot"}, {Method: "GET", URL: "/_dynascope/report"}, {URL: "/_dynascope/restore"}}
	for origin, isAccepted := range map[string]bool{
		"http://localhost:8000": true, "https://app.example": true,
		"http://app.example": false, "null": false, "http://localhost:1": false, "*": false,
	} {
		for _, request := range requests {
			request.Origin = origin
			response := send(server, request)
			if (response.Status != 403) != isAccepted || (getHeader(response, "access-control-allow-origin") == origin) != isAccepted {
				t.Errorf("%+v: got %d %q", request, response.Status, response.Headers)
			}
		}
		if action := send(server, Request{Method: "GET", URL: "/snippet.js", Origin: origin}).Action; action != ServeFile {
			t.Errorf("a file for the origin %q: got action %d", origin, action)
		}
	}
}

func TestIsolate(t *testing.T) {
	server := newTestServer(t, Config{Isolate: true})
	first := buildAuthorization("a/+b", "us-east-1")
	expectResponse(t, server, buildCall("DeleteTable", `{"TableName":"Notes"}`, first), 200, "")
	expectResponse(t, server, Request{Authorization: first}, 200, `[]`)
	expectResponse(t, server, Request{URL: "/?region=us-east-1&accessKeyId=a%2F%2Bb"}, 200, `[]`)
	expectResponse(t, server, Request{URL: "/?accessKeyId=a"}, 400, "name the database")
	// An unsigned request has its own database too, so it does not change what the others start with.
	expectResponse(t, server, buildCall("DeleteTable", `{"TableName":"Notes"}`, ""), 200, "")
	expectResponse(t, server, Request{Authorization: buildAuthorization("a/+b", "eu-west-1")}, 200, `["Notes"]`)
	for i := range maxIsolatedDatabases - 2 {
		expectResponse(t, server, Request{Authorization: buildAuthorization(strconv.Itoa(i), "us-east-1")}, 200, `["Notes"]`)
	}
	expectResponse(t, server, Request{Authorization: buildAuthorization("extra", "us-east-1")}, 400, "at most 1000")
	expectResponse(t, server, Request{Authorization: first}, 200, `[]`)
}

func TestRegionComesFromTheSignature(t *testing.T) {
	for _, authorization := range []string{buildAuthorization("key", "ap-northeast-1"), "/20260101/ap-northeast-1/dynamodb/aws4_request"} {
		request := buildCall("CreateTable", strings.Replace(createTableBody, "Notes", "Other", 1), authorization)
		expectResponse(t, newTestServer(t, Config{}), request, 200, "arn:aws:dynamodb:ap-northeast-1:")
	}
}

// No request panics or gets past the access checks, and every body matches its checksum.
func FuzzHandle(f *testing.F) {
	f.Add("POST", "/", "localhost:1", "", buildAuthorization("a", "b"), "DynamoDB_20120810.Scan", `{"TableName":"Notes"}`)
	f.Add("POST", "/_dynascope/faults?accessKeyId=%41+&region=%", "[::1]", "http://[::1]", "/aws4_request", "", `{"error":"InternalServerError"}`)
	f.Add("GET", "//_dynascope/report/?format=md", "127.0.0.1", "null", "", "", "")
	f.Fuzz(func(t *testing.T, method, url, host, origin, authorization, target, body string) {
		response := newTestServer(t, Config{Isolate: true}).Handle(&Request{
			Method: method, URL: url, Host: host, Origin: origin, ContentType: jsonContentType, Authorization: authorization, Target: target, Body: []byte(body),
		})
		hostName := strings.TrimSuffix(strings.TrimRight(strings.ToLower(host), digits), ":")
		isLocal := slices.Contains([]string{"localhost", "127.0.0.1", "127.0.0.", "[::1]"}, hostName)
		if response.Status != 403 && (!isLocal || origin != "" && origin != "http://"+host) {
			t.Fatalf("got status %d", response.Status)
		}
		if checksum := getHeader(response, "x-amz-crc32"); method != "OPTIONS" && checksum != strconv.FormatUint(uint64(crc32.ChecksumIEEE(response.Body)), 10) {
			t.Fatalf("got the checksum %q for %s", checksum, response.Body)
		}
	})
}
