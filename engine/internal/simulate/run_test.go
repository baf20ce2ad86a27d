package simulate_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/simulate"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

func TestRunIsDeterministicAndDoesNotModifyDatabase(t *testing.T) {
	db := openWithTable(t, compositeKeyTable+" gsi=ByDay,day")
	db.MustConfigure(`{limits: {partitionBytes: 1000000}}`)
	takeSnapshot := func() []byte {
		layout, _ := db.Layout(core.TableName{Table: "Tab"})
		status, _ := db.Status()
		return core.AppendJSON(nil, []any{layout, status})
	}
	before, w := takeSnapshot(), core.Workload{Seconds: 400, Loads: loads{newPutLoad(5000, keySampling{Kind: "zipf"})}}
	assertEqual(t, "same report", bytes.Equal(core.AppendJSON(nil, runSimulation(t, db, w)), core.AppendJSON(nil, runSimulation(t, db, w))), true)
	assertEqual(t, "same database", bytes.Equal(before, takeSnapshot()), true)
}

func TestRatesAreOfferedExactly(t *testing.T) {
	ramp, spike := newPutLoad(0, keySampling{}), newPutLoad(10, keySampling{})
	ramp.Surge = workload.Surge{Shape: "ramp", PerSecond: 100, From: 100, Until: 300}
	spike.Surge = workload.Surge{Shape: "spike", PerSecond: 1000, From: 60, Until: 90}
	report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 601, Loads: loads{newPutLoad(1.0/60, keySampling{}), newPutLoad(0, keySampling{}), newPutLoad(1234.5, keySampling{}), ramp, spike}})
	for i, expected := range []float64{10, 0, 741_935, 200*50 + 301*100, 571*10 + 30*1000} {
		assertBetween(t, "served", report.Loads[i].Served, expected-1, expected)
	}
	series := report.Loads[2].Series.Served
	assertBetween(t, "the rate in the last, short frame", series[len(series)-1], 1234, 1235)
}

func TestHottestKeysMatchDistribution(t *testing.T) {
	findHottestKeys := func(keys keySampling) (*simulate.IndexReport, []simulate.HotKey) {
		indexReport := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 300, Loads: loads{newPutLoad(500, keys)}}).Indexes[0]
		return indexReport, indexReport.HottestKeys
	}
	indexReport, keys := findHottestKeys(keySampling{Kind: "zipf", Count: 1_000_000})
	harmonic := math.Log(1_000_000) + 0.5772
	for rank, key := range keys {
		assertEqual(t, "key", key.Key, formatKeyName(rank))
		assertBetween(t, "share against Zipf's law", key.Requests/indexReport.Requests*harmonic*float64(rank+1), 0.97, 1.03)
	}
	indexReport, keys = findHottestKeys(keySampling{Kind: "hot", Share: 0.3})
	assertEqual(t, "reported hot keys", len(keys), 1)
	assertBetween(t, "the hot key's share", keys[0].Requests/indexReport.Requests, 0.299, 0.301)
	_, keys = findHottestKeys(keySampling{Kind: "increasing", Seconds: 100})
	assertEqual(t, "one key for each 100 seconds", len(keys), 3)
}

func TestUniformKeysLoadThePartitionsEvenly(t *testing.T) {
	for _, count := range []float64{5000, 100_000, 1e9} {
		for _, row := range runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 600, Loads: loads{newPutLoad(1600, keySampling{Count: count})}}).Indexes[0].Partitions {
			var units float64
			for _, rate := range row.Units[write] {
				units += rate / float64(len(row.Units[write]))
			}
			assertBetween(t, "units a second", units, 380, 420)
		}
	}
}

