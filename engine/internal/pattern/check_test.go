package pattern_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/pattern"
)

const blogQuery = `TableName: "Posts", KeyConditionExpression: "blog = :b", ExpressionAttributeValues: {:b: "{blog}"}`

// openPosts returns a database with postCount posts in the blog "a", each with a body of bodyBytes.
func openPosts(t *testing.T, postCount, bodyBytes int) enginetest.DB {
	db := enginetest.Open(t)
	db.CreateTable("Posts blog:S post:N lsi=ByScore,score:N,KEYS_ONLY")
	for i := range postCount {
		number := strconv.Itoa(i)
		db.MustSend("PutItem", `{TableName: "Posts", Item: {blog: "a", post: `+number+`, score: `+number+`, body: "x*`+strconv.Itoa(bodyBytes)+`"}}`)
	}
	return db
}

// runCheck checks a pattern to its end. The request is in the notation of enginetest.Expand, and requirements is the
// JSON of further members. It verifies that each step reads one page.
func runCheck(t *testing.T, db enginetest.DB, operation, request, requirements string) *core.PatternReport {
	t.Helper()
	if !strings.Contains(requirements, `"parameters"`) {
		requirements += `,"parameters":{"blog":"a"}`
	}
	text := `[{` + formatStep(operation, request) + requirements + `}]`
	checkRequest := core.PatternCheckRequest{MaxAnswerItems: 3}
	if err := core.DecodeJSON([]byte(text), &checkRequest.Patterns); err != nil {
		t.Fatal(err)
	}
	if err := db.StartPatternCheck(checkRequest); err != nil {
		t.Fatal(err)
	}
	for stepCount := 1; ; stepCount++ {
		report, err := db.StepPatternCheck()
		if err != nil {
			t.Fatal(err)
		}
		if report == nil {
			continue
		}
		if max(report.Result.Pages, 1) != stepCount {
			t.Errorf("%s read %d pages in %d steps", operation, report.Result.Pages, stepCount)
		}
		return report
	}
}

// formatStep returns the JSON members of a step.
func formatStep(operation, request string) string {
	return `"operation":"` + operation + `","request":` + string(enginetest.ExpandNotation(request))
}

func assertJSON(t *testing.T, label string, value any, expected string) {
	t.Helper()
	if actual := string(core.AppendJSON(nil, value)); actual != expected {
		t.Errorf("%s:\n  actual %s\nexpected %s", label, actual, expected)
	}
}

func TestItemsReadCountsEachEvaluatedItemOnce(t *testing.T) {
	db := openPosts(t, 3, 1)
	const existing, missing = `{TableName: "Posts", Key: {blog: "a", post: 1}}`, `{TableName: "Posts", Key: {blog: "a", post: 9}}`
	for _, c := range []struct {
		operation, request                    string
		itemsRead, itemsReturned, answerItems int
	}{
		{"Query", `{` + blogQuery + `, FilterExpression: "body = :b"}`, 3, 0, 0},
		{"Query", `{` + blogQuery + `, IndexName: "ByScore", Select: "ALL_ATTRIBUTES"}`, 3, 3, 3},
		{"Query", `{` + blogQuery + `, Select: "COUNT"}`, 3, 3, 1},
		{"GetItem", existing, 1, 1, 1},
		{"GetItem", missing, 0, 0, 0},
		{"BatchGetItem", `{RequestItems: {Posts: {Keys: [{blog: "a", post: 1}, {blog: "a", post: 9}]}}}`, 1, 1, 1},
		{"TransactGetItems", `{TransactItems: [{Get: ` + missing + `}, {Get: ` + existing + `}]}`, 1, 1, 1},
		{"DeleteItem", `{TableName: "Posts", Key: {blog: "a", post: 1}, ReturnValues: "ALL_OLD"}`, 0, 0, 1},
		{"TransactWriteItems", `{TransactItems: [{Delete: ` + existing + `}]}`, 0, 0, 0},
	} {
		report := runCheck(t, db, c.operation, c.request, "")
		result := report.Result
		if result.ItemsRead != c.itemsRead || result.ItemsReturned != c.itemsReturned || report.Answer == nil || len(report.Answer) != c.answerItems {
			t.Errorf("%+v: report %s", c, core.AppendJSON(nil, report))
		}
	}
}

