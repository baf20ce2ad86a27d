package recording_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

const (
	getOrder    = `GetItem {TableName: "Orders", Key: {pk: %q, sk: %d}}`
	getUser     = `GetItem {TableName: "Users", Key: {pk: "u%d"}}`
	putUser     = `PutItem {TableName: "Users", Item: {pk: "u%d"} %s}`
	queryOrders = `Query {TableName: "Orders", KeyConditionExpression: "pk = :pk", ExpressionAttributeValues: {:pk: %q} %s}`
	filterSmall = `Query {TableName: "Orders", KeyConditionExpression: "pk = :pk", FilterExpression: "#t < :n", ExpressionAttributeNames: {#t: "total"},
		ExpressionAttributeValues: {:pk: "small", :n: %d} %s}`
	selectLarge = `ExecuteStatement {Statement: "SELECT * FROM Orders WHERE pk = 'large'"}`
)

// readPages sends request, and then requests its next pages until there is none or it has read maxPages.
func (db testDB) readPages(maxPages int, format string, args ...any) {
	operation, notation, _ := strings.Cut(fmt.Sprintf(format, args...), " ")
	request := enginetest.ParseArgument[map[string]any](notation)
	for range maxPages {
		body, _ := json.Marshal(request)
		var page struct{ LastEvaluatedKey, NextToken any }
		if json.Unmarshal(db.MustCall(operation, body), &page) != nil || page.LastEvaluatedKey == nil && page.NextToken == nil {
			return
		}
		request["ExclusiveStartKey"] = page.LastEvaluatedKey
		request["NextToken"] = page.NextToken
	}
}

func repeatAction(count int, action func(i int)) func() {
	return func() {
		for i := range count {
			action(i)
		}
	}
}

func summarizeFindings(report recording.Report) string {
	var summaries []string
	for _, f := range report.Findings {
		summaries = append(summaries, strings.TrimSpace(fmt.Sprintf("%s %s requests=%d items=%d units=%g %d%% %s",
			f.Kind, strings.TrimSpace(f.Table+" "+string(f.Index)), f.RequestCount, f.ItemCount, f.Units, f.Percent, f.Replacement)))
	}
	return strings.Join(summaries, "; ")
}

func TestFindings(t *testing.T) {
	db := openDB(t)
	db.putOrders("small", 60, 1)
	db.putOrders("large", 12, 300_000)
	for _, test := range []struct {
		name     string
		work     func()
		expected string
	}{
		{"a Scan", func() { db.send(`Scan {TableName: "Users"}`) }, "scan Users requests=1 items=0 units=2 0%"},
		{"a SELECT without a key", func() { db.send(`ExecuteStatement {Statement: "SELECT * FROM Users"}`) }, "scan Users requests=1 items=0 units=2 0%"},

		{"a filter that discards most", func() { db.send(filterSmall, 29, "") }, "wasteful-filter Orders requests=1 items=31 units=0 51%"},
		{"a filter that discards half", func() { db.send(filterSmall, 30, "") }, ""},
		{"a count", func() { db.send(queryOrders, "small", `, Select: "COUNT"`) }, ""},

		{"gets in one collection", repeatAction(5, func(i int) { db.send(getOrder, "small", i) }), "request-run Orders requests=5 items=0 units=0 0% Query"},
		{"gets of two tables", repeatAction(6, func(i int) {
			db.send(getUser, i)
			db.send(getOrder, "small", 0)
		}), "request-run Users requests=6 items=0 units=0 0% BatchGetItem"},
		{"few gets", repeatAction(4, func(i int) { db.send(getUser, i) }), ""},
		{"one get in each test", repeatAction(5, func(i int) {
			_, _ = db.SaveCheckpoint()
			db.send(getUser, i)
			_, _ = db.RestoreCheckpoint()
		}), ""},
		{"polling of one key", repeatAction(20, func(int) { db.send(getUser, 1) }), ""},
		{"read, modify and write", repeatAction(20, func(i int) {
			db.send(getUser, i)
			db.send(putUser, i, "")
		}), ""},
		{"puts", repeatAction(10, func(i int) { db.send(putUser, i, "") }), "request-run Users requests=10 items=0 units=0 0% BatchWriteItem"},
		{"a few fixtures", repeatAction(9, func(i int) { db.send(putUser, i, "") }), ""},
		{"conditional puts", repeatAction(20, func(i int) { db.send(putUser, i, `, ConditionExpression: "attribute_exists(pk)"`) }), ""},
		{"puts that return the old item", repeatAction(20, func(i int) { db.send(putUser, i, `, ReturnValues: "ALL_OLD"`) }), ""},

		{"a hot key among many", repeatAction(100, func(i int) {
			db.send(queryOrders, "small", "")
			if i%2 == 0 {
				db.send(queryOrders, fmt.Sprint(i), "")
			}
		}), "hot-key Orders requests=100 items=0 units=50 66%"},
		{"a constant GSI key", repeatAction(50, func(i int) {
			db.send(`PutItem {TableName: "Orders", Item: {pk: "p%d", sk: 1, phase: "new"}, ConditionExpression: "attribute_not_exists(pk)"}`, i)
		}), "hot-key Orders ByState requests=50 items=0 units=50 100%"},
		{"two equal keys", repeatAction(200, func(i int) { db.send(getUser, i%2) }), ""},

		{"an LSI fetch", func() { db.send(queryOrders, "small", `, IndexName: "ByTotal", Select: "ALL_ATTRIBUTES", Limit: 3`) },
			"lsi-fetch Orders ByTotal requests=1 items=3 units=1.5 0%"},
		{"a projected LSI read", func() { db.send(queryOrders, "small", `, IndexName: "ByTotal"`) }, ""},

		{"a page of 1 MB", func() { db.send(queryOrders, "large", "") }, "unfollowed-page Orders requests=1 items=0 units=0 0%"},
		{"a SELECT page of 1 MB", func() { db.send(selectLarge) }, "unfollowed-page Orders requests=1 items=0 units=0 0%"},
		{"Limit with a filter", func() { db.send(filterSmall, 2, ", Limit: 5") }, "unfollowed-page Orders requests=1 items=0 units=0 0%"},
		{"a page that only another shape continues", func() {
			db.send(queryOrders, "large", `, ProjectionExpression: "sk"`)
			db.readPages(100, queryOrders, "large", "")
		}, "unfollowed-page Orders requests=1 items=0 units=0 0%"},
		{"a paginator", func() { db.readPages(100, queryOrders, "large", "") }, ""},
		{"a SELECT paginator", func() { db.readPages(100, selectLarge) }, ""},
		{"a paginator of many pages", func() { db.readPages(100, queryOrders, "small", ", Limit: 1") }, ""},
		{"a paginator that has enough", func() { db.readPages(2, queryOrders, "large", "") }, ""},
		{"the latest item", func() { db.send(queryOrders, "small", ", Limit: 1, ScanIndexForward: false") }, ""},
	} {
		if actual := summarizeFindings(db.record(test.work)); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, actual, test.expected)
		}
	}
}

