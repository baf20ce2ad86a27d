package recording

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/key"
)

const (
	// minReadRunItems and minWriteRunItems are the thresholds of FindingRequestRun. A test often writes a few fixtures.
	minReadRunItems  = 5
	minWriteRunItems = 10
	// maxInterleavedRuns is the number of shapes that are followed while the operation stays the same.
	maxInterleavedRuns = 8
)

// run is the requests of one group, since the last successful request of another operation.
type run struct {
	group *groupState
	// uncountedRequests is the number of requests that are not in group.runs, because the run is below its threshold.
	uncountedRequests int
	// keys[:keyCount] are the run's first distinct keys, up to its threshold.
	keys     [minWriteRunItems]key.Key
	keyCount int
	// spansCollections is set once the run has had two partition keys.
	spansCollections bool
}

// runTotals is the sum over the runs of one group that reached their threshold.
type runTotals struct {
	requestCount     int
	spansCollections bool
}

// selectReplacement returns the operation that can replace the runs of operation.
func (t *runTotals) selectReplacement(operation string) string {
	switch {
	case operation != "GetItem":
		return "BatchWriteItem"
	case t.spansCollections:
		return "BatchGetItem"
	}
	return "Query"
}

// getRunThreshold returns the number of distinct items at which requests like event are a finding, or 0 if no batch can
// replace them.
func getRunThreshold(event *Event) int {
	switch event.Shape.Operation {
	case "GetItem":
		return minReadRunItems
	case "PutItem", "DeleteItem":
		// BatchWriteItem has no conditions and returns no items.
		if event.Shape.Expressions == "" && event.Input.Get("ReturnValues").Text() != "ALL_OLD" {
			return minWriteRunItems
		}
	}
	return 0
}

// EndRuns keeps later requests out of the runs so far.
func (f *Feed) EndRuns() { f.runs = f.runs[:0] }

// trackRun adds event, a successful request of g, to its run. An event of another operation ends all runs.
func (f *Feed) trackRun(g *groupState, event *Event) {
	if f.operation != event.Shape.Operation {
		f.operation = event.Shape.Operation
		f.EndRuns()
	}
	threshold := getRunThreshold(event)
	if threshold == 0 {
		return
	}
	current := f.ensureRun(g)
	// The table is charged before its indexes.
	k := event.Activity.Touches[0].Key
	if current.keyCount < threshold && !slices.Contains(current.keys[:current.keyCount], k) {
		current.keys[current.keyCount] = k
		current.keyCount++
	}
	current.spansCollections = current.spansCollections || k.LeadingUint64() != current.keys[0].LeadingUint64()
	current.uncountedRequests++
	if current.keyCount == threshold {
		g.runs.requestCount += current.uncountedRequests
		g.runs.spansCollections = g.runs.spansCollections || current.spansCollections
		current.uncountedRequests = 0
	}
}

// ensureRun returns the run of g. If there is none it starts one, which may end the newest of the others.
func (f *Feed) ensureRun(g *groupState) *run {
	for i := range f.runs {
		if f.runs[i].group == g {
			return &f.runs[i]
		}
	}
	f.runs = append(f.runs[:min(len(f.runs), maxInterleavedRuns-1)], run{group: g})
	return &f.runs[len(f.runs)-1]
}
