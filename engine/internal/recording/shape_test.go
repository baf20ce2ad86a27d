package recording_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

// testDB has the table Orders, with an LSI and a GSI, and the table Users.
type testDB struct{ enginetest.DB }

func openDB(t enginetest.T) testDB {
	db := testDB{enginetest.Open(t)}
	db.CreateTable("Orders pk sk:N lsi=ByTotal,total:N,KEYS_ONLY gsi=ByState,phase,sk:N")
	db.CreateTable("Users pk vector=Near,embedding,2,COSINE")
	return db
}

// send executes a request in the form "Operation notation", which may fail.
func (db testDB) send(format string, args ...any) {
	operation, notation, _ := strings.Cut(fmt.Sprintf(format, args...), " ")
	db.Call(operation, enginetest.ExpandNotation(notation), false)
}

// putOrders writes count items with the given partition key, the sort keys from 0, and a note of noteBytes.
func (db testDB) putOrders(pk string, count, noteBytes int) {
	for i := range count {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Orders", Item: {pk: %q, sk: %d, total: %[2]d, note: "x*%d"}}`, pk, i, noteBytes))
	}
}

func (db testDB) record(work func()) recording.Report {
	started, _ := db.StartRecording()
	work()
	report, _ := db.StopRecording(core.ReportRequest{ID: started.ID})
	return report
}

