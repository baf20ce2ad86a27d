package core_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// memoryStore is an in-memory store for saved bytes.
type memoryStore []byte

func (s *memoryStore) save(db *core.DB) {
	if save, _ := db.StartSave(core.SaveRequest{}); save.Kind == "snapshot" {
		*s = nil
	}
	for chunk := db.NextChunk(); len(chunk) > 0; chunk = db.NextChunk() {
		*s = append(*s, chunk...)
		if len(chunk) > 1<<20 {
			panic("a chunk is over 1 MB")
		}
	}
	db.FinishSave(core.SaveResult{Stored: true})
}

// close overwrites the header, as closing a directory store does.
func (s memoryStore) close(db *core.DB) {
	header, _ := db.EncodeClosingHeader()
	for i, value := range header {
		s[i] = byte(value)
	}
}

func (s memoryStore) open(db *core.DB, chunkBytes int) (core.RestoreResult, error) {
	for chunk := range slices.Chunk(s, chunkBytes) {
		if err := db.Restore(chunk); err != nil {
			return core.RestoreResult{}, err
		}
	}
	return db.FinishRestore(core.RestoreRequest{})
}

func openStored(t testing.TB, stored memoryStore) enginetest.DB {
	t.Helper()
	db := enginetest.Open(t)
	if _, err := stored.open(db.DB, 1<<20); err != nil {
		t.Fatal(err)
	}
	return db
}

// formatContents formats the items of every table.
func formatContents(db enginetest.DB) string {
	var out strings.Builder
	tables, _ := db.Tables()
	for _, table := range tables {
		fmt.Fprintln(&out, table.Name, table.Count, enginetest.FormatNotation(db.MustSend("Scan", fmt.Sprintf("{TableName: %q, ConsistentRead: true}", table.Name))))
	}
	return out.String()
}

// buildStoreHistory returns a store of several commits, and the database's contents by the store's length after each
// commit.
func buildStoreHistory(t testing.TB) (stored memoryStore, states map[int]string) {
	db, states := openStored(t, nil), map[int]string{}
	for _, commit := range []func(){
		func() { db.CreateTable("First pk sk:N lsi=Local,rank:N gsi=Global,team") },
		func() {
			db.MustSend("PutItem", `{TableName: "First", Item: {pk: "a", sk: 1, rank: 2, team: "t", l: [{SS: ["s"]}]}}`)
		},
		func() {
			db.CreateTable("Second pk")
			db.MustSend("BatchWriteItem", `{RequestItems: {First: [{DeleteRequest: {Key: {pk: "a", sk: 1}}}], Second: [{PutRequest: {Item: {pk: "b"}}}]}}`)
		},
		func() { db.MustSend("DeleteTable", `{TableName: "First"}`) },
	} {
		commit()
		stored.save(db.DB)
		states[len(stored)] = formatContents(db)
	}
	return stored, states
}

func putLargeItems(db enginetest.DB, from, to int) {
	for i := from; i < to; i++ {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Large", Item: {pk: %d, v: "x*300000"}}`, i))
	}
}

func TestMultiChunkCommitIsAtomic(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Large pk:N")
	// A commit that is smaller than the snapshot is appended.
	putLargeItems(db, 0, 9)
	stored.save(db.DB)
	contentsBefore := formatContents(db)
	putLargeItems(db, 9, 17)
	stored.save(db.DB)
	if actual := formatContents(openStored(t, stored[:len(stored)-1])); actual != contentsBefore {
		t.Errorf("a part of the commit was kept: %s", actual)
	}
	if actual := formatContents(openStored(t, stored)); actual != formatContents(db) {
		t.Errorf("the commit was not kept: %s", actual)
	}
}

func TestFailedSaveRollsBack(t *testing.T) {
	stored, states := buildStoreHistory(t)
	db := openStored(t, stored)
	db.CreateTable("Third pk")
	db.MustSend("PutItem", `{TableName: "Second", Item: {pk: "lost"}}`)
	if _, err := db.StartSave(core.SaveRequest{}); err != nil {
		t.Fatal(err)
	}
	db.FinishSave(core.SaveResult{Stored: false})
	if actual := formatContents(db); actual != states[len(stored)] || db.HasUnsavedChanges() {
		t.Errorf("after a failed save the database holds %s", actual)
	}
}

func TestRejectedSnapshotIsAppendedAndPostponed(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Large pk:N")
	putLargeItems(db, 0, 20)
	stored.save(db.DB)
	snapshotAttempts := 0
	for i := range 100 {
		db.MustSend("DeleteItem", fmt.Sprintf(`{TableName: "Large", Key: {pk: %d}}`, i))
		putLargeItems(db, 20+i, 21+i)
		if save, _ := db.StartSave(core.SaveRequest{}); save.Kind == core.SaveSnapshot {
			snapshotAttempts++
			db.NextChunk()
			if retry, _ := db.RetrySave(); retry.Kind != core.SaveLog {
				t.Fatalf("the retry of a snapshot has kind %q", retry.Kind)
			}
		}
		for chunk := db.NextChunk(); len(chunk) > 0; chunk = db.NextChunk() {
			stored = append(stored, chunk...)
		}
		db.FinishSave(core.SaveResult{Stored: true})
	}
	if snapshotAttempts < 2 || snapshotAttempts > 6 {
		t.Errorf("100 writes attempted %d snapshots", snapshotAttempts)
	}
	if actual := formatContents(openStored(t, stored)); actual != formatContents(db) {
		t.Errorf("reopened with %s", actual)
	}
}

