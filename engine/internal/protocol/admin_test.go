package protocol

import (
	"strings"
	"testing"
)

const putItemBody = `{"TableName":"Notes","Item":{"id":{"S":"secret"}}}`

// buildAdminRequest returns the request that `curl -X method -d body` sends.
func buildAdminRequest(method, route, body string) Request {
	return Request{Method: method, URL: "/_dynascope/" + route, ContentType: "application/x-www-form-urlencoded", Body: []byte(body)}
}

func TestCheckpointRoutes(t *testing.T) {
	server := newTestServer(t, Config{HasPage: true})
	expectResponse(t, server, buildAdminRequest("POST", "restore", ""), 400, "#CheckpointNotFoundException")
	expectResponse(t, server, buildAdminRequest("POST", "checkpoint", ""), 200, `"hasCheckpoint":true`)
	send(server, buildCall("PutItem", putItemBody, ""))
	response := expectResponse(t, server, buildAdminRequest("GET", "restore", ""), 405, "takes POST, not GET")
	if allowed := getHeader(response, "allow"); allowed != "POST" {
		t.Errorf("got the Allow header %q", allowed)
	}
	expectResponse(t, server, buildAdminRequest("POST", "reset", ""), 404, "no route /_dynascope/reset")
	expectResponse(t, server, buildCall("Scan", `{"TableName":"Notes"}`, ""), 200, `"Count":1`)
	expectResponse(t, server, buildAdminRequest("POST", "restore/", ""), 200, "")
	expectResponse(t, server, buildCall("Scan", `{"TableName":"Notes"}`, ""), 200, `"Count":0`)
}

func TestFaultRoutes(t *testing.T) {
	server := newTestServer(t, Config{})
	for _, body := range []string{"", "error=InternalServerError", "[]", "{}", `{"eror":"InternalServerError"}`, `{"count":"2"}`} {
		expectResponse(t, server, buildAdminRequest("POST", "faults", body), 400, "#ValidationException")
	}
	expectResponse(t, server, buildAdminRequest("POST", "faults", `{"operation":"PutItem","error":"InternalServerError","count":3}`), 200, `"remainingCount":3`)
	expectResponse(t, server, buildCall("PutItem", putItemBody, ""), 500, "#InternalServerError")
	expectResponse(t, server, buildAdminRequest("GET", "faults", ""), 200, `"remainingCount":2`)
	expectResponse(t, server, buildAdminRequest("DELETE", "faults", ""), 200, `"faults":[]`)
	expectResponse(t, server, buildCall("PutItem", putItemBody, ""), 200, "{}")
}

func TestRoutesSelectAnIsolatedDatabase(t *testing.T) {
	server := newTestServer(t, Config{Isolate: true})
	first, second := buildAuthorization("a", "us-east-1"), buildAuthorization("b", "us-east-1")
	expectResponse(t, server, buildAdminRequest("POST", "checkpoint", ""), 400, "name the database")
	expectResponse(t, server, Request{URL: "/_dynascope/checkpoint", Authorization: first}, 200, "")
	send(server, buildCall("PutItem", putItemBody, first))
	send(server, buildCall("PutItem", putItemBody, second))
	expectResponse(t, server, buildAdminRequest("POST", "restore?accessKeyId=a&region=us-east-1", ""), 200, "")
	expectResponse(t, server, buildCall("Scan", `{"TableName":"Notes"}`, first), 200, `"Count":0`)
	expectResponse(t, server, buildCall("Scan", `{"TableName":"Notes"}`, second), 200, `"Count":1`)
	expectResponse(t, server, buildAdminRequest("GET", "report", ""), 200, `"requestCount":4`)
	expectResponse(t, server, buildAdminRequest("GET", "databases", ""), 200,
		`{"databases":[{"accessKeyId":"a","region":"us-east-1"},{"accessKeyId":"b","region":"us-east-1"}],"isolate":true}`)
}

func TestReportRoutes(t *testing.T) {
	server := newTestServer(t, Config{})
	send(server, buildCall("PutItem", putItemBody, ""))
	server.Database(0).Call("Scan", []byte(`{"TableName":"Notes"}`), false)
	response := expectResponse(t, server, buildAdminRequest("GET", "report", ""), 200, `"requestCount":1`)
	if report := string(response.Body); strings.Contains(report, "secret") || report != string(server.FormatReport(JSONReport)) {
		t.Errorf("got the report %s", report)
	}
	expectResponse(t, server, buildAdminRequest("GET", "report?examples=true", ""), 200, "secret")
	expectResponse(t, server, buildAdminRequest("GET", "report?format=markdown", ""), 200, "# DynamoDB requests")
	expectResponse(t, server, Request{Method: "GET", URL: "/_dynascope/report", Accept: "text/markdown"}, 200, "# DynamoDB requests")
	expectResponse(t, server, buildAdminRequest("GET", "report?format=xml", ""), 400, "json or markdown")
	expectResponse(t, server, buildAdminRequest("DELETE", "report", ""), 200, "{}")
	expectResponse(t, server, buildAdminRequest("GET", "report", ""), 200, `"requestCount":0`)
}
