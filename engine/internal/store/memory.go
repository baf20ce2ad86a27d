package store

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

// This file protects a heap of a fixed size, which several databases may share. The limits in limits.go bound the data
// between requests, but a request also retains everything that it replaces until it ends. Writes, backfills and restores
// therefore poll Database.IsHeapExhausted as they allocate, and fail while there is still enough memory to roll back.

const (
	heapCheckIntervalBytes = 512 << 10
	// partitionMemoryBytes is the approximate memory of one partition.
	partitionMemoryBytes = 1 << 10
	// changeMemoryBytes is the approximate memory of a Change with its rollback record and its stream record's entry.
	changeMemoryBytes = 1 << 10
)

// EstimateMemoryBytes returns the approximate heap that the data uses between requests, without any undo history or
// checkpoint.
func (db *Database) EstimateMemoryBytes() int {
	// The allocator rounds sizes up, by at most an eighth.
	totalBytes := (db.state.storedBytes + db.state.sumKeyBytes()) * 9 / 8
	for _, t := range db.state.tables {
		totalBytes += t.pendingBytes
	}
	return totalBytes + db.countPartitions()*partitionMemoryBytes
}

// sumKeyBytes returns the length of the encoded keys of all index entries, which storedBytes does not include.
func (s *state) sumKeyBytes() (totalBytes int) {
	for _, t := range s.tables {
		for _, ix := range t.Indexes {
			totalBytes += ix.entries.keyBytes
		}
	}
	return totalBytes
}

// sumKeyBytes returns the length of the encoded keys of the entries that c removes, and of those that it inserts.
func (c *Change) sumKeyBytes() (before, after int) {
	for _, ic := range c.indexChanges {
		before += ic.before.keyBytes()
		after += ic.after.keyBytes()
	}
	return before, after
}

// estimateAllocatedBytes returns the approximate memory that preparing and committing c allocates.
func (c *Change) estimateAllocatedBytes() int {
	keyBytesBefore, keyBytesAfter := c.sumKeyBytes()
	totalBytes := changeMemoryBytes + len(c.After) + keyBytesBefore + keyBytesAfter + 2*entryOverheadBytes*len(c.indexChanges)
	for i, ic := range c.indexChanges {
		if c.Table.Indexes[i].Kind == schema.Vector {
			totalBytes += ic.before.size() + ic.after.size()
		}
	}
	if c.Table.Definition.Stream.ViewType != "" {
		totalBytes += len(c.Before) + len(c.After)
	}
	if c.Table.Definition.Recovery.Days != 0 {
		totalBytes += changeMemoryBytes + len(c.Before)
	}
	return totalBytes
}

// CheckHeap counts allocatedBytes toward the next poll of IsHeapExhausted, and returns an error if that poll is due and
// returns true.
func (db *Database) CheckHeap(allocatedBytes int) error {
	db.bytesSinceHeapCheck += allocatedBytes
	if db.bytesSinceHeapCheck < heapCheckIntervalBytes || db.IsHeapExhausted == nil {
		return nil
	}
	db.bytesSinceHeapCheck = 0
	if !db.IsHeapExhausted() {
		return nil
	}
	return apierror.New("MemoryLimitExceededException",
		"This request needs more memory than the engine has beside the database, and changed nothing. Split it, or delete data.")
}