func TestRequestsShareShape(t *testing.T) {
	for expected, requests := range map[string][]string{
		"GetItem|Users||": {
			`GetItem {TableName: "Users", Key: {pk: "a"}}`,
			`GetItem {TableName: "arn:aws:dynamodb:us-east-1:000000000000:table/Users", Key: {pk: "b"}, ConsistentRead: true}`,
			`GetItem {TableName: "Users", Key: {wrong: "b"}}`,
			`GetItem {TableName: "Users"}`,
		},
		"GetItem|Users||PROJECT a, b": {
			`GetItem {TableName: "Users", Key: {pk: "a"}, ProjectionExpression: "b,#x", ExpressionAttributeNames: {#x: "a"}}`,
			`GetItem {TableName: "Users", Key: {pk: "a"}, AttributesToGet: ["a", "b"]}`,
		},
		"Query|Orders|ByState|KEY phase = ? AND sk > ? FILTER total IN (?)": {
			`Query {TableName: "Orders", IndexName: "ByState", KeyConditionExpression: "phase = :a AND sk > :b", FilterExpression: "#t IN (:b)",
				ExpressionAttributeNames: {#t: "total"}, ExpressionAttributeValues: {:a: "new", :b: 1}}`,
			`Query {TableName: "Orders", IndexName: "ByState", KeyConditionExpression: "(#s1>:v1) and (#s0=:v0)", FilterExpression: "#s2 in (:v1, :v2)", Limit: 3,
				ExpressionAttributeNames: {#s0: "phase", #s1: "sk", #s2: "total"}, ExpressionAttributeValues: {:v0: "old", :v1: 2, :v2: 3}}`,
			`Query {TableName: "Orders", IndexName: "ByState", QueryFilter: {total: {ComparisonOperator: "IN", AttributeValueList: [{N: "1"}, {N: "2"}]}}, KeyConditions: {
				sk: {ComparisonOperator: "GT", AttributeValueList: [{N: "1"}]}, phase: {ComparisonOperator: "EQ", AttributeValueList: [{S: "new"}]}}}`,
		},
		"Scan|Users||FILTER (a = ? OR b = ?) AND NOT (c < ? AND d < ?)": {
			`Scan {TableName: "Users", FilterExpression: "(b = :v OR a = :v OR a = :w) AND NOT (d < :v AND c < :v)", ExpressionAttributeValues: {:v: 1, :w: 2}}`,
		},
		"Scan|Users||FILTER a = ? AND b = ?": {
			`Scan {TableName: "Users", FilterExpression: "a = :v AND b = :v", ExpressionAttributeValues: {:v: 1}}`,
			`Scan {TableName: "Users", FilterExpression: "(a = :v AND b = :v) OR (a = :w AND b = :w)", ExpressionAttributeValues: {:v: 1, :w: 2}}`,
		},
		"UpdateItem|Users||SET a = ?, b = ? REMOVE c IF attribute_not_exists(d)": {
			`UpdateItem {TableName: "Users", Key: {pk: "a"}, UpdateExpression: "REMOVE c SET b = :v, a = :v", ConditionExpression: "attribute_not_exists(d)", ExpressionAttributeValues: {:v: 1}}`,
			`UpdateItem {TableName: "Users", Key: {pk: "a"}, AttributeUpdates: {a: {Value: {N: "1"}}, c: {Action: "DELETE"}, b: {Value: {S: "x"}}}, Expected: {d: {Exists: false}}}`,
		},
		"ExecuteStatement|Orders|ByState|SELECT pk, sk FROM Orders WHERE phase IN (?)": {
			`ExecuteStatement {Statement: "select sk, pk from \"Orders\".\"ByState\" where phase in ['secret', 'b'] -- secret"}`,
			`ExecuteStatement {Statement: "SELECT pk, sk FROM Orders.ByState WHERE phase IN [?]", Parameters: [{S: "a"}]}`,
		},
		"BatchExecuteStatement|Orders, Users||DELETE FROM Orders WHERE pk = ? AND sk = ?; INSERT INTO Users": {
			`BatchExecuteStatement {Statements: [{Statement: "INSERT INTO Users VALUE {'pk': 'a'}"}, {Statement: "DELETE FROM Orders WHERE pk = 'a' AND sk = 1"}, {Statement: "not a 'statement'"}]}`,
		},
		"BatchWriteItem|Orders, Users||Delete Orders; Put Users": {
			`BatchWriteItem {RequestItems: {Users: [{PutRequest: {Item: {pk: "a"}}}], Orders: [{DeleteRequest: {Key: {pk: "a", sk: 1}}}]}}`,
			`BatchWriteItem {RequestItems: {Orders: [{DeleteRequest: {Key: {pk: "a", sk: 1}}}], Users: [{PutRequest: {Item: {pk: "a"}}}, {PutRequest: {Item: {pk: "b"}}}]}}`,
		},
		"BatchGetItem|Users||Get Users PROJECT a": {`BatchGetItem {RequestItems: {Users: {Keys: [{pk: "a"}], ProjectionExpression: "a"}}}`},
		"TransactWriteItems|Orders, Users||ConditionCheck Users IF attribute_exists(pk); Put Orders": {
			`TransactWriteItems {ClientRequestToken: "a", TransactItems: [{Put: {TableName: "Orders", Item: {pk: "a", sk: 1}}}, {Put: {TableName: "Orders", Item: {pk: "a", sk: 2}}},
				{ConditionCheck: {TableName: "Users", Key: {pk: "a"}, ConditionExpression: "attribute_exists(pk)"}}]}`,
		},
		"SearchVectors|Users|Near|PROJECT pk": {`SearchVectors {TableName: "Users", IndexName: "Near", SearchVector: [{N: "1"}, {N: "0"}], TopK: 1, ProjectionExpression: "pk"}`},
		"DescribeTable|Missing||":             {`DescribeTable {TableName: "Missing"}`},
		"GetRecords|Users||":                  {`GetRecords {ShardIterator: "arn:aws:dynamodb:us-east-1:000000000000:table/Users/stream/2027|1|2"}`},
		"Scan|||":                             {`Scan {TableName: "not a name"}`, `Scan {TableName: 1}`},
		"(unknown)|||":                        {`No|Operation {}`},
	} {
		db := openDB(t)
		// The second round finds the shapes in the cache.
		report := db.record(func() {
			for _, request := range append(requests, requests...) {
				db.send("%s", request)
			}
		})
		for _, g := range report.Groups {
			if actual := fmt.Sprintf("%s|%s|%s|%s", g.Operation, g.Table, g.Index, g.Expressions); actual != expected || g.RequestCount != 2*len(requests) {
				t.Errorf("%d requests have the shape %q, expected %d with %q", g.RequestCount, actual, 2*len(requests), expected)
			}
		}
	}
}

func TestSameTextWithOtherNamesHasOtherShape(t *testing.T) {
	db := openDB(t)
	report := db.record(func() {
		for _, name := range []string{"a", "b"} {
			db.send(`Scan {TableName: "Users", FilterExpression: "attribute_exists(#n)", ExpressionAttributeNames: {#n: %q}}`, name)
		}
		for _, exists := range []string{"Exists: false", `Value: {N: "1"}`} {
			db.send(`DeleteItem {TableName: "Users", Key: {pk: "a"}, Expected: {a: {%s}}}`, exists)
		}
	})
	if len(report.Groups) != 4 {
		t.Errorf("got %+v, expected 4 groups", report.Groups)
	}
}
