package core_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const addTeamIndexRequest = `{TableName: "People", AttributeDefinitions: [{AttributeName: "team", AttributeType: "S"}],
	GlobalSecondaryIndexUpdates: [{Create: {IndexName: "ByTeam", KeySchema: [{AttributeName: "team", KeyType: "HASH"}],
	Projection: {ProjectionType: "KEYS_ONLY"}}}]}`

func putPeople(db enginetest.DB, itemCount int, team string) {
	for i := range itemCount {
		db.MustSend("PutItem", `{TableName: "People", Item: {pk: `+strconv.Itoa(i)+`, team: "`+team+`"}}`)
	}
}

// expectRollback sends request, and expects an error that contains expectedError and an unchanged database.
func expectRollback(t *testing.T, db enginetest.DB, operation, request, expectedError string) {
	t.Helper()
	takeSnapshot := func() string {
		status, _ := db.Status()
		memoryBytes, _ := db.EstimateMemoryBytes()
		tables, _ := db.Tables()
		return formatContents(db) + string(core.AppendJSON(nil, []any{status.StoredBytes, memoryBytes, tables}))
	}
	before := takeSnapshot()
	if actual := enginetest.FormatResponse(db.Call(operation, enginetest.ExpandNotation(request), false)); !strings.Contains(actual, expectedError) {
		t.Errorf("%s returned %.200s, expected %s", operation, actual, expectedError)
	}
	if takeSnapshot() != before {
		t.Errorf("the rejected %s changed the database", operation)
	}
	db.MustAudit()
}

func TestBackfillCountsTowardTheStorageLimit(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("People pk:N")
	putPeople(db, 100, "a")
	status, _ := db.Status()
	requiredBytes := status.StoredBytes + 100*100
	db.MustConfigure("{limits: {storedBytes: " + strconv.Itoa(requiredBytes-1) + "}}")
	expectRollback(t, db, "UpdateTable", addTeamIndexRequest, "StorageLimitExceededException: This request would exceed")
	db.MustConfigure("{limits: {storedBytes: " + strconv.Itoa(requiredBytes) + "}}")
	db.MustSend("UpdateTable", addTeamIndexRequest)
}

func TestLongIndexKeysCountTowardTheStorageLimit(t *testing.T) {
	const expectedError = "the keys of their index entries would exceed 140000 bytes"
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {storedBytes: 100000}}")
	db.CreateTable("People pk:N")
	putPeople(db, 40, "x*2000")
	expectRollback(t, db, "UpdateTable", addTeamIndexRequest, expectedError)
	for i := 32; i < 40; i++ {
		db.MustSend("DeleteItem", `{TableName: "People", Key: {pk: `+strconv.Itoa(i)+`}}`)
	}
	db.MustSend("UpdateTable", addTeamIndexRequest)
	expectRollback(t, db, "PutItem", `{TableName: "People", Item: {pk: 32, team: "x*2000"}}`, expectedError)
}

func TestExhaustedHeapRollsBackWritesAndBackfills(t *testing.T) {
	isExhausted := false
	testEngine := core.Engine{IsHeapExhausted: func() bool { return isExhausted }}
	db := enginetest.Open(t)
	db.DB = testEngine.Open(core.Options{})
	db.CreateTable("People pk:N")
	putPeople(db, 300, "x*2000")
	db.MustSend("UpdateTable", `{TableName: "People", StreamSpecification: {StreamEnabled: true, StreamViewType: "NEW_AND_OLD_IMAGES"}}`)
	var puts []string
	for i := range 25 {
		puts = append(puts, `{PutRequest: {Item: {pk: `+strconv.Itoa(i)+`, v: "x*20000"}}}`)
	}
	isExhausted = true
	expectRollback(t, db, "BatchWriteItem", "{RequestItems: {People: ["+strings.Join(puts, ",")+"]}}", "MemoryLimitExceededException")
	expectRollback(t, db, "UpdateTable", addTeamIndexRequest, "MemoryLimitExceededException")
}
