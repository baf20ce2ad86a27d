package cost_test

import (
	"fmt"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

func openWithCollection(t *testing.T, itemCount int) enginetest.DB {
	db := openWithTable(t, "Tab pk sk lsi=Local,day,KEYS_ONLY")
	for i := range itemCount {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Tab", Item: {pk: "a", sk: "%04d", day: "monday", filler: "x*700"}}`, i))
	}
	return db
}

func TestScaledQueryCostsAsMuchAsTheRealOne(t *testing.T) {
	small, large := openWithCollection(t, 3), openWithCollection(t, 300)
	fetch := workload.LoadStep{Operation: "GetItem", ForEach: 1}
	fetch.Request = string(enginetest.ExpandNotation(`{TableName: "Tab", Key: {pk: "a", sk: "{step1.sk}"}}`))
	for _, members := range []string{"", ", Limit: 2", ", Limit: 50", ", ConsistentRead: true", `, IndexName: "Local"`, `, IndexName: "Local", Select: "ALL_ATTRIBUTES"`} {
		for _, nextSteps := range [][]workload.LoadStep{nil, {fetch}} {
			load := newLoad("Query", `{TableName: "Tab", KeyConditionExpression: "pk = :p", ExpressionAttributeValues: {":p": "a"}`+members+`}`, 1)
			load.Parameters, load.NextSteps = map[string]string{}, nextSteps
			expected := estimateCost(t, large, core.Workload{}, core.PricingOptions{}, load).Requests[0]
			load.ProductionItems = 300
			actual := estimateCost(t, small, core.Workload{}, core.PricingOptions{}, load).Requests[0]
			// The real Query rounds each of its pages up.
			if difference := expected.ReadUnits - actual.ReadUnits; difference < 0 || difference > 0.5*(expected.Requests-actual.Requests) {
				t.Errorf("%q with %d later steps: %v units, expected %v", members, len(nextSteps), actual.ReadUnits, expected.ReadUnits)
			}
		}
	}
}

func TestScaledQueryCostDoesNotDependOnPartitions(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure(`{limits: {partitionBytes: 10000}}`)
	db.CreateTable("Tab pk sk")
	for i := range 40 {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Tab", Item: {pk: "a", sk: "%04d", filler: "x*1009"}}`, i))
	}
	load := newLoad("Query", `{TableName: "Tab", KeyConditionExpression: "pk = :p", ExpressionAttributeValues: {":p": "a"}}`, 1)
	load.ProductionItems = 400
	// 400 items of 1 KB are 100 blocks, at half a unit each.
	assertNear(t, "read units", estimateCost(t, db, core.Workload{}, core.PricingOptions{}, load).Requests[0].ReadUnits, 50)
}

func TestCountedEntityWithoutItemsIsStoredAtItsDeclaredSize(t *testing.T) {
	db := openWithTable(t, "Tab pk sk")
	design := `{"entities": [{"name": "Note", "table": "Tab", "keys": {"pk": "N#{id}", "sk": "N"}, "count": 10},
		{"name": "Photo", "table": "Tab", "keys": {"pk": "P#{id}", "sk": "P"}, "attributes": {"data": "B"}, "attributeBytes": {"data": 9000}, "count": 90}]}`
	if _, err := db.SetDocument(core.Document{Name: "design", Text: design}); err != nil {
		t.Fatal(err)
	}
	db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "N#1", sk: "N"}}`)
	bill := estimateCost(t, db, core.Workload{ProductionItemCounts: map[string]float64{"Tab": 100}}, core.PricingOptions{})
	assertNear(t, "bytes", bill.Lines[0].Bytes, 10*(8+100)+90*(9120+100))
}
