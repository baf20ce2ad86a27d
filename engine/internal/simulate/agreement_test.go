package simulate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// requestSource is a load with a generator of the real requests that it models.
type requestSource struct {
	workload.Load
	request func(*rand.Rand) string
}

// formatKeyName returns the name that a simulation gives to the key of rank.
func formatKeyName(rank int) string {
	if rank == 0 {
		return "key"
	}
	return fmt.Sprint("key-", rank+1)
}

func newPutSource(perSecond float64, keys keySampling, bytes int, rank func(*rand.Rand) int) requestSource {
	filler := strings.Repeat("x", bytes)
	request := func(rank, sortKey int) string {
		return fmt.Sprintf(`{"TableName":"Tab","Item":{"pk":{"S":%q},"sk":{"N":"%d"},"day":{"S":"monday"},"filler":{"S":"%s"}}}`, formatKeyName(rank), sortKey, filler)
	}
	return requestSource{
		workload.Load{Name: "put", Operation: "PutItem", Request: request(0, 0), PerSecond: perSecond, Keys: keys, IndexKeys: map[string]keySampling{"ByDay": {Kind: "hot"}}},
		func(random *rand.Rand) string { return request(rank(random), random.IntN(30_000_000/(bytes+1))) },
	}
}

func sampleFirstRank(*rand.Rand) int { return 0 }

func newZipfSampler(count int) func(*rand.Rand) int {
	return func(random *rand.Rand) int {
		for {
			if rank := random.IntN(count); random.Float64()*float64(rank+1) < 1 {
				return rank
			}
		}
	}
}

// sendRealRequests sends each millisecond's requests through Call in random order, and returns the number served for
// each source.
func sendRealRequests(db enginetest.DB, seconds int, sources []requestSource) []float64 {
	db.MustConfigure(`{throttle: true}`)
	random := rand.New(rand.NewPCG(1, 2))
	served, carry := make([]float64, len(sources)), make([]float64, len(sources))
	for range seconds * 1000 {
		var due []int
		for i, s := range sources {
			carry[i] += s.PerSecond / 1000 * 2 * random.Float64()
			for ; carry[i] >= 1; carry[i]-- {
				due = append(due, i)
			}
		}
		random.Shuffle(len(due), func(a, b int) { due[a], due[b] = due[b], due[a] })
		for _, i := range due {
			if db.Call(sources[i].Operation, []byte(sources[i].request(random)), false).Status == 200 {
				served[i]++
			}
		}
		db.AdvanceClock(1)
	}
	return served
}

func TestSimulationMatchesRealRequests(t *testing.T) {
	hot := keySampling{Kind: "hot"}
	for _, test := range []struct {
		name, table, settings string
		seconds               int
		sources               []requestSource
		long                  bool
	}{
		{name: "few keys", table: compositeKeyTable, seconds: 10, sources: []requestSource{newPutSource(4500, keySampling{Count: 6}, 0, func(r *rand.Rand) int { return r.IntN(6) })}},
		{name: "Zipf", table: compositeKeyTable, seconds: 10, sources: []requestSource{newPutSource(4000, keySampling{Kind: "zipf", Count: 20}, 0, newZipfSampler(20))}},
		{name: "a small bucket", table: compositeKeyTable + " provisioned=1/2", seconds: 60, sources: []requestSource{newPutSource(300, hot, 2500, sampleFirstRank)}},
		{name: "a hot GSI", table: compositeKeyTable + " gsi=ByDay,day", seconds: 10, sources: []requestSource{newPutSource(2000, keySampling{Count: 500}, 0, func(r *rand.Rand) int { return r.IntN(500) })}},
		{name: "a full collection", table: compositeKeyTable + " lsi=ByDay,day", settings: `{limits: {itemCollectionBytes: 500000}}`, seconds: 10, sources: []requestSource{newPutSource(100, hot, 500, sampleFirstRank)}},
		{name: "a low rate and a high rate on one key", table: compositeKeyTable, seconds: 60, long: true, sources: []requestSource{newPutSource(2500, hot, 0, sampleFirstRank), newPutSource(20, hot, 0, sampleFirstRank)}},
		{name: "a split for heat", table: compositeKeyTable, seconds: 480, long: true, sources: []requestSource{newPutSource(120, hot, 15_000, sampleFirstRank)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.long && testing.Short() {
				t.Skip("hundreds of megabytes of real requests")
			}
			db, w := openWithTable(t, test.table), core.Workload{Seconds: float64(test.seconds)}
			if test.settings != "" {
				db.MustConfigure(test.settings)
			}
			for _, s := range test.sources {
				w.Loads = append(w.Loads, s.Load)
			}
			report := runSimulation(t, db, w)
			for i, realCount := range sendRealRequests(db, test.seconds, test.sources) {
				// The sampling error of either count is about its square root.
				tolerance := 0.02*realCount + 3*math.Sqrt(realCount)
				assertBetween(t, "requests served", report.Loads[i].Served, realCount-tolerance, realCount+tolerance)
				assertBetween(t, "share served", realCount/report.Loads[i].Offered, 0.01, 0.95)
			}
			layout, _ := db.Layout(core.TableName{Table: "Tab"})
			assertEqual(t, "partitions", len(report.Indexes[0].Partitions), len(layout.Partitions))
		})
	}
}
