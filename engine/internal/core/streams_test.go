package core_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const (
	minuteMs = 60_000
	dayMs    = 24 * 60 * minuteMs
	// trimmedError is what readSequenceNumbers returns for an iterator whose next record is gone.
	trimmedError = "TrimmedDataAccessException: The data you are trying to access has been trimmed."
)

// testStream is the stream of a table.
type testStream struct {
	db                  enginetest.DB
	table, arn, shardID string
}

func decodeResponse[Response any](body []byte) (response Response) {
	if err := json.Unmarshal(body, &response); err != nil {
		panic(err)
	}
	return response
}

// createStream creates the table with a stream of new images.
func createStream(db enginetest.DB, table string) testStream {
	db.CreateTable(table + " pk")
	body := db.MustSend("UpdateTable", fmt.Sprintf(`{TableName: %q, StreamSpecification: {StreamEnabled: true, StreamViewType: "NEW_IMAGE"}}`, table))
	arn := decodeResponse[struct {
		TableDescription struct{ LatestStreamArn string }
	}](body).TableDescription.LatestStreamArn
	body = db.MustSend("DescribeStream", fmt.Sprintf("{StreamArn: %q}", arn))
	shards := decodeResponse[struct {
		StreamDescription struct{ Shards []struct{ ShardID string } }
	}](body).StreamDescription.Shards
	return testStream{db, table, arn, shards[0].ShardID}
}

// writeRecords overwrites one item count times. Each stream record takes about 1,300 bytes.
func (s testStream) writeRecords(count int) {
	for i := range count {
		s.db.MustSend("PutItem", fmt.Sprintf(`{TableName: %q, Item: {pk: "a", n: %d, v: "x*1000"}}`, s.table, i))
	}
}

// requestIterator sends GetShardIterator with position, the members that select the first record.
func (s testStream) requestIterator(position string) core.Response {
	request := fmt.Sprintf("{StreamArn: %q, ShardId: %q, %s}", s.arn, s.shardID, position)
	return s.db.Call("GetShardIterator", enginetest.ExpandNotation(request), false)
}

func (s testStream) getOldestIterator() string {
	return decodeResponse[struct{ ShardIterator string }](s.requestIterator(`ShardIteratorType: "TRIM_HORIZON"`).Body).ShardIterator
}

// readSequenceNumbers returns the sequence numbers of the page at iterator, or the text of the error.
func (s testStream) readSequenceNumbers(iterator string) (sequenceNumbers []string, errorText string) {
	response := s.db.Call("GetRecords", fmt.Appendf(nil, `{"ShardIterator": %q}`, iterator), false)
	if response.Status != 200 {
		return nil, strings.TrimSpace(enginetest.FormatResponse(response))
	}
	for _, record := range decodeResponse[struct {
		Records []struct {
			Dynamodb struct{ SequenceNumber string }
		}
	}](response.Body).Records {
		sequenceNumbers = append(sequenceNumbers, record.Dynamodb.SequenceNumber)
	}
	return sequenceNumbers, ""
}

func (s testStream) countRecords() int {
	sequenceNumbers, errorText := s.readSequenceNumbers(s.getOldestIterator())
	if errorText != "" {
		panic(errorText)
	}
	return len(sequenceNumbers)
}

// openWithStreamLimit returns a database that retains about 150 records of writeRecords.
func openWithStreamLimit(t *testing.T, stored memoryStore) enginetest.DB {
	db := openStored(t, stored)
	db.MustConfigure("{limits: {storedBytes: 800000}}")
	return db
}

func TestOldestRecordsAreTrimmedAcrossStreams(t *testing.T) {
	db := openWithStreamLimit(t, nil)
	deleted, idle, busy := createStream(db, "Deleted"), createStream(db, "Idle"), createStream(db, "Busy")
	deleted.writeRecords(300)
	capacity := deleted.countRecords()
	db.MustSend("DeleteTable", `{TableName: "Deleted"}`)
	idle.writeRecords(10)
	busy.writeRecords(100)
	if remaining := deleted.countRecords(); busy.countRecords() != 100 || idle.countRecords() != 10 || remaining < capacity-115 || remaining > capacity-105 {
		t.Errorf("of %d records, the streams retain %d, %d and %d", capacity, remaining, idle.countRecords(), busy.countRecords())
	}
	busy.writeRecords(100)
	if deleted.countRecords() != 0 || idle.countRecords() != 0 {
		t.Errorf("the older streams retain %d and %d records", deleted.countRecords(), idle.countRecords())
	}
}

func TestDocumentsDoNotEvictStreamRecords(t *testing.T) {
	db := openWithStreamLimit(t, nil)
	if _, err := db.SetDocument(core.Document{Name: "design", Text: strings.Repeat("x", 300_000)}); err != nil {
		t.Fatal(err)
	}
	stream := createStream(db, "Feed")
	stream.writeRecords(100)
	if count := stream.countRecords(); count != 100 {
		t.Errorf("the stream retains %d of 100 records", count)
	}
}

func TestIteratorFailsOnceItsNextRecordIsTrimmed(t *testing.T) {
	var stored memoryStore
	db := openWithStreamLimit(t, nil)
	quiet, busy := createStream(db, "Quiet"), createStream(db, "Busy")
	quiet.writeRecords(2)
	iterator := quiet.getOldestIterator()
	sequenceNumbers, _ := quiet.readSequenceNumbers(iterator)
	busy.writeRecords(200)
	stored.save(db.DB)
	quiet.db = openWithStreamLimit(t, stored)

	if _, errorText := quiet.readSequenceNumbers(iterator); errorText != trimmedError {
		t.Errorf("GetRecords returned %q", errorText)
	}
	for _, test := range []struct {
		iteratorType   string
		recordIndex    int
		expectedStatus int
	}{{"AT", 0, 400}, {"AFTER", 0, 400}, {"AT", 1, 400}, {"AFTER", 1, 200}} {
		position := fmt.Sprintf(`ShardIteratorType: "%s_SEQUENCE_NUMBER", SequenceNumber: %q`, test.iteratorType, sequenceNumbers[test.recordIndex])
		if response := quiet.requestIterator(position); response.Status != test.expectedStatus {
			t.Errorf("%s returned %s", position, response.Body)
		}
	}
}

func TestIteratorFailsOnceItsNextRecordExpires(t *testing.T) {
	db := enginetest.Open(t)
	stream := createStream(db, "Feed")
	stream.writeRecords(3)
	db.AdvanceClock(dayMs - minuteMs)
	stream.writeRecords(1)
	iterator := stream.getOldestIterator()
	db.AdvanceClock(2 * minuteMs)
	if _, errorText := stream.readSequenceNumbers(iterator); errorText != trimmedError || stream.countRecords() != 1 {
		t.Errorf("GetRecords returned %q, and %d records remain", errorText, stream.countRecords())
	}
}

func TestDeletedTablesStreamIsFreedAfterRetentionPeriod(t *testing.T) {
	db := openWithStreamLimit(t, nil)
	createStream(db, "Deleted").writeRecords(200)
	db.MustSend("DeleteTable", `{TableName: "Deleted"}`)
	db.CreateTable("Large pk:N")
	db.AdvanceClock(dayMs + minuteMs)
	for i := range 2 {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Large", Item: {pk: %d, v: "x*390000"}}`, i))
	}
	db.MustSend("DeleteTable", `{TableName: "Large"}`)
	if status, _ := db.Status(); status.StoredBytes != 0 {
		t.Errorf("%d bytes remain", status.StoredBytes)
	}
}
