package recording_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/recording"
)

// recordSuite returns the report of requests in a new database, in which TABLE stands for a table with the given name.
func recordSuite(t *testing.T, table string, requests ...string) recording.File {
	db := openDB(t)
	db.CreateTable(table + " pk")
	report := db.record(func() {
		for _, request := range requests {
			db.send("%s", strings.ReplaceAll(request, "TABLE", table))
		}
	})
	return recording.File{Name: "report.json", Text: string(report.EncodeJSON())}
}

// putUnits returns a PutItem request that consumes the given number of write units.
func putUnits(units int) string {
	return fmt.Sprintf(`PutItem {TableName: "TABLE", Item: {pk: "%d", note: "x*%d"}}`, units, units*1000)
}

// buildBatch returns a BatchWriteItem request with one item for each element of itemUnits, which consumes that many units.
func buildBatch(itemUnits ...int) string {
	var puts []string
	for i, units := range itemUnits {
		puts = append(puts, fmt.Sprintf(`{PutRequest: {Item: {pk: "%d", note: "x*%d"}}}`, i, units*1000))
	}
	return `BatchWriteItem {RequestItems: {TABLE: [` + strings.Join(puts, ", ") + `]}}`
}

func TestCompare(t *testing.T) {
	const (
		scan         = `Scan {TableName: "TABLE"}`
		filteredScan = `Scan {TableName: "TABLE", FilterExpression: "attribute_exists(a)"}`
		invalidPut   = `PutItem {TableName: "TABLE", Item: {wrong: 1}}`
	)
	one, two, five := putUnits(1), putUnits(2), putUnits(5)
	for _, test := range []struct {
		name              string
		baseline, current []string
		expected          string
	}{
		{"the same requests", []string{one, scan}, []string{one, scan}, ""},
		{"more requests", []string{one, five, scan}, []string{one, five, five, five, scan, scan}, ""},
		{"fewer cheap requests", []string{one, one, five}, []string{five}, ""},
		{"fewer rejected requests", []string{one, invalidPut}, []string{one, one}, ""},
		{"a first accepted request", []string{invalidPut}, []string{five}, ""},
		{"a new shape", []string{one}, []string{one, `GetItem {TableName: "TABLE", Key: {pk: "1"}}`}, ""},
		{"a changed Scan", []string{scan}, []string{filteredScan}, ""},
		{"a new Scan", []string{one}, []string{one, scan}, "FAIL  Scan on Notes\n      A new Scan: 1 request, 2 read units and 0 write units."},
		{"a second Scan", []string{scan}, []string{scan, filteredScan}, "FAIL  Scan on Notes: FILTER attribute_exists(a)\n"},
		{"a SELECT that scans", []string{one}, []string{`ExecuteStatement {Statement: "SELECT * FROM TABLE"}`}, "A new Scan"},
		{"a costlier request", []string{one, one, one}, []string{two}, "Its costliest request consumes 2 units, up from 1."},
		{"costlier cheap requests", []string{one, five}, []string{two, five}, "It consumes 7 units in 2 requests, up from 6 in 2."},
		{"a larger batch", []string{buildBatch(1, 2)}, []string{buildBatch(1, 2), buildBatch(2, 2, 2, 1)}, ""},
		{"a costlier item in a smaller batch", []string{buildBatch(1, 1, 1)}, []string{buildBatch(2)}, "Its costliest item consumes 2 units, up from 1."},
		{"costlier cheap items", []string{buildBatch(1, 5)}, []string{buildBatch(2, 5)}, "It consumes 7 units in 2 items, up from 6 in 2."},
		{"more items read", []string{scan}, []string{five, scan}, "up from 2. It read 1 item in 1 request, and the baseline 0 in 1."},
		{"no requests", []string{one}, nil, "The new report has no requests"},
	} {
		verdict, err := recording.Compare(recordSuite(t, "Notes", test.baseline...), recordSuite(t, "Notes", test.current...), 0)
		if err != nil || verdict.Pass != (test.expected == "") || !strings.Contains(verdict.Message, test.expected) {
			t.Errorf("%s: got %+v and %v, expected %q", test.name, verdict, err, test.expected)
		}
	}
}

func TestBatchItemIncludesItsIndexes(t *testing.T) {
	db := openDB(t)
	group := db.record(func() {
		db.send(`BatchWriteItem {RequestItems: {Orders: [{PutRequest: {Item: {pk: "a", sk: 1, total: 1, phase: "new"}}}, {PutRequest: {Item: {pk: "a", sk: 2}}}]}}`)
	}).Groups[0]
	if group.BatchItemCount != 2 || group.MaxItemUnits != 3 {
		t.Errorf("got %+v, expected 2 items, of which one is in an LSI and a GSI", group)
	}
}

func TestCompareAllowsTolerance(t *testing.T) {
	baseline, current := recordSuite(t, "Notes", putUnits(5)), recordSuite(t, "Notes", putUnits(6))
	for tolerancePercent, expected := range map[float64]bool{19: false, 20: true} {
		if verdict, _ := recording.Compare(baseline, current, tolerancePercent); verdict.Pass != expected {
			t.Errorf("got %+v with a tolerance of %g%%", verdict, tolerancePercent)
		}
	}
}

func TestCompareMatchesGeneratedTableNames(t *testing.T) {
	const transaction = `TransactWriteItems {TransactItems: [{Put: {TableName: "TABLE", Item: {pk: "a", note: "x*%d"}}}, {Delete: {TableName: "Users", Key: {pk: "a"}}}]}`
	for _, names := range [][2]string{
		{"notes-1799000000000", "notes-1799000004321"},
		{"Notes1799000000000", "Notes1799000004321"},
		{"notes-3f2b8c1e-9d4a-4e7b-abcd-0123456789ab", "notes-ffffffff-0a1b-4c2d-8e3f-ba9876543210"},
		{"test_k3j9x_notes", "test_7pq2m_notes"},
		{"notes.k3j9x", "notes.qwrty"},
		{"0a1-notes", "9z8-notes"},
	} {
		baseline := recordSuite(t, names[0], `Scan {TableName: "TABLE"}`, fmt.Sprintf(transaction, 1))
		for noteBytes, expectedFailures := range map[int]int{1: 0, 2000: 1} {
			verdict, _ := recording.Compare(baseline, recordSuite(t, names[1], `Scan {TableName: "TABLE"}`, fmt.Sprintf(transaction, noteBytes)), 0)
			if strings.Count(verdict.Message, "FAIL") != expectedFailures || strings.Contains(verdict.Message, "gone") {
				t.Errorf("%v: expected %d failures in:\n%s", names, expectedFailures, verdict.Message)
			}
		}
	}
}

func TestCompareRejectsOtherFiles(t *testing.T) {
	valid := recordSuite(t, "Notes", putUnits(1))
	for text, expected := range map[string]string{
		"":                      "not complete JSON",
		valid.Text[:100]:        "not complete JSON",
		`{"groups": 1}`:         "wrong type",
		`{"tables": []}`:        "no reportVersion",
		`{"reportVersion": 2}`:  "newer release",
		"# DynamoDB requests\n": "Markdown",
		`{"reportVersion": 1, "requestCount": 3}`: "incomplete",
	} {
		if _, err := recording.Compare(valid, recording.File{Name: "new.json", Text: text}, 0); err == nil || !strings.Contains(err.Error(), "new.json") || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
}