func TestLargeBatchesDoNotCauseThrottling(t *testing.T) {
	put := newLoad("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, day: "monday", filler: "x*2500"}}`, 10_000, keySampling{})
	report := runSimulation(t, openWithTable(t, compositeKeyTable+" provisioned=1/39000 gsi=ByDay,day"), core.Workload{Seconds: 120, Loads: loads{put}})
	assertBetween(t, "share throttled", report.Loads[0].Throttled/report.Loads[0].Offered, 0, 0.001)
}

func TestTransactionAndStatementLoads(t *testing.T) {
	db, hot := openWithTable(t, compositeKeyTable), keySampling{Kind: "hot"}
	db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1}}`)
	transaction := `{TransactItems: [{Put: {TableName: "Tab", Item: {pk: "key", sk: 2}}}, {Put: {TableName: "Tab", Item: {pk: "key", sk: 3}}}]}`
	assertBetween(t, "transactions of 4 units", computeServedRate(runSimulation(t, db, core.Workload{Loads: loads{newLoad("TransactWriteItems", transaction, 400, hot)}}), 10, 60), 249, 251)
	insert := runSimulation(t, db, core.Workload{Loads: loads{newLoad("ExecuteStatement", `{Statement: "INSERT INTO Tab VALUE {'pk': 'key', 'sk': 1}"}`, 1500, hot)}})
	assertBetween(t, "inserts", computeServedRate(insert, 10, 60), 999, 1001)
	assertEqual(t, "the failure of an insert that has been run before", insert.Loads[0].Failure, "")
}

func TestHotKeysOfEveryTypeAreFormatted(t *testing.T) {
	db := openWithTable(t, "Tab pk:N gsi=Two,a+b:B")
	put := newLoad("PutItem", `{TableName: "Tab", Item: {pk: 1.5, a: "x\u0000\u0001y", b: {B: "AAE="}}}`, 10, keySampling{Kind: "hot"})
	report := runSimulation(t, db, core.Workload{Loads: loads{put}})
	assertEqual(t, "a number", report.Indexes[0].HottestKeys[0].Key, "1.5")
	assertEqual(t, "two attributes", report.Indexes[1].HottestKeys[0].Key, "x\x00\x01y, AAE=")
}

func TestIncreasingKeyIsHotOnlyIfReused(t *testing.T) {
	rate := func(seconds float64) float64 {
		return computeServedRate(runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 600, Loads: loads{newPutLoad(1900, keySampling{Kind: "increasing", Seconds: seconds, Sort: "ascending"})}}), 0, 600)
	}
	assertEqual(t, "a counter", rate(0), 1900)
	assertBetween(t, "a key for each minute", rate(60), 1000, 1020)
}

func TestHotGSIThrottlesTableUnlessSharded(t *testing.T) {
	put := newPutLoad(1800, keySampling{})
	put.IndexKeys = map[string]keySampling{"ByDay": {Kind: "hot", Sort: "ascending"}}
	db, w := openWithTable(t, compositeKeyTable+" gsi=ByDay,day,sk:N"), core.Workload{Seconds: 600, Loads: loads{put}}
	report := runSimulation(t, db, w)
	assertBetween(t, "writes a second", computeServedRate(report, 60, 600), 999, 1001)
	assertEqual(t, "throttles of the table", len(report.Indexes[0].Throttles), 0)
	assertEqual(t, "reason", report.Indexes[1].Throttles[0].Reason, "IndexWriteKeyRangeThroughputExceeded")

	w.Shards = []workload.Shards{{Table: "Tab", Index: "ByDay", Count: 10}}
	report = runSimulation(t, db, w)
	assertEqual(t, "throttled with shards", report.Loads[0].Throttled, 0)
	assertEqual(t, "a shard's name", strings.HasPrefix(report.Indexes[1].HottestKeys[0].Key, "monday#"), true)
}

func TestOnDemandTableServesTwiceAPeakThatIsThirtyMinutesOld(t *testing.T) {
	put := newPutLoad(3000, keySampling{})
	put.Surge = workload.Surge{Shape: "spike", PerSecond: 5900, From: 1920, Until: 1980}
	report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 1980, Loads: loads{put}})
	assertEqual(t, "throttled", report.Loads[0].Throttled, 0)
	assertEqual(t, "splits", countSplits(report.Indexes[0], "capacity"), 4)
}

func TestOnDemandTableDoublesOnlyEveryThirtyMinutes(t *testing.T) {
	w := core.Workload{Seconds: 3900, Loads: loads{newPutLoad(35_000, keySampling{})}}
	report := runSimulation(t, openWithTable(t, compositeKeyTable), w)
	assertBetween(t, "despite splits for heat", computeServedRate(report, 600, 1740), 3990, 4010)
	assertBetween(t, "after 30 minutes", computeServedRate(report, 1920, 3540), 7950, 8200)
	assertBetween(t, "after an hour", computeServedRate(report, 3780, 3900), 15_900, 16_600)
	isGrowth := func(throttle simulate.Throttle) bool {
		return throttle.Cause == "Growth" && throttle.Reason == "TableWriteKeyRangeThroughputExceeded"
	}
	assertEqual(t, "a throttle for growth", slices.ContainsFunc(report.Indexes[0].Throttles, isGrowth), true)
}

func TestAutoScalingLowersCapacityTwentyPointsBelowItsTarget(t *testing.T) {
	for perSecond, expectedCount := range map[float64]int{540: 0, 480: 1} {
		put := newPutLoad(perSecond, keySampling{})
		put.Surge = workload.Surge{Shape: "spike", PerSecond: 700, Until: 300}
		w := core.Workload{Seconds: 1800, Loads: loads{put}, AutoScaling: workload.AutoScaling{Target: 0.7}}
		scalings := runSimulation(t, openWithTable(t, compositeKeyTable+" provisioned=5/600"), w).Indexes[0].Capacity[write].Scalings
		assertEqual(t, "raised capacity", scalings[0].To, 1000)
		assertEqual(t, "decreases", len(scalings)-1, expectedCount)
	}
}

func TestSpikeUsesBurstCapacityBeforeAutoScaling(t *testing.T) {
	put := newPutLoad(50, keySampling{})
	put.Surge = workload.Surge{Shape: "spike", PerSecond: 1000, From: 120, Until: 1200}
	db, w := openWithTable(t, compositeKeyTable+" provisioned=5/100"), core.Workload{Seconds: 3600, Loads: loads{put}}
	fixed := runSimulation(t, db, w)
	assertEqual(t, "on burst", computeServedRate(fixed, 120, 150), 1000)
	assertBetween(t, "with the burst spent", computeServedRate(fixed, 180, 1200), 99.9, 100.1)

	w.AutoScaling.Target = 0.7
	scaled := runSimulation(t, db, w)
	scalings := scaled.Indexes[0].Capacity[write].Scalings
	assertEqual(t, "first step, sized by what was consumed", scalings[0], simulate.Scaling{From: 100, To: 143, AlarmAt: 240, At: 360})
	assertBetween(t, "while the scaling is pending", computeServedRate(scaled, 180, 360), 99.9, 100.1)
	assertBetween(t, "after it", computeServedRate(scaled, 360, 480), 142.5, 143.5)
	last := scalings[len(scalings)-1]
	assertEqual(t, "back at the minimum", last.To, 100)
	assertBetween(t, "a quarter of an hour after the spike", float64(last.AlarmAt), 2100, 2280)
	assertEqual(t, "scalings of idle reads", len(scaled.Indexes[0].Capacity[read].Scalings), 0)
}

func TestAutoScalingSplitsPartitionsAndRespectsMaximum(t *testing.T) {
	w := core.Workload{Seconds: 1800, Loads: loads{newPutLoad(5000, keySampling{})}, AutoScaling: workload.AutoScaling{Target: 0.5, Maximum: 3000}}
	report := runSimulation(t, openWithTable(t, compositeKeyTable+" provisioned=1/900"), w)
	provisioned := report.Indexes[0].Capacity[write].Provisioned
	assertEqual(t, "capacity in the end", provisioned[len(provisioned)-1], 3000)
	assertBetween(t, "splits", float64(countSplits(report.Indexes[0], "capacity")), 3, 7)
}

func TestAutoScalingAppliesOnlyToItsTables(t *testing.T) {
	db := openWithTable(t, compositeKeyTable+" provisioned=5/100")
	db.CreateTable("Other pk provisioned=5/100")
	otherPut := newLoad("PutItem", `{TableName: "Other", Item: {pk: "key"}}`, 90, keySampling{})
	w := core.Workload{Seconds: 600, Loads: loads{newPutLoad(90, keySampling{}), otherPut}, AutoScaling: workload.AutoScaling{Target: 0.5}}
	assertEqual(t, "scalings of Other by default", len(runSimulation(t, db, w).Indexes[1].Capacity[write].Scalings), 1)
	w.AutoScaling.Tables = []string{"Tab"}
	report := runSimulation(t, db, w)
	assertEqual(t, "scalings of Tab", len(report.Indexes[0].Capacity[write].Scalings), 1)
	assertEqual(t, "scalings of Other", len(report.Indexes[1].Capacity[write].Scalings), 0)
}

func TestGrowthSplitsForSize(t *testing.T) {
	put := newLoad("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, filler: "x*985"}}`, 500, keySampling{})
	db := openWithTable(t, compositeKeyTable)
	db.MustConfigure(`{limits: {partitionBytes: 10000000}}`)
	// 150 MB take 15 full partitions, or 30 that have just been halved.
	report := runSimulation(t, db, core.Workload{Seconds: 300, Loads: loads{put}})
	assertBetween(t, "partitions", float64(4+countSplits(report.Indexes[0], "size")), 15, 30)

	put.Keys = keySampling{Count: 100, Sort: "same"}
	assertEqual(t, "partitions after overwrites", len(runSimulation(t, db, core.Workload{Seconds: 300, Loads: loads{put}}).Indexes[0].Partitions), 4)

	put.Keys = keySampling{}
	db.MustConfigure(`{limits: {partitionBytes: 2000}}`)
	assertEqual(t, "splits up to the partition limit", countSplits(runSimulation(t, db, core.Workload{Loads: loads{put}}).Indexes[0], "size"), 1020)
}

