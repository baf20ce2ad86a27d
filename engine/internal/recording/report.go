// Package recording summarizes the requests that an application sends, in memory that grows with their shapes and not
// with their number.
//
// Package api describes each request as an Event. A Feed passes the events of one database to a Recorder, which adds them
// to the group of their Shape and applies the rules of the findings. The resulting Report can be written as JSON or
// Markdown, checked against limits, and compared with a baseline.
package recording

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// formatVersion is the version of a Report's JSON, which users commit as a baseline.
const formatVersion = 1

// Report is the summary of a recording. Unless it was requested with `includeValues`, it contains no attribute value.
type Report struct {
	// ReportVersion is the version of this format.
	ReportVersion int `json:"reportVersion"`
	Totals
	// Groups has one element for each request shape, ordered by table, operation, index and expressions.
	Groups []Group `json:"groups"`
	// Findings are in the order of their groups, followed by the hot keys.
	Findings []Finding `json:"findings"`
}

// Totals is the sum over a set of requests. Its figures are those of the requests' traces.
type Totals struct {
	// RequestCount includes failed requests. Each page and each retry is one request.
	RequestCount int `json:"requestCount"`
	ErrorCount   int `json:"errorCount"`
	trace.Units
	// VectorBytes is what vector indexes metered. It adds nothing to the units.
	VectorBytes int `json:"vectorBytes,omitzero"`
	// ItemsRead counts the items or index entries that were evaluated, before any filter.
	ItemsRead     int `json:"itemsRead"`
	ItemsReturned int `json:"itemsReturned"`
}

func (t *Totals) add(other *Totals) {
	t.RequestCount += other.RequestCount
	t.ErrorCount += other.ErrorCount
	t.ReadUnits += other.ReadUnits
	t.WriteUnits += other.WriteUnits
	t.VectorBytes += other.VectorBytes
	t.ItemsRead += other.ItemsRead
	t.ItemsReturned += other.ItemsReturned
}

func (t *Totals) sumUnits() float64 { return t.ReadUnits + t.WriteUnits }

// Group is the requests that have one shape.
type Group struct {
	Shape
	Totals
	// ScanCount is the number of requests that ran as a Scan, which a PartiQL SELECT can too.
	ScanCount int `json:"scanCount,omitzero"`
	// ChargedCount is the number of requests that consumed capacity or vector bytes.
	ChargedCount int `json:"chargedCount"`
	// MaxUnits is the most that one request consumed, and so is MaxVectorBytes.
	MaxUnits       float64 `json:"maxUnits"`
	MaxVectorBytes int     `json:"maxVectorBytes,omitzero"`
	// BatchItemCount is the number of items that the requests were charged for, if they are batches. MaxItemUnits is the
	// most that one of those consumed, indexes included.
	BatchItemCount int     `json:"batchItemCount,omitzero"`
	MaxItemUnits   float64 `json:"maxItemUnits,omitzero"`
	// Errors counts the failed requests by exception name.
	Errors map[string]int `json:"errors,omitzero"`
	// Example is the first successful read or write of at most 64 KB that did not continue a page, preferably one that
	// found an item. It needs `includeValues`.
	Example wire.Raw `json:"example,omitzero"`
	// ExampleSetup is the calls that return the items that Example wrote or checked to their state before it.
	ExampleSetup wire.Raw `json:"exampleSetup,omitzero" ts:"Call[]"`
}

// addErrors adds count to the element of g.Errors for the exception name.
func (g *Group) addErrors(name string, count int) {
	if g.Errors == nil {
		g.Errors = map[string]int{}
	}
	g.Errors[name] += count
}

// addTotals adds the figures of other to g, except for Errors.
func (g *Group) addTotals(other *Group) {
	g.add(&other.Totals)
	g.ScanCount += other.ScanCount
	g.ChargedCount += other.ChargedCount
	g.MaxUnits = max(g.MaxUnits, other.MaxUnits)
	g.MaxVectorBytes = max(g.MaxVectorBytes, other.MaxVectorBytes)
	g.BatchItemCount += other.BatchItemCount
	g.MaxItemUnits = max(g.MaxItemUnits, other.MaxItemUnits)
}

// Validate returns an error unless r was decoded from a whole report. name identifies r in the message.
func (r *Report) Validate(name string) error {
	requestCount := 0
	for i := range r.Groups {
		requestCount += r.Groups[i].RequestCount
	}
	switch {
	case r.ReportVersion < 1:
		return apierror.New("TypeError", name+" is not a report of recordRequests or of `dynascope serve --report`: it has no reportVersion.")
	case r.ReportVersion > formatVersion:
		return apierror.New("TypeError", name+" has reportVersion "+formatInt(r.ReportVersion)+", which needs a newer release of Dynascope.")
	case requestCount != r.RequestCount:
		return apierror.New("TypeError", name+" is incomplete: its requestCount is "+formatInt(r.RequestCount)+", but its groups have "+formatCount(requestCount, "request")+".")
	}
	return nil
}
