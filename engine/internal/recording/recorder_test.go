package recording_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

// requestTemplates have the variables $pk, $sk, $n and $size, which get a random value at each occurrence.
var requestTemplates = []string{
	`PutItem {TableName: "Orders", Item: {pk: "$pk", sk: $sk, total: $n, phase: "$pk", note: "x*$size"}}`,
	`PutItem {TableName: "Orders", Item: {pk: "$pk", sk: $sk}, ConditionExpression: "attribute_not_exists(pk)"}`,
	`PutItem {TableName: "Users", Item: {pk: "$pk", embedding: [1, $n]}}`,
	`PutItem {TableName: "Slow", Item: {pk: "$pk", other: "$pk", note: "x*$size"}}`,
	`UpdateItem {TableName: "Orders", Key: {pk: "$pk", sk: $sk}, AttributeUpdates: {total: {Action: "ADD", Value: {N: "$n"}}}}`,
	`DeleteItem {TableName: "Orders", Key: {pk: "$pk", sk: $sk}}`,
	`GetItem {TableName: "Orders", Key: {pk: "$pk", sk: $sk}}`,
	`GetItem {TableName: "Slow", Key: {pk: "$pk"}, ConsistentRead: true}`,
	`GetItem {TableName: "Missing", Key: {pk: "$pk"}}`,
	`Query {TableName: "Orders", KeyConditionExpression: "pk = :pk", FilterExpression: "size(note) > :n", ExpressionAttributeValues: {:pk: "$pk", :n: $size}, Limit: $n}`,
	`Query {TableName: "Orders", IndexName: "ByTotal", Select: "ALL_ATTRIBUTES", KeyConditionExpression: "pk = :pk", ExpressionAttributeValues: {:pk: "$pk"}}`,
	`Query {TableName: "Orders", IndexName: "ByState", Select: "COUNT", KeyConditionExpression: "phase = :pk", ExpressionAttributeValues: {:pk: "$pk"}}`,
	`Scan {TableName: "Orders", Limit: $n}`,
	`Scan {TableName: "Slow"}`,
	`BatchGetItem {RequestItems: {Orders: {Keys: [{pk: "$pk", sk: $sk}, {pk: "$pk", sk: $sk}]}, Slow: {Keys: [{pk: "$pk"}]}}}`,
	`BatchWriteItem {RequestItems: {Orders: [{DeleteRequest: {Key: {pk: "$pk", sk: $sk}}}], Slow: [{PutRequest: {Item: {pk: "$pk", note: "x*$size"}}}]}}`,
	`TransactGetItems {TransactItems: [{Get: {TableName: "Orders", Key: {pk: "$pk", sk: $sk}}}, {Get: {TableName: "Slow", Key: {pk: "$pk"}}}]}`,
	`TransactWriteItems {ClientRequestToken: "$pk$sk$n", TransactItems: [{Put: {TableName: "Orders", Item: {pk: "$pk", sk: 1}}},
		{ConditionCheck: {TableName: "Users", Key: {pk: "$pk"}, ConditionExpression: "attribute_exists(pk)"}}]}`,
	`ExecuteStatement {Statement: "SELECT * FROM Orders WHERE pk IN ['$pk', 'z'] AND sk = $sk AND total > $n"}`,
	`ExecuteStatement {Statement: "SELECT note FROM Orders.ByTotal WHERE total > $n"}`,
	`ExecuteStatement {Statement: "UPDATE Orders SET total = $n WHERE pk = '$pk' AND sk = $sk RETURNING ALL NEW *"}`,
	`BatchExecuteStatement {Statements: [{Statement: "SELECT * FROM Users WHERE pk = '$pk'"}, {Statement: "SELECT * FROM Slow WHERE pk = '$pk'"}]}`,
	`ExecuteTransaction {TransactStatements: [{Statement: "INSERT INTO Orders VALUE {'pk': '$pk', 'sk': $sk}"}, {Statement: "DELETE FROM Users WHERE pk = '$pk'"}]}`,
	`SearchVectors {TableName: "Users", IndexName: "Near", SearchVector: [{N: "1"}, {N: "$n"}], TopK: 2}`,
	`UpdateTable {TableName: "Orders", AttributeDefinitions: [{AttributeName: "total", AttributeType: "N"}], GlobalSecondaryIndexUpdates: [
		{Create: {IndexName: "Added$n", KeySchema: [{AttributeName: "total", KeyType: "HASH"}], Projection: {ProjectionType: "KEYS_ONLY"}}}]}`,
	`ListStreams {TableName: "Orders"}`,
}