func TestSearchIsNotWastefulFilter(t *testing.T) {
	db := openDB(t)
	for i := range 30 {
		db.send(`PutItem {TableName: "Users", Item: {pk: "u%d", embedding: [1, %[1]d]}}`, i)
	}
	report := db.record(func() {
		db.send(`SearchVectors {TableName: "Users", IndexName: "Near", SearchVector: [{N: "1"}, {N: "0"}], TopK: 1}`)
	})
	if report.ItemsRead != 30 || report.ItemsReturned != 1 || report.Findings != nil {
		t.Errorf("got %+v, expected 30 items read, 1 returned and no finding", report)
	}
}

func TestRunsOfSharedRecorderArePerDatabase(t *testing.T) {
	var recorder recording.Recorder
	reader, writer := openDB(t), openDB(t)
	for i := range 5 {
		reader.CallWithOptions("GetItem", fmt.Appendf(nil, `{"TableName": "Users", "Key": {"pk": {"S": "u%d"}}}`, i), core.CallOptions{Recorder: &recorder})
		writer.CallWithOptions("PutItem", []byte(`{"TableName": "Users", "Item": {"pk": {"S": "a"}}}`), core.CallOptions{Recorder: &recorder})
		reader.Call("Scan", []byte(`{"TableName": "Users"}`), false)
	}
	report := recorder.BuildReport(false)
	if actual := summarizeFindings(report); report.RequestCount != 10 || actual != "request-run Users requests=5 items=0 units=0 0% BatchGetItem" {
		t.Errorf("got %d requests and %q", report.RequestCount, actual)
	}
}

func TestValuesAreIncludedOnlyOnRequest(t *testing.T) {
	db := openDB(t)
	started, _ := db.StartRecording()
	for range 50 {
		db.send(`ExecuteStatement {Statement: "DELETE FROM Orders WHERE pk = 'secret' AND sk = 1 AND note = {'secret': 1}"}`)
		db.send(`PutItem {TableName: "Users", Item: {pk: "secret"}}`)
	}
	report, _ := db.GetReport(core.ReportRequest{ID: started.ID})
	if text := string(report.EncodeJSON()) + string(report.EncodeMarkdown()); strings.Contains(text, "secret") {
		t.Errorf("a value is in %s", text)
	}
	report, _ = db.GetReport(core.ReportRequest{ID: started.ID, IncludeValues: true})
	for _, expected := range []string{`"key":{"pk":{"S":"secret"}}`, `"example":{"Item":{"pk":{"S":"secret"}},"TableName":"Users"}`} {
		if text := string(report.EncodeJSON()); !strings.Contains(text, expected) {
			t.Errorf("%s is not in %s", expected, text)
		}
	}
}
