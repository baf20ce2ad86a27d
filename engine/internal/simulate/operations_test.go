package simulate_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

func newHotQueryLoad(perSecond float64) workload.Load {
	return newLoad("Query", `{TableName: "Tab", KeyConditionExpression: "pk = :k", ExpressionAttributeValues: {:k: "key"}}`, perSecond, keySampling{Kind: "hot"})
}

func TestShardedQueryIsOneOperation(t *testing.T) {
	db := openWithTable(t, compositeKeyTable+" provisioned=3000/100")
	w := core.Workload{Seconds: 600, Loads: loads{newPutLoad(600, keySampling{}), newHotQueryLoad(100)}}
	unsharded := runSimulation(t, db, w)
	w.Shards = []workload.Shards{{Table: "Tab", Count: 20}}
	sharded := runSimulation(t, db, w)
	assertEqual(t, "throttled writes", sharded.Loads[0].Throttled, unsharded.Loads[0].Throttled)
	assertEqual(t, "served Queries", sharded.Loads[1].Served, 60_000)
	assertEqual(t, "served Queries a second", sharded.Loads[1].Series.Served[3], 100)
	assertEqual(t, "operations on the table", sharded.Indexes[0].Requests, 420_000)
	assertBetween(t, "operations on a shard", sharded.Indexes[0].HottestKeys[0].Requests, 60_000, 60_100)
	assertEqual(t, "read units a second", sharded.Indexes[0].Capacity[read].Consumed[3], 100*20*0.5)
}

func TestShardedQueryIsThrottledIfAnyShardIs(t *testing.T) {
	db := openWithTable(t, compositeKeyTable)
	w := core.Workload{Seconds: 60, Shards: []workload.Shards{{Table: "Tab", Count: 21}}, Loads: loads{newHotQueryLoad(1200)}}
	report := runSimulation(t, db, w)
	var maxUnits, totalUnits float64
	for _, row := range report.Indexes[0].Partitions {
		maxUnits = max(maxUnits, row.Units[read][30])
		totalUnits += row.Units[read][30]
	}
	servedRate := computeServedRate(report, 10, 60)
	assertEqual(t, "sent", report.Loads[0].Offered, 72_000)
	assertBetween(t, "units of the busiest partition", maxUnits, 2990, 3010)
	// Some partition has at least 6 of the 21 shards, at 0.5 units each.
	assertBetween(t, "Queries that every shard served", servedRate, 3000/(21*0.5), 3010/(6*0.5))
	assertBetween(t, "units that throttled Queries consumed at other shards", totalUnits-servedRate*21*0.5, 100, 12_000)
}

func TestMultiPageScanIsOneOperation(t *testing.T) {
	for _, test := range []struct {
		name, capacity                  string
		perSecond                       float64
		expectedOffered, expectedServed float64
	}{
		{"enough capacity", "3000/5", 0.1, 60, 60},
		{"an unfinished Scan", "3000/5", 0.001, 1, 1},
		// Each Scan takes about 12,400 units, so the burst capacity of 30,000 covers two.
		{"burst capacity only", "100/5", 0.1, 60, 2},
		{"an unfinished, throttled Scan", "1/5", 0.001, 1, 0},
	} {
		db := openWithTable(t, compositeKeyTable+" provisioned="+test.capacity)
		db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, filler: "x*1000"}}`)
		scan := newLoad("Scan", `{TableName: "Tab"}`, test.perSecond, keySampling{})
		report := runSimulation(t, db, core.Workload{Seconds: 600, Loads: loads{scan}, ProductionItemCounts: map[string]float64{"Tab": 100_000}})
		assertEqual(t, test.name+": sent", report.Loads[0].Offered, test.expectedOffered)
		assertEqual(t, test.name+": operations on the table", report.Indexes[0].Requests, test.expectedOffered)
		assertEqual(t, test.name+": served", report.Loads[0].Served, test.expectedServed)
	}
}

func TestBatchAndTransactionAreOneOperation(t *testing.T) {
	for operation, request := range map[string]string{
		"BatchGetItem":       `{RequestItems: {Tab: {Keys: [{pk: "a", sk: 1}, {pk: "b", sk: 1}]}}}`,
		"TransactWriteItems": `{TransactItems: [{Put: {TableName: "Tab", Item: {pk: "a", sk: 2}}}, {Put: {TableName: "Tab", Item: {pk: "b", sk: 3}}}]}`,
	} {
		report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Loads: loads{newLoad(operation, request, 10, keySampling{Kind: "hot"})}})
		assertEqual(t, operation+": served", report.Loads[0].Served, 600)
		assertEqual(t, operation+": operations on the table", report.Indexes[0].Requests, 600)
		assertEqual(t, operation+": operations on a key", report.Indexes[0].HottestKeys[1].Requests, 600)
	}
}
