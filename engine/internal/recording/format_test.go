package recording_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

var rewrite = flag.Bool("rewrite", false, "replace the expected reports in testdata")

// recordEveryFinding returns a report that has each kind of finding, and an attribute name with markup.
func recordEveryFinding(t *testing.T) recording.Report {
	db := openDB(t)
	db.putOrders("small", 60, 1)
	return db.record(func() {
		db.send(`Scan {TableName: "Users", ProjectionExpression: "#a", ExpressionAttributeNames: {#a: "a|%s\n<b>"}}`, "`")
		db.send(filterSmall, 1, ", Limit: 30")
		db.send(queryOrders, "small", `, IndexName: "ByTotal", Select: "ALL_ATTRIBUTES"`)
		db.send(putUser, 1, `, ConditionExpression: "attribute_exists(pk)"`)
		for i := range 50 {
			db.send(getOrder, "small", i)
		}
	})
}

// report.json is also a baseline of version 1, which every later release must be able to compare.
func TestReportFiles(t *testing.T) {
	report := recordEveryFinding(t)
	for path, actual := range map[string][]byte{"testdata/report.json": report.EncodeJSON(), "testdata/report.md": report.EncodeMarkdown()} {
		if *rewrite {
			_ = os.WriteFile(path, actual, 0o600)
		}
		if expected, _ := os.ReadFile(path); string(actual) != string(expected) {
			t.Errorf("%s differs from:\n%s", path, actual)
		}
	}
}

func TestCheckConsumption(t *testing.T) {
	report := recordEveryFinding(t)
	for limits, expected := range map[string]string{
		`{readUnits: 58, writeUnits: 1}`: "pass Expected more than 58 read units or 1 write unit, but recorded 54 requests, 58 read units and 1 write unit.",
		`{readUnits: 57.5}`:              "fail Expected at most 57.5 read units, but recorded 54 requests, 58 read units and 1 write unit.\n  Query on Orders (index ByTotal): KEY pk = ?\n",
		`{writeUnits: 0}`:                "unit.\n  PutItem on Users: IF attribute_exists(pk)\n",
		`{requestCount: 53}`:             "unit.\n  GetItem on Orders\n    50 requests, 25 read units and 0 write units; 50 items read, 50 returned",
		`{}`:                             "one or more of readUnits",
		`{readUnits: 1, rcu: 1}`:         "but are {rcu, readUnits}",
		`{readUnits: -1}`:                "at least 0",
		`{readUnits: null}`:              "at least 0",
	} {
		verdict, err := report.CheckConsumption(enginetest.ParseArgument[map[string]*float64](limits))
		actual := map[bool]string{true: "pass ", false: "fail "}[verdict.Pass] + verdict.Message
		if err != nil {
			actual = err.Error()
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("%s: got %q, expected %q", limits, actual, expected)
		}
	}
}

func TestCheckScans(t *testing.T) {
	report := recordEveryFinding(t)
	if verdict, _ := report.CheckScans(); verdict.Pass || !strings.HasPrefix(verdict.Message, "Expected no Scan, but recorded 1.\n  Scan on Users: PROJECT a|` <b>\n") {
		t.Errorf("got %+v for a Scan", verdict)
	}
	report = new(recording.Recorder).BuildReport(false)
	if verdict, _ := report.CheckScans(); !verdict.Pass {
		t.Errorf("got %+v for no requests", verdict)
	}
	if _, err := new(recording.Report).CheckScans(); err == nil {
		t.Error("an empty object was accepted as a report")
	}
}
