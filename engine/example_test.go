package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/dynascope/dynascope/engine"
)

// openNotes returns a database with the empty table Notes, whose key is the string id.
func openNotes(options engine.Options) *engine.DB {
	db, err := engine.Open(options)
	if err != nil {
		log.Fatal(err)
	}
	mustCall(db, "CreateTable", `{
		"TableName": "Notes",
		"BillingMode": "PAY_PER_REQUEST",
		"KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
		"AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}]
	}`)
	return db
}

func mustCall(db *engine.DB, operation, request string) string {
	response, err := db.Call(operation, []byte(request))
	if err != nil {
		log.Panicf("%s: %v", operation, err)
	}
	return string(response)
}

const (
	putNote = `{"TableName": "Notes", "Item": {"id": {"S": "a"}, "text": {"S": "hello"}}}`
	getNote = `{"TableName": "Notes", "Key": {"id": {"S": "a"}}}`
)

func Example() {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	response, err := db.Call("ListTables", []byte(`{}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", response)
	// Output: {"TableNames":[]}
}

func ExampleDB_CallWithTrace() {
	db := openNotes(engine.Options{})
	mustCall(db, "PutItem", putNote)

	_, trace, err := db.CallWithTrace("ExecuteStatement", []byte(`{"Statement": "SELECT * FROM Notes"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trace.Method, trace.ReadUnits)
	for _, charge := range trace.Charges {
		fmt.Printf("%s: %d bytes, %d block × %v\n", charge.Partition, charge.Bytes, charge.Blocks, charge.Factor)
	}
	// Output:
	// scan 2
	// P1: 0 bytes, 1 block × 0.5
	// P2: 0 bytes, 1 block × 0.5
	// P3: 0 bytes, 1 block × 0.5
	// P4: 12 bytes, 1 block × 0.5
}

func ExampleError() {
	db := openNotes(engine.Options{})

	_, err := db.Call("DeleteItem", []byte(`{"TableName": "Notes", "Key": {"id": {"S": "a"}}, "ConditionExpression": "attribute_exists(id)"}`))
	if exception, ok := errors.AsType[*engine.Error](err); ok {
		fmt.Println(exception.Name)
	}
	// Output: ConditionalCheckFailedException
}

// With replication lag and a manual clock, a test sees a stale read every time.
func ExampleDB_Advance() {
	db := openNotes(engine.Options{ManualClock: true, Settings: engine.Settings{Lag: time.Second}})
	mustCall(db, "PutItem", putNote)

	fmt.Println(mustCall(db, "GetItem", getNote))
	if err := db.Advance(time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mustCall(db, "GetItem", getNote))
	// Output:
	// {}
	// {"Item":{"id":{"S":"a"},"text":{"S":"hello"}}}
}

// An error does not prove that a write failed.
func ExampleDB_InjectFault() {
	db := openNotes(engine.Options{})
	if err := db.InjectFault(engine.Fault{Kind: engine.FaultErrorAfterWrite, Operation: "PutItem"}); err != nil {
		log.Fatal(err)
	}

	_, err := db.Call("PutItem", []byte(putNote))
	fmt.Println(err)
	fmt.Println(mustCall(db, "GetItem", getNote))
	// Output:
	// InternalServerError: Internal server error
	// {"Item":{"id":{"S":"a"},"text":{"S":"hello"}}}
}

func ExampleDB_RecordRequests() {
	db := openNotes(engine.Options{})

	report, err := db.RecordRequests(func() {
		mustCall(db, "PutItem", putNote)
		mustCall(db, "Scan", `{"TableName": "Notes"}`)
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range report.Groups {
		fmt.Println(group.Operation, group.ReadUnits, group.WriteUnits)
	}
	for _, finding := range report.Findings {
		fmt.Println("finding:", finding.Kind, finding.Table)
	}
	// Output:
	// PutItem 0 1
	// Scan 2 0
	// finding: scan Notes
}

func ExampleDB_RestoreCheckpoint() {
	db := openNotes(engine.Options{})
	if err := db.SaveCheckpoint(); err != nil {
		log.Fatal(err)
	}

	mustCall(db, "PutItem", putNote)
	if err := db.RestoreCheckpoint(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mustCall(db, "GetItem", getNote))
	// Output: {}
}

func ExampleDB_WriteSnapshot() {
	db := openNotes(engine.Options{})
	var snapshot bytes.Buffer
	if err := db.WriteSnapshot(&snapshot); err != nil {
		log.Fatal(err)
	}

	reopened, err := engine.Open(engine.Options{Snapshot: &snapshot})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mustCall(reopened, "ListTables", `{}`))
	// Output: {"TableNames":["Notes"]}
}
