package recording

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

const (
	// minHotKeyRequests is the threshold of FindingHotKey.
	minHotKeyRequests = 50
	// countersPerSketch is the number of partition keys that a keySketch follows at once.
	countersPerSketch = 8
	// maxSketches limits Recorder.sketches. Further tables and GSIs have no hot keys.
	maxSketches = 1000
)

// keySketch finds the partition key that consumes most of the units of a table or a GSI, with the Space-Saving algorithm.
// A key that has no counter takes over the one with the least weight, so a key with a majority always has one.
type keySketch struct {
	trace.Source
	totalUnits float64
	counters   [countersPerSketch]keyCounter
}

// keyCounter counts the traffic of one partition key since it took over the counter, which is a lower bound.
type keyCounter struct {
	hash uint64
	// weight is units, plus the weight that the counter had when it was taken over.
	units, weight float64
	requestCount  int
	// lastEvent is the Recorder.eventCount of the last request that was counted.
	lastEvent int
	// key is set when requestCount reaches minHotKeyRequests.
	key attr.Item
}

// trackHotKeys adds the units of event, a request of g, to the sketches. It ignores Scans, which address no key, and the
// later pages of a read, which are one access to their key.
func (r *Recorder) trackHotKeys(g *groupState, event *Event) {
	if event.Activity.HasScanned || event.StartCursor != "" {
		return
	}
	r.eventCount++
	for i := range event.Activity.Touches {
		sample := &event.Activity.Touches[i]
		owner := sample.Index.CapacityOwner()
		sketch := r.ensureSketch(g, owner.Source())
		if sketch == nil {
			continue
		}
		counter := sketch.addUnits(sample.Key.LeadingUint64(), sample.Units)
		if counter.lastEvent == r.eventCount {
			continue
		}
		counter.lastEvent = r.eventCount
		counter.requestCount++
		if counter.requestCount == minHotKeyRequests {
			counter.key = findPartitionKey(owner, sample.Key)
		}
	}
}

// ensureSketch returns the sketch of source, which a request of g has accessed. It returns nil if there is none and no room.
func (r *Recorder) ensureSketch(g *groupState, source trace.Source) *keySketch {
	for _, sketch := range g.sketches {
		if sketch.Source == source {
			return sketch
		}
	}
	sortKey := source.Table + "\x00" + string(source.Index)
	sketch := r.sketches[sortKey]
	if sketch == nil {
		if len(r.sketches) == maxSketches {
			return nil
		}
		sketch = &keySketch{Source: source}
		r.sketches[sortKey] = sketch
	}
	g.sketches = append(g.sketches, sketch)
	return sketch
}

// addUnits adds units to the partition key with the given hash, and returns its counter.
func (s *keySketch) addUnits(hash uint64, units float64) *keyCounter {
	counter := &s.counters[0]
	for i := range s.counters {
		candidate := &s.counters[i]
		if candidate.hash == hash {
			counter = candidate
			break
		}
		if candidate.weight < counter.weight {
			counter = candidate
		}
	}
	if counter.hash != hash {
		*counter = keyCounter{hash: hash, weight: counter.weight}
	}
	counter.units += units
	counter.weight += units
	s.totalUnits += units
	return counter
}

// findPartitionKey returns the partition key attributes of k, a key of ix, or a missing item if ix has no entry with them.
func findPartitionKey(ix *store.Index, k key.Key) (partitionKey attr.Item) {
	collection := ix.TruncateToCollection(k)
	ix.Walk(key.Range{From: collection, To: collection.PrefixEnd()}, func(entry *store.Entry) bool {
		partitionKey = entry.Item.Pick(schema.ListNames(ix.PartitionKey))
		return false
	})
	return partitionKey
}

// appendFinding appends the hot key of s, if it has one.
func (s *keySketch) appendFinding(findings []Finding, includeValues bool) []Finding {
	for i := range s.counters {
		counter := &s.counters[i]
		if counter.requestCount < minHotKeyRequests || 2*counter.units <= s.totalUnits {
			continue
		}
		finding := Finding{Kind: FindingHotKey, RequestCount: counter.requestCount, Units: counter.units, Percent: int(100 * counter.units / s.totalUnits)}
		finding.Table = s.Table
		finding.Index = s.Index
		finding.Message = finding.formatMessage()
		if includeValues {
			finding.Key = counter.key
		}
		findings = append(findings, finding)
	}
	return findings
}
