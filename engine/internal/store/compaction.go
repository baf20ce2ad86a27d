package store

const (
	// minLogBytes is the size below which a log is never worth replacing with a snapshot.
	minLogBytes = 256 << 10
	// typicalLayoutBytes is the approximate size of a table's recordTableLayout.
	typicalLayoutBytes = 512
)

// storeSize tracks the size of a store, and decides when to compact it by replacing it with a snapshot. The time to reopen
// a store is thereby proportional to its data and not to its history. The zero value describes an empty store.
type storeSize struct {
	totalBytes int
	// snapshotThresholdBytes is the value of totalBytes from which the log is too long.
	snapshotThresholdBytes int
	// peakDataBytes is the maximum of estimateDataBytes since the last snapshot was attempted.
	peakDataBytes int
}

// estimateDataBytes returns the approximate size of a snapshot of s.
func (s *state) estimateDataBytes() int { return s.storedBytes + len(s.tables)*typicalLayoutBytes }

// recordCommit records a commit that ends at endOffset and results in committed. A store's first commit is its snapshot.
//
//go:noinline
func (size *storeSize) recordCommit(endOffset int, committed *state) {
	if size.totalBytes == 0 {
		size.snapshotThresholdBytes = 2*endOffset + minLogBytes
	}
	size.totalBytes = endOffset
	size.peakDataBytes = max(size.peakDataBytes, committed.estimateDataBytes())
}

// needsSnapshot reports whether current should replace stored as a snapshot: the store is empty, its log would outgrow its
// snapshot, or the data has shrunk to a quarter of the store.
func (size *storeSize) needsSnapshot(stored, current *state) bool {
	dataBytes := current.estimateDataBytes()
	// If an import were appended, the next write, however small, would have to write all of its items again.
	addedBytes := max(dataBytes-stored.estimateDataBytes(), 0)
	// The estimate can be far too low. Requiring that it has halved keeps such data from causing a snapshot on every save.
	hasShrunk := dataBytes < size.peakDataBytes/2 && size.totalBytes > 4*(dataBytes+minLogBytes)
	return hasShrunk || size.totalBytes+addedBytes >= size.snapshotThresholdBytes
}

// postponeSnapshot is called when a snapshot of current could not be stored. It defers the next attempt until the store
// has grown by a quarter or the data has halved, so that failed attempts take amortized constant time per byte written.
func (size *storeSize) postponeSnapshot(current *state) {
	size.snapshotThresholdBytes = size.totalBytes + size.totalBytes/4 + minLogBytes
	size.peakDataBytes = current.estimateDataBytes()
}
