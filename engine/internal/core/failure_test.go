package core_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func TestPanicDuringBatchRollsBack(t *testing.T) {
	// The memory check is first made after 8 MB, which here is the 21st put of the batch.
	testEngine := core.Engine{IsMemoryFull: func() bool { panic("injected") }}
	db := enginetest.Open(t)
	db.DB = testEngine.Open(core.Options{})
	db.MustConfigure("{lagMs: 100, limits: {partitionBytes: 1000000}}")
	db.CreateTable("Large pk:N gsi=Global,team")
	db.MustSend("PutItem", `{TableName: "Large", Item: {pk: 0, team: "before"}}`)
	takeSnapshot := func() string {
		layout, _ := db.Layout(core.TableName{Table: "Large"})
		return formatContents(db) + string(core.AppendJSON(nil, layout))
	}
	before := takeSnapshot()

	var puts []string
	for i := range 25 {
		puts = append(puts, `{PutRequest: {Item: {pk: `+strconv.Itoa(i)+`, team: "after", v: "x*400000"}}}`)
	}
	response := db.Call("BatchWriteItem", enginetest.ExpandNotation("{RequestItems: {Large: ["+strings.Join(puts, ",")+"]}}"), false)

	if response.Status != 500 || !strings.Contains(string(response.Body), "injected") {
		t.Errorf("the panic returned %d %s", response.Status, response.Body)
	}
	if after := takeSnapshot(); after != before {
		t.Errorf("before: %s\n after: %s", before, after)
	}
	db.MustAudit()
}

func TestMemoryLimitRejectsGrowthAndKeepsData(t *testing.T) {
	testEngine := core.Engine{IsMemoryFull: func() bool { return true }}
	db := enginetest.Open(t)
	db.DB = testEngine.Open(core.Options{})
	db.CreateTable("Large pk:N")
	putLargeItems(db, 0, 27)
	errorText := enginetest.FormatResponse(db.Call("PutItem", enginetest.ExpandNotation(`{TableName: "Large", Item: {pk: 27, v: "x*300000"}}`), false))
	if !strings.HasPrefix(errorText, "StorageLimitExceededException: The engine has reached its memory limit") {
		t.Errorf("the write returned %s", errorText)
	}
	db.MustSend("DeleteItem", `{TableName: "Large", Key: {pk: 0}}`)
	if tables, _ := db.Tables(); tables[0].ItemCount != 26 {
		t.Errorf("%d items are left", tables[0].ItemCount)
	}
}

func TestBulkChangeIsAtomic(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("People pk sk")
	db.MustSend("PutItem", `{TableName: "People", Item: {pk: "a", sk: "1"}}`)
	before := formatContents(db)
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	db.MustSend("Load", `{TableName: "People", Items: [{pk: "a", sk: "2"}]}`)
	for request, expected := range map[string]string{
		`{TableName: "People", Items: [{pk: "b", sk: "1"}, {pk: "c"}]}`:                             "itemIndex",
		`{TableName: "People", Definition: ` + string(enginetest.ExpandDefinition("Flat pk")) + `}`: "Item (a, 2): It has the same new key as (a, 1)",
	} {
		operation := map[bool]string{true: "Rebuild", false: "Load"}[strings.Contains(request, "Definition")]
		if actual := enginetest.FormatResponse(db.Call(operation, enginetest.ExpandNotation(request), false)); !strings.Contains(actual, expected) {
			t.Errorf("%s returned %s", operation, actual)
		}
	}
	db.Rollback()
	if after := formatContents(db); after != before {
		t.Errorf("after the rollback the database holds %s", after)
	}
}

func TestStoredBytesLimitAlsoBoundsPartitionsStreamsAndPendingWrites(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{hold: true, limits: {storedBytes: 400000, tables: 4}}")
	db.CreateTable("Busy pk")
	db.MustSend("UpdateTable", `{TableName: "Busy", StreamSpecification: {StreamEnabled: true, StreamViewType: "NEW_AND_OLD_IMAGES"}}`)
	for i := range 200 {
		db.MustSend("PutItem", `{TableName: "Busy", Item: {pk: "a", n: `+strconv.Itoa(i)+`, v: "x*10000"}}`)
	}
	if status, _ := db.Status(); status.StoredBytes > 120_000 || status.PendingCount > 11 || !strings.Contains(formatStreamRecords(db), "n: 199") {
		t.Errorf("200 writes to one item left %+v", status)
	}
	db.MustConfigure("{limits: {initialPartitions: 60}}")
	if actual := enginetest.FormatResponse(db.Call("CreateTable", enginetest.ExpandDefinition("Wide pk"), false)); !strings.Contains(actual, "more partitions than") {
		t.Errorf("a table of 60 partitions returned %s", actual)
	}
	if tables, _ := db.Tables(); len(tables) != 1 {
		t.Errorf("there are %d tables", len(tables))
	}
}

func TestRejectedTransactionLargerThanQueueKeepsEarlierWritesPending(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{hold: true, limits: {storedBytes: 100000}}")
	db.CreateTable("Busy pk:N gsi=Global,team")
	var puts []string
	for i := range 100 {
		puts = append(puts, `{Put: {TableName: "Busy", Item: {pk: `+strconv.Itoa(i)+`, team: "after", v: "x*2000"}}}`)
		if i < 90 {
			db.MustSend("PutItem", `{TableName: "Busy", Item: {pk: `+strconv.Itoa(i)+`, team: "before"}}`)
		}
	}
	errorText := enginetest.FormatResponse(db.Call("TransactWriteItems", enginetest.ExpandNotation("{TransactItems: ["+strings.Join(puts, ",")+"]}"), false))
	if status, _ := db.Status(); !strings.HasPrefix(errorText, "StorageLimitExceededException") || status.PendingCount != 90 {
		t.Errorf("the transaction returned %s and left %+v", errorText, status)
	}
}

func TestRolledBackBulkChangeKeepsUndoHistory(t *testing.T) {
	db := enginetest.Open(t)
	db.DB = new(core.Engine).Open(core.Options{UndoBytes: 1000})
	db.CreateTable("Large pk:N")
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	putLargeItems(db, 0, 20)
	db.Rollback()
	if status, _ := db.Status(); !status.CanUndo {
		t.Error("creating the table can no longer be undone")
	}
}

func TestInitialPartitionsMustFitTheExistingTables(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {storedBytes: 400000}}")
	db.CreateTable("First pk")
	db.CreateTable("Second pk")
	var change core.Settings
	initialPartitions := 60.0
	change.Limits.InitialPartitions = &initialPartitions
	if _, err := db.Configure(change); err == nil || !strings.Contains(err.Error(), "limit of 97 partitions") {
		t.Errorf("60 partitions for each of two tables returned %v", err)
	}
	db.MustConfigure("{limits: {initialPartitions: 48}}")
}

func TestSplitsLeavePartitionsForLaterTables(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {storedBytes: 400000, partitionBytes: 100}}")
	db.CreateTable("First pk:N")
	for i := range 200 {
		db.MustSend("PutItem", `{TableName: "First", Item: {pk: `+strconv.Itoa(i)+`, v: "x*100"}}`)
	}
	if layout, _ := db.Layout(core.TableName{Table: "First"}); len(layout.Partitions) < 90 {
		t.Fatalf("the splits made %d partitions, expected nearly the limit of 97", len(layout.Partitions))
	}
	// A workspace file creates each table after the items of the previous one.
	db.CreateTable("Second pk")
}