func TestScanAtProductionSizeThrottlesOtherLoads(t *testing.T) {
	db := openWithTable(t, compositeKeyTable+" provisioned=100/5")
	db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, filler: "x*1000"}}`)
	w := core.Workload{Seconds: 600, Loads: loads{
		newLoad("GetItem", `{TableName: "Tab", Key: {pk: "key", sk: 1}}`, 20, keySampling{}), newLoad("Scan", `{TableName: "Tab"}`, 0.1, keySampling{}),
	}}
	assertEqual(t, "lookups throttled beside a Scan of the sample", runSimulation(t, db, w).Loads[0].Throttled, 0)
	w.ProductionItemCounts = map[string]float64{"Tab": 100_000}
	assertBetween(t, "lookups served beside a real one", computeServedRate(runSimulation(t, db, w), 120, 600), 0, 5)
}

func TestInvalidWorkloadErrorsNameTheParameter(t *testing.T) {
	db := openWithTable(t, compositeKeyTable)
	for expected, w := range map[string]core.Workload{
		"seconds must be a number from 1 to 86400":     {Seconds: 100_000},
		"seconds must be a whole number, not 90.5":     {Seconds: 90.5},
		"shards.count must be a whole number":          {Shards: []workload.Shards{{Table: "Tab", Count: 2.5}}},
		"PutItem: perSecond must be":                   {Loads: loads{newPutLoad(math.NaN(), keySampling{})}},
		"keys.kind must be one of uniform, zipf":       {Loads: loads{newPutLoad(1, keySampling{Kind: "normal"})}},
		"keys.count must be a number from 1":           {Loads: loads{newPutLoad(1, keySampling{Count: 0.5})}},
		"autoScaling.target must be a number from 0.2": {AutoScaling: workload.AutoScaling{Target: 70}},
		"nothing to simulate. ResourceNotFound":        {Loads: loads{newLoad("Scan", `{TableName: "Other"}`, 1, keySampling{})}},
	} {
		if _, err := db.StartSimulation(w); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	if _, err := db.StepSimulation(); err == nil {
		t.Error("a run that did not start took a step")
	}
}
