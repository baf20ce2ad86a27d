package simulate_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
)

// These tests reproduce the experiments of "Scaling DynamoDB: How partitions, hot keys, and split for heat impact
// performance" (AWS Database Blog, 2023). docs/model.md compares their results with the simulation's.

const compositeKeyTable = "Tab pk sk:N"

func TestHotKeyWithAscendingSortKeysIsLimitedToOnePartition(t *testing.T) {
	report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 1800, Loads: loads{newPutLoad(4000, keySampling{Kind: "hot", Sort: "ascending"})}})
	for from := 60; from < 1800; from += 60 {
		assertBetween(t, "writes a second", computeServedRate(report, from, from+60), 999, 1001)
	}
	assertEqual(t, "partitions", len(report.Indexes[0].Partitions), 4)
	assertEqual(t, "reason", report.Indexes[0].Throttles[0].Reason, "TableWriteKeyRangeThroughputExceeded")
}

func TestUniformKeysSaturateInitialOnDemandPartitions(t *testing.T) {
	for _, offered := range []float64{4000, 5000, 20_000} {
		report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 120, Loads: loads{newPutLoad(offered, keySampling{Count: 220})}})
		assertBetween(t, "writes a second", computeServedRate(report, 30, 120), 3600, 4000)
	}
}

func TestSortedInputUsesOnePartitionAtATime(t *testing.T) {
	for _, itemsPerKey := range []float64{2500, 4000, 10_000} {
		report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 120, Loads: loads{newPutLoad(4000, keySampling{Kind: "sorted", Items: itemsPerKey, Sort: "ascending"})}})
		assertBetween(t, "writes a second", computeServedRate(report, 0, 120), 1000, 1500)
	}
}

func TestProvisioningTenThousandWritesGivesTenPartitions(t *testing.T) {
	report := runSimulation(t, openWithTable(t, compositeKeyTable+" provisioned=1/10000"), core.Workload{Loads: loads{newPutLoad(10_000, keySampling{Count: 220})}})
	assertBetween(t, "partitions", float64(len(report.Indexes[0].Partitions)), 10, 11)
	assertBetween(t, "writes a second", computeServedRate(report, 0, 60), 6000, 10_000)
}

func TestHotKeyWithScatteredSortKeysSplitsOnlyWithoutLSI(t *testing.T) {
	w := core.Workload{Seconds: 1200, Loads: loads{newLoad("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1}}`, 3000, keySampling{Kind: "hot"})}}
	withoutLSI := runSimulation(t, openWithTable(t, compositeKeyTable), w)
	assertBetween(t, "before a split", computeServedRate(withoutLSI, 60, 300), 999, 1001)
	assertBetween(t, "after one", computeServedRate(withoutLSI, 360, 600), 1990, 2001)
	assertBetween(t, "in the end", computeServedRate(withoutLSI, 1080, 1200), 2950, 3000)
	for _, row := range withoutLSI.Indexes[0].Partitions {
		if row.Split != nil && (row.Split.Cause != "heat" || !row.Split.InsideCollection) {
			t.Errorf("unexpected split %+v", *row.Split)
		}
	}

	withLSI := runSimulation(t, openWithTable(t, compositeKeyTable+" lsi=ByRank,rank:N"), w)
	assertBetween(t, "with an LSI", computeServedRate(withLSI, 60, 1200), 999, 1001)
	assertEqual(t, "partitions with an LSI", len(withLSI.Indexes[0].Partitions), 4)
}

// AWS measured 9,000 at first and advises planning for 6,000, which is the documented limit that the model keeps.
func TestSplitDoublesQueryThroughputOfHotKey(t *testing.T) {
	query := `{TableName: "Tab", KeyConditionExpression: "pk = :k AND sk <= :s", ExpressionAttributeValues: {:k: "key", :s: 5}}`
	report := runSimulation(t, openWithTable(t, compositeKeyTable), core.Workload{Seconds: 600, Loads: loads{newLoad("Query", query, 20_000, keySampling{Kind: "hot"})}})
	assertBetween(t, "before the split", computeServedRate(report, 60, 300), 5999, 6001)
	assertBetween(t, "after it", computeServedRate(report, 360, 600), 11_990, 12_001)
}