var faultErrors = []string{"Throttling", "InternalServerError", "TransactionConflictException", "UnprocessedItems", "UnprocessedKeys", "ShortPage", "ErrorAfterWrite"}

func generateRequest(random *rand.Rand) (operation string, body []byte) {
	notation := requestTemplates[random.IntN(len(requestTemplates))]
	for _, variable := range []struct {
		name  string
		limit int
	}{{"$pk", 4}, {"$sk", 8}, {"$n", 9}, {"$size", 9000}} {
		for strings.Contains(notation, variable.name) {
			notation = strings.Replace(notation, variable.name, fmt.Sprint(1+random.IntN(variable.limit)), 1)
		}
	}
	operation, notation, _ = strings.Cut(notation, " {")
	return operation, enginetest.ExpandNotation(`{ReturnConsumedCapacity: "TOTAL", ` + notation)
}

// sumConsumedCapacity returns the total of the CapacityUnits in a response.
func sumConsumedCapacity(response []byte) (units float64) {
	var single struct {
		ConsumedCapacity struct{ CapacityUnits float64 }
	}
	if json.Unmarshal(response, &single) == nil {
		return single.ConsumedCapacity.CapacityUnits
	}
	var list struct {
		ConsumedCapacity []struct{ CapacityUnits float64 }
	}
	_ = json.Unmarshal(response, &list)
	for _, table := range list.ConsumedCapacity {
		units += table.CapacityUnits
	}
	return units
}

// convertTrace returns the totals of the one request that response traces.
func convertTrace(t *testing.T, response core.Response) (totals recording.Totals) {
	var requestTrace struct {
		recording.Totals
		Returned []any
	}
	if err := json.Unmarshal(response.Trace, &requestTrace); err != nil {
		t.Fatal(err)
	}
	totals = requestTrace.Totals
	totals.RequestCount = 1
	totals.ItemsReturned = len(requestTrace.Returned)
	if response.Status != 200 {
		totals.ErrorCount = 1
	}
	return totals
}