func TestWriteToOneOfManyTablesIsAppended(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	for i := range 2500 {
		db.CreateTable(fmt.Sprintf("Table%d pk sk gsi=Global,team", i))
	}
	stored.save(db.DB)
	for _, writer := range []enginetest.DB{db, openStored(t, stored)} {
		writer.MustSend("PutItem", `{TableName: "Table7", Item: {pk: "a", sk: "b"}}`)
		if save, _ := writer.StartSave(core.SaveRequest{}); save.Kind != core.SaveLog || len(writer.NextChunk()) > 100 {
			t.Errorf("one put started a save of kind %q, expected a log commit of at most 100 bytes", save.Kind)
		}
	}
}

func TestWriteAfterAnImportIsAppended(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Large pk:N")
	stored.save(db.DB)
	putLargeItems(db, 0, 20)
	stored.save(db.DB)
	db.MustSend("PutItem", `{TableName: "Large", Item: {pk: 20}}`)
	if save, _ := db.StartSave(core.SaveRequest{}); save.Kind != core.SaveLog {
		t.Errorf("one put started a save of kind %q, expected a log commit", save.Kind)
	}
}

func TestStoreShrinksWithItsData(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Large pk:N")
	putLargeItems(db, 0, 20)
	stored.save(db.DB)
	reopened := openStored(t, stored)
	reopened.MustSend("DeleteTable", `{TableName: "Large"}`)
	stored.save(reopened.DB)
	if len(stored) > 100 {
		t.Errorf("an empty database takes %d bytes", len(stored))
	}
}

func TestStoreSizeIsBoundedByDataSize(t *testing.T) {
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Counter pk")
	for i := range 500 {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Counter", Item: {pk: "a", n: %d, v: "x*10000"}}`, i))
		stored.save(db.DB)
		if len(stored) > 300_000 {
			t.Fatalf("one item of 10 KB takes %d bytes after %d writes", len(stored), i)
		}
	}
}

func TestUndoHistoryRespectsUndoBytes(t *testing.T) {
	db := enginetest.Open(t)
	db.DB = new(core.Engine).Open(core.Options{UndoBytes: 700_000})
	db.CreateTable("Large pk:N")
	for i := range 5 {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Large", Item: {pk: 1, n: %d, v: "x*300000"}}`, i))
		if _, err := db.EndUndoStep(core.UndoStep{}); err != nil {
			t.Fatal(err)
		}
	}
	steps := 0
	for status, _ := db.Status(); status.CanUndo; status, _ = db.Undo() {
		steps++
	}
	if actual := formatContents(db); steps != 2 || !strings.Contains(actual, "n: 2") {
		t.Errorf("undid %d steps, to %s", steps, actual)
	}
}

func TestStoreKeepsDocumentsStreamsAndTokens(t *testing.T) {
	const increment = `{ClientRequestToken: "once", TransactItems: [{Update: {TableName: "Counter", Key: {pk: "a"},
		UpdateExpression: "ADD n :one", ExpressionAttributeValues: {:one: 1}}}]}`
	var stored memoryStore
	db := openStored(t, nil)
	db.CreateTable("Counter pk")
	stored.save(db.DB)
	db.MustSend("UpdateTable", `{TableName: "Counter", StreamSpecification: {StreamEnabled: true, StreamViewType: "NEW_IMAGE"}}`)
	db.MustSend("TransactWriteItems", increment)
	if _, err := db.SetDocument(core.Document{Name: "design", Text: "設計"}); err != nil {
		t.Fatal(err)
	}
	stored.save(db.DB)

	reopened := openStored(t, stored)
	reopened.MustSend("TransactWriteItems", increment)
	if text, _ := reopened.LookupDocument(core.DocumentName{Name: "design"}); text != "設計" || formatContents(reopened) != formatContents(db) {
		t.Errorf("reopened with the document %q and %s", text, formatContents(reopened))
	}
	if actual := formatStreamRecords(reopened); actual != formatStreamRecords(db) || strings.Count(actual, "INSERT") != 1 {
		t.Errorf("reopened with the stream %s", actual)
	}
}

// formatStreamRecords formats the records of the database's only stream.
func formatStreamRecords(db enginetest.DB) string {
	findMember := func(name string, reply []byte) string {
		return string(regexp.MustCompile(`"` + name + `":"[^"]*"`).Find(reply))
	}
	arn := findMember("StreamArn", db.MustSend("ListStreams", "{}"))
	shard := findMember("ShardId", db.MustSend("DescribeStream", "{"+arn+"}"))
	iterator := findMember("ShardIterator", db.MustSend("GetShardIterator", "{"+arn+", "+shard+`, ShardIteratorType: "TRIM_HORIZON"}`))
	_, records, _ := strings.Cut(enginetest.FormatNotation(db.MustSend("GetRecords", "{"+iterator+"}")), "Records:")
	return records
}
