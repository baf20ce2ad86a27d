package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const storedNote = `{"Item":{"id":{"S":"a"},"text":{"S":"hello"}}}`

func expectEqual[T comparable](t *testing.T, name string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: got %v, expected %v", name, actual, expected)
	}
}

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func expectException(t *testing.T, err error, name string) *engine.Error {
	t.Helper()
	exception, ok := errors.AsType[*engine.Error](err)
	if !ok || exception.Name != name {
		t.Fatalf("got the error %#v, expected a %s", err, name)
	}
	return exception
}

func TestResultsBelongToTheCaller(t *testing.T) {
	db := openNotes(engine.Options{})
	request := []byte(putNote)
	_, trace, err := db.CallWithTrace("PutItem", request)
	expectNoError(t, err)
	clear(request)
	response, err := db.Call("GetItem", []byte(getNote))
	expectNoError(t, err)
	_, err = db.Call("GetItem", []byte(`{"TableName":"Missing","Key":{"id":{"S":"a"}}}`))

	for _, other := range []*engine.DB{db, db.Copy()} {
		_, _, err := other.CallWithTrace("DescribeTable", []byte(`{"TableName":"Notes"}`))
		expectNoError(t, err)
	}

	expectEqual(t, "response", string(response), storedNote)
	expectEqual(t, "key in the trace", trace.Writes[0].Effects[0].After.PartitionKey[0], "a")
	expectEqual(t, "error body", string(expectException(t, err, "ResourceNotFoundException").Body),
		`{"__type":"com.amazonaws.dynamodb.v20120810#ResourceNotFoundException","message":"Requested resource not found"}`)
}

func TestFailedRequestHasAnErrorAndATrace(t *testing.T) {
	db := openNotes(engine.Options{})
	response, trace, err := db.CallWithTrace("TransactWriteItems", enginetest.ExpandNotation(
		`{TransactItems: [{ConditionCheck: {TableName: "Notes", Key: {id: "a"}, ConditionExpression: "attribute_exists(id)"}}]}`))
	exception := expectException(t, err, "TransactionCanceledException")
	if response != nil || !strings.HasPrefix(exception.Message, "Transaction cancelled") || !bytes.Contains(exception.Body, []byte("CancellationReasons")) {
		t.Errorf("got the response %s and the error %+v", response, exception)
	}
	expectEqual(t, "operation", trace.Operation, "TransactWriteItems")

	_, err = db.Call("GetItem", nil)
	expectEqual(t, "error without a message", err.Error(), "SerializationException")
}

// sendMixedRequests uses each index, the stream, the expiry schedule and the lag queue of the table Events.
func sendMixedRequests(t *testing.T, db *engine.DB, workerID, iteration int) {
	t.Helper()
	for _, request := range [][2]string{
		{"UpdateItem", `{"TableName":"Events","Key":{"pk":{"S":"counter"},"sk":{"N":"0"}},"UpdateExpression":"ADD n :one","ExpressionAttributeValues":{":one":{"N":"1"}}}`},
		{"PutItem", fmt.Sprintf(`{"TableName":"Events","Item":{"pk":{"S":"%d"},"sk":{"N":"%d"},"g":{"S":"x"},"ttl":{"N":"4000000000"}}}`, workerID, iteration)},
		{"ExecuteStatement", `{"Statement":"SELECT pk FROM Events.ByG WHERE g = 'x'","Limit":5}`},
		{"Scan", `{"TableName":"Events","Limit":5,"FilterExpression":"begins_with(g, :x)","ExpressionAttributeValues":{":x":{"S":"x"}}}`},
		{"DescribeTable", `{"TableName":"Events"}`},
	} {
		_, _, err := db.CallWithTrace(request[0], []byte(request[1]))
		expectNoError(t, err)
	}
	expectNoError(t, db.Advance(time.Millisecond))
	expectNoError(t, db.SaveCheckpoint())
	expectNoError(t, db.WriteSnapshot(io.Discard))
}

func openEvents() *engine.DB {
	db := openNotes(engine.Options{Settings: engine.Settings{Lag: 5 * time.Millisecond}})
	mustCall(db, "CreateTable", `{"TableName":"Events","BillingMode":"PAY_PER_REQUEST",
		"KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}],
		"AttributeDefinitions":[{"AttributeName":"pk","AttributeType":"S"},{"AttributeName":"sk","AttributeType":"N"},{"AttributeName":"g","AttributeType":"S"}],
		"GlobalSecondaryIndexes":[{"IndexName":"ByG","KeySchema":[{"AttributeName":"g","KeyType":"HASH"}],"Projection":{"ProjectionType":"ALL"}}],
		"StreamSpecification":{"StreamEnabled":true,"StreamViewType":"NEW_IMAGE"}}`)
	mustCall(db, "UpdateTimeToLive", `{"TableName":"Events","TimeToLiveSpecification":{"AttributeName":"ttl","Enabled":true}}`)
	return db
}

