package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/fault"
)

// injectFault injects the fault in notation, and returns the error's text or "".
func injectFault(db *core.DB, notation string) string {
	if _, err := db.InjectFaultJSON(core.FaultRequest{Fault: enginetest.ExpandNotation(notation)}); err != nil {
		return err.Error() + "\n"
	}
	return ""
}

func countFaults(db *core.DB) int {
	status, _ := db.Status()
	return len(status.Faults)
}

func TestEveryChoiceOfFaultFiresOnEachOfItsItemOperations(t *testing.T) {
	const (
		key       = `TableName: "Notes", Key: {pk: "a", sk: "1"}`
		statement = `{Statement: "DELETE FROM Notes WHERE pk = 'a' AND sk = '1'"}`
	)
	requests := map[string]string{
		"GetItem":               "{" + key + "}",
		"UpdateItem":            "{" + key + "}",
		"DeleteItem":            "{" + key + "}",
		"PutItem":               `{TableName: "Notes", Item: {pk: "b", sk: "1"}}`,
		"Query":                 `{TableName: "Notes", KeyConditionExpression: "pk = :p", ExpressionAttributeValues: {":p": "a"}}`,
		"Scan":                  `{TableName: "Notes"}`,
		"BatchGetItem":          `{RequestItems: {Notes: {Keys: [{pk: "a", sk: "1"}, {pk: "a", sk: "2"}]}}}`,
		"BatchWriteItem":        `{RequestItems: {Notes: [{PutRequest: {Item: {pk: "b", sk: "1"}}}, {PutRequest: {Item: {pk: "b", sk: "2"}}}]}}`,
		"TransactGetItems":      "{TransactItems: [{Get: {" + key + "}}]}",
		"TransactWriteItems":    "{TransactItems: [{Delete: {" + key + "}}]}",
		"ExecuteStatement":      statement,
		"BatchExecuteStatement": "{Statements: [" + statement + "]}",
		"ExecuteTransaction":    "{TransactStatements: [" + statement + "]}",
	}
	original := enginetest.Open(t)
	original.CreateTable("Notes pk sk")
	original.MustSend("PutItem", `{TableName: "Notes", Item: {pk: "a", sk: "1"}}`)
	original.MustSend("PutItem", `{TableName: "Notes", Item: {pk: "a", sk: "2"}}`)
	choices, _ := original.ListFaultChoices()
	for _, choice := range choices {
		for _, operation := range choice.Operations {
			request, isItemOperation := requests[operation]
			if !isItemOperation {
				continue
			}
			if choice.Error == fault.ShortPage && operation == "ExecuteStatement" {
				request = `{Statement: "SELECT * FROM Notes"}`
			}
			db := original.Copy()
			expected := enginetest.FormatResponse(original.Copy().Call(operation, enginetest.ExpandNotation(request), false))
			injectFault(db, fmt.Sprintf(`{error: %q, operation: %q, table: "Notes"}`, choice.Error, operation))
			response := db.Call(operation, enginetest.ExpandNotation(request), true)
			isTraced := strings.Contains(string(response.Trace), `"fault":{"error":"`+string(choice.Error)+`","table":"Notes"}`)
			if actual := enginetest.FormatResponse(response); actual == expected || !isTraced || countFaults(db) != 0 {
				t.Errorf("%s did not fire on %s: %s%s", choice.Error, operation, actual, response.Trace)
			}
		}
	}
}

func TestTheSeedSelectsTheUnprocessedKeys(t *testing.T) {
	readWithSeed := func(seed int64) string {
		db := new(core.Engine).Open(core.Options{Seed: seed})
		db.Call("CreateTable", enginetest.ExpandDefinition("Notes pk:N"), false)
		injectFault(db, `{error: "UnprocessedKeys"}`)
		request := `{RequestItems: {Notes: {Keys: [{pk: 1}, {pk: 2}, {pk: 3}, {pk: 4}, {pk: 5}, {pk: 6}, {pk: 7}, {pk: 8}]}}}`
		return string(db.Call("BatchGetItem", enginetest.ExpandNotation(request), false).Body)
	}
	first, repeated, other := readWithSeed(1), readWithSeed(1), readWithSeed(2)
	if first != repeated || first == other {
		t.Errorf("seeds 1, 1 and 2 gave\n%s\n%s\n%s", first, repeated, other)
	}
}

func TestFaultsSkipCopiesAndBulkChangesAndAreNotSaved(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Notes pk")
	var stored memoryStore
	if _, err := stored.open(db.DB, 1); err != nil {
		t.Fatal(err)
	}
	stored.save(db.DB)
	injectFault(db.DB, `{error: "InternalServerError", count: -1}`)
	if db.HasUnsavedChanges() || countFaults(db.Copy()) != 0 {
		t.Error("the fault is part of the data")
	}
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	fillTable(db, "Notes", 1)
	db.Commit()
	for range 3 {
		assertFailsWith(t, db, "InternalServerError", "Scan", `{TableName: "Notes"}`)
	}
}

func TestFaultsThatCannotFireOrExceedTheLimitAreRejected(t *testing.T) {
	db := enginetest.Open(t)
	for _, notation := range []string{`{error: "Throttling", operation: "ListTables", table: "Notes"}`, `{error: "Throttling", operation: "Load"}`} {
		if message := injectFault(db.DB, notation); !strings.Contains(message, "The choices are GetItem, PutItem") {
			t.Errorf("%s: %s", notation, message)
		}
	}
	for range 101 {
		injectFault(db.DB, `{error: "Throttling"}`)
	}
	if actual := countFaults(db.DB); actual != 100 {
		t.Errorf("the database has %d faults, expected 100", actual)
	}
}
