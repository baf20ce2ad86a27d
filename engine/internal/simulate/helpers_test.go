package simulate_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/simulate"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

type (
	keySampling = workload.KeySampling
	loads       = []workload.Load
)

const read, write = schema.Read, schema.Write

func openWithTable(t *testing.T, definition string) enginetest.DB {
	db := enginetest.Open(t)
	db.CreateTable(definition)
	return db
}

func newLoad(operation, notation string, perSecond float64, keys keySampling) workload.Load {
	return workload.Load{Name: operation, Operation: operation, Request: string(enginetest.ExpandNotation(notation)), PerSecond: perSecond, Keys: keys}
}

func newPutLoad(perSecond float64, keys keySampling) workload.Load {
	return newLoad("PutItem", `{TableName: "Tab", Item: {pk: "key", sk: 1, day: "monday", rank: 1}}`, perSecond, keys)
}

// reporter is the subset of testing.T that rapid.T also implements.
type reporter interface {
	enginetest.T
	Errorf(format string, args ...any)
}

// runSimulation simulates w to its end, and checks that the report's totals are consistent.
func runSimulation(t reporter, db enginetest.DB, w core.Workload) *simulate.Report {
	t.Helper()
	progress, err := db.StartSimulation(w)
	for err == nil && progress.Report == nil {
		progress, err = db.StepSimulation()
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	var unattributed float64
	for _, load := range progress.Report.Loads {
		if load.Served+load.Throttled+load.Rejected != load.Offered {
			t.Errorf("%v served, %v throttled and %v rejected of %v", load.Served, load.Throttled, load.Rejected, load.Offered)
		}
		unattributed += load.Throttled
	}
	for _, indexReport := range progress.Report.Indexes {
		for _, throttle := range indexReport.Throttles {
			unattributed -= throttle.Requests
		}
	}
	if unattributed != 0 {
		t.Errorf("%v throttled requests have no reason", unattributed)
	}
	return progress.Report
}

// computeServedRate returns the first load's mean served requests per second over the seconds [from, to).
func computeServedRate(report *simulate.Report, from, to int) float64 {
	frames := report.Loads[0].Series.Served[from/report.FrameSeconds : to/report.FrameSeconds]
	var sum float64
	for _, rate := range frames {
		sum += rate
	}
	return sum / float64(len(frames))
}

func countSplits(indexReport *simulate.IndexReport, cause string) (count int) {
	for _, row := range indexReport.Partitions {
		if row.Split != nil && row.Split.Cause == cause {
			count++
		}
	}
	return count
}

func assertBetween(t *testing.T, label string, actual, minValue, maxValue float64) {
	t.Helper()
	if !(actual >= minValue && actual <= maxValue) {
		t.Errorf("%s: %v, expected %v to %v", label, actual, minValue, maxValue)
	}
}

func assertEqual[Value comparable](t *testing.T, label string, actual, expected Value) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: %v, expected %v", label, actual, expected)
	}
}