// Under the race detector, the separate databases also show that the engine has no mutable package-level state.
func TestConcurrentUse(t *testing.T) {
	const workerCount, iterationCount = 4, 15
	shared, template := openEvents(), openEvents()
	for name, test := range map[string]struct {
		open          func() *engine.DB
		expectedCount int
	}{
		"one database":       {func() *engine.DB { return shared }, workerCount * iterationCount},
		"copies":             {template.Copy, iterationCount},
		"separate databases": {openEvents, iterationCount},
	} {
		var workers sync.WaitGroup
		databases := make([]*engine.DB, workerCount)
		for workerID := range databases {
			workers.Go(func() {
				databases[workerID] = test.open()
				for iteration := range iterationCount {
					sendMixedRequests(t, databases[workerID], workerID, iteration)
				}
			})
		}
		workers.Wait()
		for _, db := range databases {
			counter := mustCall(db, "GetItem", `{"TableName":"Events","Key":{"pk":{"S":"counter"},"sk":{"N":"0"}},"ConsistentRead":true,"ProjectionExpression":"n"}`)
			expectEqual(t, name, counter, fmt.Sprintf(`{"Item":{"n":{"N":"%d"}}}`, test.expectedCount))
		}
	}
}

func TestClocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wallStart, customStart := time.Now().UTC(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
		db := openNotes(engine.Options{Settings: engine.Settings{Lag: time.Minute}})
		shifted := openNotes(engine.Options{StartTime: customStart})
		manual := openNotes(engine.Options{StartTime: customStart, ManualClock: true})
		mustCall(db, "PutItem", putNote)
		expectEqual(t, "read within the lag", mustCall(db, "GetItem", getNote), "{}")

		time.Sleep(time.Minute)
		expectNoError(t, manual.Configure(engine.Settings{Throttle: true}))
		expectNoError(t, manual.Advance(200*24*time.Hour+time.Millisecond))
		time.Sleep(time.Minute)

		expectEqual(t, "read after the lag", mustCall(db, "GetItem", getNote), storedNote)
		expectEqual(t, "default clock", db.Now(), wallStart.Add(2*time.Minute))
		expectEqual(t, "clock with a start time", shifted.Copy().Now(), customStart.Add(2*time.Minute))
		expectEqual(t, "manual clock", manual.Now(), customStart.Add(200*24*time.Hour+time.Millisecond))
	})
}

func TestClockRunsWhileTheSnapshotIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			time.Sleep(time.Minute)
			writer.CloseWithError(openNotes(engine.Options{}).WriteSnapshot(writer))
		}()
		db, err := engine.Open(engine.Options{Snapshot: reader})
		expectNoError(t, err)
		expectEqual(t, "clock", db.Now(), time.Now().UTC())
	})
}

func TestTTLDelay(t *testing.T) {
	for setting, expectedDelay := range map[time.Duration]time.Duration{0: 48 * time.Hour, time.Hour: time.Hour, -1: 0} {
		db := openNotes(engine.Options{StartTime: time.Unix(1000, 0), ManualClock: true, Settings: engine.Settings{TTLDelay: setting}})
		mustCall(db, "UpdateTimeToLive", `{"TableName":"Notes","TimeToLiveSpecification":{"AttributeName":"ttl","Enabled":true}}`)
		mustCall(db, "PutItem", `{"TableName":"Notes","Item":{"id":{"S":"a"},"ttl":{"N":"1000"}}}`)
		expectNoError(t, db.Advance(expectedDelay))
		expectEqual(t, "item is readable", mustCall(db, "GetItem", getNote) != "{}", true)
		expectNoError(t, db.Advance(time.Second))
		expectEqual(t, "item after the delay", mustCall(db, "GetItem", getNote), "{}")
	}
}

func TestInvalidArgumentsChangeNothing(t *testing.T) {
	db := openNotes(engine.Options{})
	_ = expectException(t, db.Configure(engine.Settings{Lag: time.Hour, PartitionBytes: -1}), "ValidationException")
	_ = expectException(t, db.Advance(-time.Second), "ValidationException")
	_ = expectException(t, db.InjectFault(engine.Fault{Kind: engine.FaultShortPage, Operation: "PutItem"}), "ValidationException")
	_ = expectException(t, db.RestoreCheckpoint(), "CheckpointNotFoundException")
	mustCall(db, "PutItem", putNote)
	expectEqual(t, "item", mustCall(db, "GetItem", getNote), storedNote)

	_, err := engine.Open(engine.Options{StartTime: time.Unix(-1, 0)})
	expectEqual(t, "StartTime before 1970 is rejected", err != nil, true)
}

