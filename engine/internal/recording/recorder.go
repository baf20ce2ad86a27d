package recording

import (
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// The limits of one Recorder.
const (
	// MaxShapes and maxShapeBytes limit the groups and the text of their shapes. Requests of further shapes are counted
	// under overflowShape.
	MaxShapes     = 5000
	maxShapeBytes = 2 << 20
)

// Event describes one request after its execution.
type Event struct {
	// Shape is not modified afterwards, and ShapeID is its ComputeID.
	Shape   *Shape
	ShapeID uint64
	// Input is the parsed request, or nil. BodyBytes is the size of its JSON.
	Input     *wire.Node
	BodyBytes int
	// Activity is what the store did. Units and VectorBytes are what the request consumed.
	Activity store.Recording
	trace.Units
	VectorBytes int
	// ErrorName is the name of the exception, or "" if the request succeeded.
	ErrorName string
	// StartCursor is the request's ExclusiveStartKey or NextToken, and NextCursor is the one in its response.
	StartCursor, NextCursor string
}

// Reset clears e for another request. It retains no reference to a database.
func (e *Event) Reset() {
	samples, changes := e.Activity.Touches, e.Activity.Changes
	clear(samples)
	clear(changes)
	*e = Event{}
	e.Activity.Touches = samples[:0]
	e.Activity.Changes = changes[:0]
}

// Recorder accumulates the events of any number of databases. The zero Recorder is empty and ready to use. It is not safe
// for concurrent use.
type Recorder struct {
	// IsMemoryFull, if not nil, is called for each new shape. While it returns true, no group is added.
	IsMemoryFull func() bool

	groups   map[uint64]*groupState
	sketches map[string]*keySketch
	// openCursors counts the truncated first pages that no request has continued yet, by the hash of their shape and cursor.
	openCursors              map[uint64]int
	shapeBytes, exampleBytes int
	// eventCount is the number of events that the sketches have received.
	eventCount int
}

// groupState is a Group with the evidence for its findings.
type groupState struct {
	Group
	// discardedCount is the number of items that filters discarded.
	discardedCount int
	// fetchedCount is the number of items that LSI reads fetched from the table, for fetchUnits.
	fetchedCount int
	fetchUnits   float64
	// unfollowedCount is the number of the group's requests in Recorder.openCursors.
	unfollowedCount int
	// hasFinalExample is set once Example is a request that wrote or returned an item.
	hasFinalExample bool
	runs            runTotals
	// sketches caches the elements of Recorder.sketches that the group's requests have used.
	sketches []*keySketch
}

// Feed passes the events of one database to a Recorder. It holds the state that depends on their order.
type Feed struct {
	Recorder *Recorder

	// operation is that of the last event, and runs has an element for each of its shapes since it last changed.
	operation string
	runs      []run
}

// Add records event, and keeps no reference to it.
func (f *Feed) Add(event *Event) {
	r := f.Recorder
	g := r.ensureGroup(event.Shape, event.ShapeID)
	g.addEvent(event)
	r.trackHotKeys(g, event)
	if event.ErrorName != "" {
		return
	}
	r.keepExample(g, event)
	r.trackCursors(g, event)
	f.trackRun(g, event)
}

// ensureGroup returns the group of shape, whose hash is id. It creates the group if it fits within the limits.
func (r *Recorder) ensureGroup(shape *Shape, id uint64) *groupState {
	if g := r.groups[id]; g != nil {
		return g
	}
	shapeBytes := r.shapeBytes + len(shape.Table) + len(shape.Expressions)
	if shape != &overflowShape && (len(r.groups) >= MaxShapes || shapeBytes > maxShapeBytes || r.IsMemoryFull != nil && r.IsMemoryFull()) {
		return r.ensureGroup(&overflowShape, 0)
	}
	if r.groups == nil {
		r.groups = map[uint64]*groupState{}
		r.sketches = map[string]*keySketch{}
		r.openCursors = map[uint64]int{}
	}
	g := &groupState{}
	g.Shape = *shape
	r.groups[id] = g
	r.shapeBytes = shapeBytes
	return g
}

func (g *groupState) addEvent(event *Event) {
	activity := &event.Activity
	g.RequestCount++
	g.ReadUnits += event.ReadUnits
	g.WriteUnits += event.WriteUnits
	g.VectorBytes += event.VectorBytes
	g.ItemsRead += activity.ItemsRead
	if units := event.ReadUnits + event.WriteUnits; units > 0 || event.VectorBytes > 0 {
		g.ChargedCount++
		g.MaxUnits = max(g.MaxUnits, units)
		g.MaxVectorBytes = max(g.MaxVectorBytes, event.VectorBytes)
	}
	if strings.HasPrefix(event.Shape.Operation, "Batch") {
		g.addBatchItems(activity.Touches)
	}
	if activity.HasScanned || event.Shape.Operation == "Scan" {
		g.ScanCount++
	}
	if event.ErrorName != "" {
		g.ErrorCount++
		g.addErrors(event.ErrorName, 1)
		return
	}
	g.ItemsReturned += activity.ItemsAccepted
	g.fetchedCount += activity.ItemsFetched
	g.fetchUnits += activity.FetchUnits
	// A search reads every candidate, and is not charged for those that it does not return.
	if event.VectorBytes == 0 {
		g.discardedCount += activity.ItemsRead - activity.ItemsAccepted
	}
}

// addBatchItems adds the items of one batch. In samples, the charge of an item's table precedes those of its indexes.
func (g *groupState) addBatchItems(samples []store.CapacitySample) {
	itemUnits := 0.0
	for _, sample := range samples {
		if sample.Index == sample.Index.Table.Primary() {
			g.BatchItemCount++
			itemUnits = 0
		}
		itemUnits += sample.Units
		g.MaxItemUnits = max(g.MaxItemUnits, itemUnits)
	}
}

// EstimateMemoryBytes returns the approximate size of r on the heap.
func (r *Recorder) EstimateMemoryBytes() int {
	const bytesPerGroup, bytesPerSketch, bytesPerCursor = 400, 600, 48
	return r.shapeBytes + r.exampleBytes + len(r.groups)*bytesPerGroup + len(r.sketches)*bytesPerSketch + len(r.openCursors)*bytesPerCursor
}

// BuildReport returns the report of the events so far. If includeValues is set, it has example requests and the values of
// hot keys. It does not change when r does.
func (r *Recorder) BuildReport(includeValues bool) Report {
	report := Report{ReportVersion: formatVersion}
	groupsByKey := map[string]*groupState{}
	for _, g := range r.groups {
		groupsByKey[g.buildSortKey()] = g
	}
	for _, sortKey := range sortKeys(groupsByKey) {
		g := groupsByKey[sortKey]
		group := g.Group
		group.Errors = nil
		for name, count := range g.Errors {
			group.addErrors(name, count)
		}
		if !includeValues {
			group.Example = nil
			group.ExampleSetup = nil
		}
		report.add(&group.Totals)
		report.Groups = append(report.Groups, group)
		report.Findings = g.appendFindings(report.Findings)
	}
	for _, sortKey := range sortKeys(r.sketches) {
		report.Findings = r.sketches[sortKey].appendFinding(report.Findings, includeValues)
	}
	return report
}

// sortKeys returns the keys of entries in ascending order.
func sortKeys[Value any](entries map[string]*Value) (keys []string) {
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
