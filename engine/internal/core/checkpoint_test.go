package core_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// mustGetStatus calls method, and returns its status.
func mustGetStatus(t *testing.T, method func() (core.Status, error)) core.Status {
	t.Helper()
	status, err := method()
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func TestRestoreWithoutACheckpointOrDuringABulkChangeFails(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Notes pk")
	injectFault(db.DB, `{error: "ShortPage"}`)
	if _, err := db.RestoreCheckpoint(); err == nil || !strings.HasPrefix(err.Error(), "CheckpointNotFoundException") || countFaults(db.DB) != 1 {
		t.Fatalf("a restore without a checkpoint gave %v, and left %d faults", err, countFaults(db.DB))
	}
	db.MustSend("DescribeTable", `{TableName: "Notes"}`)
	mustGetStatus(t, db.SaveCheckpoint)
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	_, saveErr := db.SaveCheckpoint()
	_, restoreErr := db.RestoreCheckpoint()
	if saveErr == nil || restoreErr == nil {
		t.Errorf("during a bulk change, a save gave %v and a restore gave %v", saveErr, restoreErr)
	}
	db.Rollback()
}

func TestRestoreRevertsEverythingButTheSettingsAndRealTime(t *testing.T) {
	db := enginetest.Open(t)
	db.Tick(1)
	db.MustConfigure("{throttle: true}")
	db.CreateTable("Notes pk provisioned=1/1")
	fillTable(db, "Notes", 2)
	saved := mustGetStatus(t, db.SaveCheckpoint)
	for round := range int64(3) {
		// The token is reused with another item, and the write overdraws the bucket.
		db.MustSend("TransactWriteItems", fmt.Sprintf(`{ClientRequestToken: "t", TransactItems: [{Put: {TableName: "Notes", Item: {pk: "t%d", pad: "x*300000"}}}]}`, round))
		assertFailsWith(t, db, "ProvisionedThroughputExceededException", "PutItem", `{TableName: "Notes", Item: {pk: "z"}}`)
		db.MustConfigure("{hold: true}")
		db.CreateTable("Other pk")
		fillTable(db, "Other", 1)
		createBackup(db, "Notes")
		db.MustSend("DeleteTable", `{TableName: "Notes"}`)
		injectFault(db.DB, `{error: "InternalServerError"}`)
		db.AdvanceClock(60_000)
		db.Tick(2 + round)

		actual := mustGetStatus(t, db.RestoreCheckpoint)
		expected := saved
		expected.Now += 1 + round
		expected.Hold = true
		expected.CanUndo = false
		expected.Revision = actual.Revision
		if fmt.Sprint(actual) != fmt.Sprint(expected) || actual.Revision == saved.Revision {
			t.Fatalf("the status is\n%+v, expected\n%+v with a new revision", actual, expected)
		}
	}
}

func TestAShardIteratorSkipsTheRecordsThatARestoreRemoved(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Notes pk")
	var response struct {
		TableDescription  struct{ LatestStreamArn string }
		StreamDescription struct{ Shards []struct{ ShardID string } }
		ShardIterator     string
		Records           []struct {
			DynamoDB struct{ Keys json.RawMessage }
		}
	}
	send := func(operation, format string, args ...any) {
		if err := json.Unmarshal(db.MustSend(operation, fmt.Sprintf(format, args...)), &response); err != nil {
			t.Fatal(err)
		}
	}
	send("UpdateTable", `{TableName: "Notes", StreamSpecification: {StreamEnabled: true, StreamViewType: "KEYS_ONLY"}}`)
	arn := response.TableDescription.LatestStreamArn
	send("DescribeStream", "{StreamArn: %q}", arn)
	mustGetStatus(t, db.SaveCheckpoint)
	send("PutItem", `{TableName: "Notes", Item: {pk: "removed"}}`)
	send("GetShardIterator", `{StreamArn: %q, ShardId: %q, ShardIteratorType: "LATEST"}`, arn, response.StreamDescription.Shards[0].ShardID)
	send("PutItem", `{TableName: "Notes", Item: {pk: "also removed"}}`)
	mustGetStatus(t, db.RestoreCheckpoint)
	send("PutItem", `{TableName: "Notes", Item: {pk: "new"}}`)
	send("GetRecords", "{ShardIterator: %q}", response.ShardIterator)
	if len(response.Records) != 1 || string(response.Records[0].DynamoDB.Keys) != `{"pk":{"S":"new"}}` {
		t.Errorf("the records are %s, expected only that of the new item", response.Records)
	}
}

func TestRestoreKeepsAndStoresTheCurrentDocuments(t *testing.T) {
	db := enginetest.Open(t)
	var stored memoryStore
	if _, err := stored.open(db.DB, 1); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"first", "second"} {
		mustGetStatus(t, db.SaveCheckpoint)
		mustGetStatus(t, func() (core.Status, error) { return db.SetDocument(core.Document{Name: "design", Text: text}) })
		mustGetStatus(t, db.RestoreCheckpoint)
		stored.save(db.DB)
		reopened := enginetest.Open(t)
		if _, err := stored.open(reopened.DB, 1000); err != nil {
			t.Fatal(err)
		}
		if actual, _ := reopened.LookupDocument(core.DocumentName{Name: "design"}); actual != text {
			t.Errorf("the document is %q, expected %q", actual, text)
		}
	}
}

// modelCheckpoint is what the model of TestRandomOperations restores.
type modelCheckpoint struct {
	modelState
	replica modelItems
	pending []pendingWrite
	now     int
}

// stepCheckpoint saves the checkpoint, or restores it if there is one.
func (h *harness) stepCheckpoint() {
	switch choice := h.IntN(6); {
	case choice == 0:
		mustGetStatus(h.t, h.db.SaveCheckpoint)
		h.checkpoint = &modelCheckpoint{h.captureState(), maps.Clone(h.replica), slices.Clone(h.pending), h.now}
	case choice == 1 && h.checkpoint != nil:
		mustGetStatus(h.t, h.db.RestoreCheckpoint)
		h.leader = maps.Clone(h.checkpoint.items)
		h.replica = maps.Clone(h.checkpoint.replica)
		h.pending = slices.Clone(h.checkpoint.pending)
		h.recovery = h.checkpoint.recovery
		h.now = h.checkpoint.now
		h.resetHistory()
	}
}