func TestFaultLastsUntilCleared(t *testing.T) {
	db := openNotes(engine.Options{})
	expectNoError(t, db.InjectFault(engine.Fault{Kind: engine.FaultInternalServerError, Table: "Notes", Count: engine.UntilCleared}))
	for range 3 {
		_, trace, err := db.CallWithTrace("GetItem", []byte(getNote))
		_ = expectException(t, err, "InternalServerError")
		expectEqual(t, "fault in the trace", *trace.Fault, engine.FaultEffect{Kind: engine.FaultInternalServerError, Table: "Notes"})
	}
	expectNoError(t, db.ClearFaults())
	expectEqual(t, "item", mustCall(db, "GetItem", getNote), "{}")
}

func TestRecordingsNestAndSurviveARestore(t *testing.T) {
	db := openNotes(engine.Options{})
	expectNoError(t, db.SaveCheckpoint())
	var inner *engine.Report
	outer, err := db.RecordRequests(func() {
		mustCall(db, "PutItem", putNote)
		expectNoError(t, db.RestoreCheckpoint())
		inner, _ = db.RecordRequests(func() { mustCall(db, "GetItem", getNote) })
		mustCall(db.Copy(), "PutItem", putNote)
	})
	expectNoError(t, err)

	expectEqual(t, "inner totals", inner.Totals, engine.Totals{RequestCount: 1, ReadUnits: 0.5})
	expectEqual(t, "outer totals", outer.Totals, engine.Totals{RequestCount: 2, ReadUnits: 0.5, WriteUnits: 1})
	expectEqual(t, "JSON has a version", bytes.Contains(outer.JSON(), []byte(`"reportVersion"`)), true)
	expectEqual(t, "Markdown has a group", bytes.Contains(outer.Markdown(), []byte("| PutItem")), true)
}

// deletingWriter deletes the table Notes of db when it is first written to.
type deletingWriter struct {
	bytes.Buffer
	db *engine.DB
}

func (w *deletingWriter) Write(chunk []byte) (int, error) {
	if w.Len() == 0 {
		mustCall(w.db, "DeleteTable", `{"TableName":"Notes"}`)
	}
	return w.Buffer.Write(chunk)
}

func TestSnapshotIsOfOneMomentAndBecomesTheCheckpoint(t *testing.T) {
	db := openNotes(engine.Options{})
	// Five items of 300 KB need more than one chunk.
	for i := range 5 {
		mustCall(db, "PutItem", fmt.Sprintf(`{"TableName":"Notes","Item":{"id":{"S":"%d"},"text":{"S":"%s"}}}`, i, strings.Repeat("x", 300_000)))
	}
	snapshot := &deletingWriter{db: db}
	expectNoError(t, db.WriteSnapshot(snapshot))

	reopened, err := engine.Open(engine.Options{Snapshot: iotest.HalfReader(snapshot)})
	expectNoError(t, err)
	mustCall(reopened, "DeleteTable", `{"TableName":"Notes"}`)
	expectNoError(t, reopened.RestoreCheckpoint())
	expectEqual(t, "has five items", strings.Contains(mustCall(reopened, "DescribeTable", `{"TableName":"Notes"}`), `"ItemCount":5`), true)
}

func TestSnapshotErrors(t *testing.T) {
	var snapshot bytes.Buffer
	db := openNotes(engine.Options{})
	expectNoError(t, db.WriteSnapshot(&snapshot))
	for _, damaged := range []string{"", "id,text\na,hello\n", snapshot.String()[:snapshot.Len()-1]} {
		_, err := engine.Open(engine.Options{Snapshot: strings.NewReader(damaged)})
		_ = expectException(t, err, "DamagedStoreError")
	}

	_, err := engine.Open(engine.Options{Snapshot: io.MultiReader(&snapshot, iotest.ErrReader(os.ErrPermission))})
	expectEqual(t, "the reader's error is wrapped", errors.Is(err, os.ErrPermission), true)
	_, closedWriter := io.Pipe()
	expectNoError(t, closedWriter.Close())
	expectEqual(t, "the writer's error", db.WriteSnapshot(closedWriter), io.ErrClosedPipe)
}

func TestEveryStoredSampleOpens(t *testing.T) {
	paths, _ := filepath.Glob("internal/core/testdata/store-v*.bin")
	expectEqual(t, "samples exist", len(paths) > 0, true)
	for _, path := range paths {
		stored, err := os.ReadFile(path)
		expectNoError(t, err)
		db, err := engine.Open(engine.Options{Snapshot: bytes.NewReader(stored)})
		if err != nil || mustCall(db, "ListTables", "{}") == `{"TableNames":[]}` {
			t.Errorf("%s has no tables, or failed with %v", path, err)
		}
	}
}
