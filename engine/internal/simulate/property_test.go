package simulate_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

func init() { _ = flag.Set("rapid.seed", "1") }

var requestGenerator = rapid.SampledFrom([][2]string{
	{"PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 2, day: "monday", rank: 1, filler: "x*3000"}}`},
	{"UpdateItem", `{TableName: "Tab", Key: {pk: "key", sk: 1}, UpdateExpression: "SET #d = :d", ExpressionAttributeNames: {#d: "day"}, ExpressionAttributeValues: {:d: "friday"}}`},
	{"DeleteItem", `{TableName: "Tab", Key: {pk: "gone", sk: 1}}`},
	{"BatchGetItem", `{RequestItems: {Tab: {Keys: [{pk: "key", sk: 1}, {pk: "other", sk: 1}]}}}`},
	{"Query", `{TableName: "Tab", KeyConditionExpression: "pk = :k AND sk > :s", ExpressionAttributeValues: {:k: "key", :s: 7}}`},
	{"Scan", `{TableName: "Tab"}`},
})

func drawOne[Value any](t *rapid.T, values ...Value) Value {
	return rapid.SampledFrom(values).Draw(t, "choice")
}

func drawKeySampling(t *rapid.T) keySampling {
	return keySampling{
		Kind:  drawOne[workload.PartitionKeyDistribution](t, "", "zipf", "hot", "increasing", "sorted"),
		Sort:  drawOne[workload.SortKeyDistribution](t, "", "same", "ascending"),
		Count: drawOne(t, 0, 1, 7, 1e13), Skew: drawOne(t, 0, 0.1, 10), Share: drawOne(t, 0, 1e-9), Seconds: drawOne(t, 0, 1e-9, 3), Items: drawOne(t, 0.0, 1),
	}
}

func TestRandomWorkloadsRespectPartitionLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		db := enginetest.Open(t)
		db.CreateTable(compositeKeyTable + drawOne(t, "", " provisioned=1/1", " provisioned=4000/2500") + drawOne(t, "", " lsi=ByRank,rank:N") + drawOne(t, "", " gsi=ByDay,day"))
		db.MustSend("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, day: "monday"}}`)
		db.MustConfigure(fmt.Sprintf(`{limits: {partitionBytes: %d, itemCollectionBytes: %d}}`, drawOne(t, 0, 1, 1<<20), drawOne(t, 0, 10_000)))
		w := core.Workload{
			Seconds: drawOne(t, 1.0, 7, 20), Shards: []workload.Shards{{Table: "Tab", Count: drawOne(t, 1.0, 3, 1000)}},
			ProductionItemCounts: map[string]float64{"Tab": drawOne(t, 0, 0.5, 1e9)},
		}
		for _, request := range rapid.SliceOfN(requestGenerator, 1, 3).Draw(t, "requests") {
			next := newLoad(request[0], request[1], drawOne(t, 0, 0.3, 50, 1e7), drawKeySampling(t))
			next.IndexKeys, next.Surge = map[string]keySampling{"ByDay": drawKeySampling(t)}, workload.Surge{Shape: drawOne[workload.SurgeShape](t, "", "ramp", "spike"), PerSecond: 900, From: 2, Until: drawOne(t, 2.0, 5)}
			w.Loads = append(w.Loads, next)
		}
		report := runSimulation(t, db, w)
		for _, indexReport := range report.Indexes {
			for _, row := range indexReport.Partitions {
				for kind, series := range row.Units {
					var units float64
					for _, rate := range series {
						units += rate
					}
					// The bucket starts with one second of capacity, and the last request may overdraw it by one page.
					if maxUnits := float64(report.PartitionLimit[kind])*(w.Seconds+1) + 130; math.IsNaN(units) || units > maxUnits {
						t.Fatalf("%s served %v units, and may serve %v", row.ID, units, maxUnits)
					}
				}
			}
		}
	})
}