// Two databases receive the same requests: one is traced, and the other recorded.
func TestFiguresEqualTraceAndConsumedCapacity(t *testing.T) {
	const requestCount = 400
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		traced, recorded := openDB(t), openDB(t)
		for _, db := range []testDB{traced, recorded} {
			db.CreateTable("Slow pk provisioned=1/1")
			db.MustConfigure(`{throttle: true}`)
			// This write leaves little of the table's burst capacity.
			db.MustSend("PutItem", `{TableName: "Slow", Item: {pk: "1", note: "x*250000"}}`)
		}
		var expectedUnits float64
		outer, _ := recorded.StartRecording()
		for range requestCount {
			if random.IntN(20) == 0 {
				spec, _ := fault.ParseSpec(fmt.Appendf(nil, `{"error": %q}`, faultErrors[random.IntN(len(faultErrors))]))
				for _, db := range []testDB{traced, recorded} {
					if _, err := db.InjectFault(spec); err != nil {
						t.Fatal(err)
					}
				}
			}
			operation, body := generateRequest(random)
			expected := convertTrace(t, traced.Call(operation, body, true))
			expectedUnits += expected.ReadUnits + expected.WriteUnits
			var response core.Response
			report := recorded.record(func() { response = recorded.Call(operation, body, false) })
			if report.Totals != expected {
				t.Fatalf("seed %d: %s %s recorded %+v, but traced %+v", seed, operation, body, report.Totals, expected)
			}
			// An error and a control plane response have no ConsumedCapacity.
			if consumed := sumConsumedCapacity(response.Body); response.Status == 200 && operation != "UpdateTable" && consumed != report.ReadUnits+report.WriteUnits {
				t.Fatalf("seed %d: %s %s recorded %+v, but consumed %g", seed, operation, body, report.Totals, consumed)
			}
		}
		report, _ := recorded.StopRecording(core.ReportRequest{ID: outer.ID})
		if report.RequestCount != requestCount || report.ReadUnits+report.WriteUnits != expectedUnits || len(report.Groups) != len(requestTemplates) {
			t.Errorf("seed %d: got %+v in %d groups, expected %g units in %d", seed, report.Totals, len(report.Groups), expectedUnits, len(requestTemplates))
		}
		if text := string(report.EncodeJSON()); !strings.Contains(text, "ProvisionedThroughputExceededException") || !strings.Contains(text, "TransactionCanceledException") {
			t.Errorf("seed %d: no request was throttled, or no transaction was cancelled", seed)
		}
	}
}

func TestKnownShapeAllocatesNothing(t *testing.T) {
	db := openDB(t)
	db.putOrders("a", 3, 1)
	var recorder recording.Recorder
	request := enginetest.ExpandNotation(`{TableName: "Orders", KeyConditionExpression: "pk = :pk", ExpressionAttributeValues: {:pk: "a"}}`)
	unrecorded := testing.AllocsPerRun(100, func() { db.Call("Query", request, false) })
	if recorded := testing.AllocsPerRun(100, func() { db.CallWithOptions("Query", request, core.CallOptions{Recorder: &recorder}) }); recorded != unrecorded {
		t.Errorf("a recorded request allocates %g times, and an unrecorded one %g", recorded, unrecorded)
	}
}

func TestShapesBeyondLimitAreCountedTogether(t *testing.T) {
	db := openDB(t)
	report := db.record(func() {
		for i := range recording.MaxShapes + 10 {
			db.Call("GetItem", fmt.Appendf(nil, `{"TableName": "Missing%d"}`, i), false)
		}
		db.send(`ExecuteStatement {Statement: "SELECT * FROM Users"}`)
	})
	other := report.Groups[0]
	if report.RequestCount != recording.MaxShapes+11 || other.Operation != "(other)" || other.RequestCount != 11 {
		t.Errorf("got %d requests and the first group %+v", report.RequestCount, other)
	}
	if verdict, _ := report.CheckScans(); verdict.Pass || len(report.Findings) != 1 {
		t.Errorf("the Scan was missed: %+v, %+v", verdict, report.Findings)
	}
}

func TestRecordingOutlivesRestoreAndIgnoresCopiesAndImports(t *testing.T) {
	db := openDB(t)
	report := db.record(func() {
		_, _ = db.SaveCheckpoint()
		db.send(putUser, 1, "")
		_, _ = db.RestoreCheckpoint()
		db.Copy().Call("ListTables", []byte("{}"), false)
		_ = db.Begin()
		db.send(putUser, 2, "")
		db.Commit()
	})
	if report.RequestCount != 1 || report.WriteUnits != 1 {
		t.Errorf("got %+v, expected one write", report.Totals)
	}
}

func TestAbandonedRecordingIsDiscarded(t *testing.T) {
	db := openDB(t)
	for range 257 {
		_, _ = db.StartRecording()
	}
	_, firstErr := db.GetReport(core.ReportRequest{ID: 1})
	if _, secondErr := db.GetReport(core.ReportRequest{ID: 2}); firstErr == nil || secondErr != nil {
		t.Errorf("got the errors %v and %v, expected only the first recording to be gone", firstErr, secondErr)
	}
}
