package store

import (
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

// Recording collects the capacity that requests consume and the items that they read, at a fraction of the cost of a trace.
// A simulation replays it at other keys, and package recording adds it to a report.
type Recording struct {
	Touches []CapacitySample
	// Changes are the changes that were committed, or charged for without being committed.
	Changes []*Change
	// Read and Page are the argument and the result of the last call to Request.Read.
	Read ReadSpec
	Page Page
	// ItemsRead is as in a trace, and ItemsAccepted is the number of those that were added to a response.
	ItemsRead, ItemsAccepted int
	// ItemsFetched is the number of items that reads of an LSI fetched from the table, for FetchUnits.
	ItemsFetched int
	FetchUnits   float64
	// HasScanned is set once a Scan has been attempted, even if it was throttled.
	HasScanned bool
}

// CapacitySample is an amount of capacity that was consumed at one key of an index.
type CapacitySample struct {
	Index *Index
	Key   key.Key
	Use   schema.CapacityKind
	Units float64
}

// addSample appends sample to the recording. It does nothing if recording is nil.
func (recording *Recording) addSample(sample CapacitySample) {
	if recording != nil {
		recording.Touches = append(recording.Touches, sample)
	}
}

// addChange appends change to the recording. It does nothing if recording is nil.
func (recording *Recording) addChange(change *Change) {
	if recording != nil {
		recording.Changes = append(recording.Changes, change)
	}
}

// countItems adds to ItemsRead and ItemsAccepted. It does nothing if recording is nil.
func (recording *Recording) countItems(readCount, acceptedCount int) {
	if recording != nil {
		recording.ItemsRead += readCount
		recording.ItemsAccepted += acceptedCount
	}
}

// setLastRead copies spec and page into the recording. It does nothing if recording is nil.
func (recording *Recording) setLastRead(spec *ReadSpec, page *Page) {
	if recording != nil {
		recording.Read = *spec
		recording.Page = *page
	}
}

// AveragesPerEntry returns the mean number of bytes that an evaluated entry counted toward MaxPageBytes, and the mean
// number of blocks fetched for it. The page must not be empty.
func (p *Page) AveragesPerEntry() (meteredBytes, fetchedBlocks float64) {
	return float64(p.usedBytes()) / float64(p.ScannedCount), float64(p.fetchedBlocks) / float64(p.ScannedCount)
}

// GetEntryBytes returns the total size of the entries evaluated, for which the index consumes capacity.
func (p *Page) GetEntryBytes() int { return p.entryBytes }

// AddSyntheticEntry inserts an entry that has no item and represents bytes of simulated data near k, then splits for size
// as a write would. k must not be in ix already. Afterwards, ix must not be read by any request.
func (r *Request) AddSyntheticEntry(ix *Index, k key.Key, bytes int) {
	if ix.mustKeepCollections() {
		ix.Table.resizeCollection(k, bytes)
	}
	if len(ix.PartitionMap.Partitions) >= partition.MaxPartitions {
		// The entry is only needed to choose split keys, and no further split is possible.
		ix.PartitionMap.AddCounts(ix.Slot, k, 0, bytes)
		return
	}
	ix.replaceEntry(nil, &Entry{Key: k, Size: bytes})
	r.splitForSize(ix, k)
}
