package recording_test

import (
	"encoding/json"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
)

func TestExampleRepeatsItsCostAfterItsSetup(t *testing.T) {
	db := openDB(t)
	db.putOrders("a", 3, 5000)
	started, _ := db.StartRecording()
	// The first request of two shapes finds no item.
	db.send(getOrder, "missing", 0)
	db.send(getOrder, "a", 2)
	db.send(`DeleteItem {TableName: "Orders", Key: {pk: "missing", sk: 0}}`)
	db.send(`DeleteItem {TableName: "Orders", Key: {pk: "a", sk: 0}}`)
	db.send(`TransactWriteItems {TransactItems: [{Put: {TableName: "Users", Item: {pk: "a"}, ConditionExpression: "attribute_not_exists(pk)"}},
		{Update: {TableName: "Orders", Key: {pk: "a", sk: 1}, UpdateExpression: "SET phase = :v", ExpressionAttributeValues: {:v: "new"}}}]}`)
	report, _ := db.StopRecording(core.ReportRequest{ID: started.ID, IncludeValues: true})
	for _, g := range report.Groups {
		var setup []struct {
			Operation string
			Request   json.RawMessage
		}
		_ = json.Unmarshal(g.ExampleSetup, &setup)
		for _, call := range setup {
			db.MustCall(call.Operation, call.Request)
		}
		replay := db.record(func() { db.MustCall(g.Operation, g.Example) })
		if units := replay.ReadUnits + replay.WriteUnits; units != g.MaxUnits {
			t.Errorf("%s consumed %g units after %s, expected %g", g.Example, units, g.ExampleSetup, g.MaxUnits)
		}
	}
}
