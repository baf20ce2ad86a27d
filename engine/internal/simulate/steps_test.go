package simulate_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// openWithOrders returns a database whose table has four items of 5 KB in one collection of the index ByDay.
func openWithOrders(t *testing.T) enginetest.DB {
	db := openWithTable(t, "Tab pk:S gsi=ByDay,day:S,KEYS_ONLY")
	for i := range 4 {
		db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "order`+strconv.Itoa(i)+`", day: "monday", filler: "x*5000"}}`)
	}
	return db
}

func newForEachStep(operation, notation string) workload.LoadStep {
	return workload.LoadStep{Operation: operation, Request: string(enginetest.ExpandNotation(notation)), ForEach: 1}
}

// newOrdersLoad returns a Query of ByDay, which consumes 0.5 RCU, followed by step.
func newOrdersLoad(perSecond float64, keys keySampling, step workload.LoadStep) workload.Load {
	const query = `{TableName: "Tab", IndexName: "ByDay", KeyConditionExpression: "#d = :d", ExpressionAttributeNames: {#d: "day"}, ExpressionAttributeValues: {:d: "{day}"}}`
	load := newLoad("Query", query, perSecond, keys)
	load.Parameters = map[string]string{"day": "monday"}
	load.NextSteps = []workload.LoadStep{step}
	return load
}

var getEachOrder = newForEachStep("GetItem", `{TableName: "Tab", Key: {pk: "{step1.pk}"}}`)

func TestEveryStepConsumesCapacityAndIsBilled(t *testing.T) {
	db := openWithOrders(t)
	w := core.Workload{Loads: loads{newOrdersLoad(100, keySampling{}, getEachOrder)}}
	report := runSimulation(t, db, w)
	load := report.Loads[0]
	assertEqual(t, "requests", load.Requests, 5)
	assertEqual(t, "served", load.Served, 6000)
	assertEqual(t, "index units", report.Indexes[0].Capacity[read].Consumed[1], 50)
	assertEqual(t, "table units", report.Indexes[1].Capacity[read].Consumed[1], 400)

	bill, err := db.EstimateCost(w, core.PricingOptions{})
	if err != nil {
		t.Fatal(err)
	}
	const expectedDollars = 4.5 * 100 * 730 * 3600 * 0.125 / 1e6
	assertBetween(t, "monthly cost", bill.Requests[0].Monthly, expectedDollars-1e-6, expectedDollars+1e-6)
}

func TestAThrottledStepEndsItsOperation(t *testing.T) {
	db := openWithOrders(t)
	// Each operation adds 1 to one item four times, at 5 WCU each, and a partition serves 1,000 WCU a second.
	count := newForEachStep("UpdateItem", `{TableName: "Tab", Key: {pk: "order0"}, UpdateExpression: "ADD n :n", ExpressionAttributeValues: {:n: 1}}`)
	report := runSimulation(t, db, core.Workload{Loads: loads{newOrdersLoad(200, keySampling{Kind: workload.Hot}, count)}})
	assertEqual(t, "offered", report.Loads[0].Offered, 12_000)
	assertBetween(t, "served rate", computeServedRate(report, 30, 60), 49, 51)
	assertEqual(t, "units of the first step", report.Indexes[0].Capacity[read].Consumed[40], 100)
}

func TestAStepForEachItemOfAScanScalesWithTheTable(t *testing.T) {
	load := newLoad("Scan", `{TableName: "Tab", IndexName: "ByDay"}`, 1, keySampling{})
	load.NextSteps = []workload.LoadStep{getEachOrder}
	report := runSimulation(t, openWithOrders(t), core.Workload{Loads: loads{load}, ProductionItemCounts: map[string]float64{"Tab": 1002}})
	assertEqual(t, "units of the second step", math.Round(report.Loads[0].Parts[1].ReadUnits), 1002)
	assertEqual(t, "consumed units", math.Round(report.Indexes[1].Capacity[read].Consumed[30]), 1002)
	assertEqual(t, "served", report.Loads[0].Served, 60)
}

func TestStepsOnOneKeyCountAsOneOperation(t *testing.T) {
	load := newLoad("GetItem", `{TableName: "Tab", Key: {pk: "order0"}}`, 10, keySampling{Kind: workload.Hot})
	load.NextSteps = []workload.LoadStep{getEachOrder}
	table := runSimulation(t, openWithOrders(t), core.Workload{Loads: loads{load}}).Indexes[0]
	assertEqual(t, "operations", table.Requests, 600)
	assertEqual(t, "operations on the key", table.HottestKeys[0].Requests, 600)
}