func TestUnitsAreSummedBySource(t *testing.T) {
	result := runCheck(t, openPosts(t, 3, 1), "Query", `{`+blogQuery+`, IndexName: "ByScore", Select: "ALL_ATTRIBUTES"}`, "").Result
	const expected = `[{"table":"Posts","index":null,"readUnits":1.5,"writeUnits":0.0},{"table":"Posts","index":"ByScore","readUnits":0.5,"writeUnits":0.0}]`
	if actual := string(core.AppendJSON(nil, result.Sources)); actual != expected || result.ReadUnits != 2 {
		t.Errorf("%v read units from sources %s, expected 2 from %s", result.ReadUnits, actual, expected)
	}
}

func TestFailuresAreListedInOrder(t *testing.T) {
	db := openPosts(t, 1, 1)
	for _, c := range []struct{ operation, request, requirements, expected string }{
		{"Scan", `{TableName: "Posts"}`, `,"allowScan":true,"budget":2,"expected":null`, `[]`},
		{
			"Scan", `{TableName: "Posts", Select: "COUNT"}`, `,"budget":0,"expected":[]`,
			`[{"code":"scan"},{"code":"budget","units":2.0,"budget":0.0},{"code":"answer","missing":0,"unexpected":1,"firstUnexpected":{"Count":{"N":"1"}}}]`,
		},
		{
			"DeleteItem",
			`{TableName: "Posts", Key: {blog: "a", post: 0}, ConditionExpression: "attribute_not_exists(blog)", ReturnValuesOnConditionCheckFailure: "ALL_OLD"}`,
			`,"expected":[{}]`,
			`[{"code":"error","error":{"name":"ConditionalCheckFailedException","message":"The conditional request failed",` +
				`"details":{"Item":{"blog":{"S":"a"},"body":{"S":"x"},"post":{"N":"0"},"score":{"N":"0"}}}}}]`,
		},
	} {
		failures := runCheck(t, db, c.operation, c.request, c.requirements).Result.Failures
		if actual := string(core.AppendJSON(nil, failures)); actual != c.expected {
			t.Errorf("%s %s: failures %s, expected %s", c.operation, c.request, actual, c.expected)
		}
	}
}

func TestPagesAreFollowedUnlessThereIsALimit(t *testing.T) {
	db := openPosts(t, 45, 399_000)
	keys := make([]string, 7)
	for i := range keys {
		keys[i] = `{blog: "a", post: ` + strconv.Itoa(i) + `}`
	}
	for _, c := range []struct {
		operation, request   string
		pages, itemsReturned int
	}{
		{"Query", `{` + blogQuery + `, ExclusiveStartKey: {blog: "a", post: 37}}`, 3, 7},
		{"Query", `{` + blogQuery + `, Limit: 2}`, 1, 2},
		{"ExecuteStatement", `{Statement: "SELECT post FROM Posts WHERE blog = {blog} AND post < 7"}`, 3, 7},
		{"BatchGetItem", `{RequestItems: {Posts: {Keys: [` + strings.Join(keys, ",") + `]}}}`, 3, 7},
	} {
		report := runCheck(t, db, c.operation, c.request, "")
		result := report.Result
		if result.Pages != c.pages || result.ItemsReturned != c.itemsReturned || len(result.Failures) > 0 {
			t.Errorf("%s: result %+v, expected %d items in %d pages", c.operation, result, c.itemsReturned, c.pages)
		}
		if hasAnswer := report.Answer != nil; hasAnswer != (c.itemsReturned <= 3) {
			t.Errorf("%s: the report has an answer: %t, with %d items and MaxAnswerItems 3", c.operation, hasAnswer, c.itemsReturned)
		}
	}
}

func TestCheckStopsAfterMaxPages(t *testing.T) {
	db := openPosts(t, 3*pattern.MaxPages+1, 399_000)
	report := runCheck(t, db, "Query", `{`+blogQuery+`, Select: "COUNT"}`, `,"expected":[]`)
	actual := string(core.AppendJSON(nil, report.Result.Failures))
	if actual != `[{"code":"unfinished","pages":50}]` || report.Answer != nil {
		t.Errorf("failures %s and answer %v, expected only the failure unfinished", actual, report.Answer)
	}
}

func TestStepIsRejectedAfterTheReport(t *testing.T) {
	db := enginetest.Open(t)
	runCheck(t, db, "ListTables", "{}", "")
	if _, err := db.StepPatternCheck(); err == nil {
		t.Error("StepPatternCheck succeeded with no check in progress")
	}
}
