package store

import (
	"cmp"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

// This file bounds memory use. Items are limited by Limits.StoredBytes or by the memory of the process. Partitions,
// stream records (with recovery logs), system backups and pending writes are each limited to a quarter of Limits.StoredBytes. The items together with the
// encoded keys of their index entries are limited to 1.4 times Limits.StoredBytes.

const storageLimitErrorName = "StorageLimitExceededException"

// checkChangeLimits returns an error if committing c would exceed a storage limit or exhaust the heap.
func (r *Request) checkChangeLimits(c *Change) error {
	deltaBytes := c.storedBytesDelta()
	if err := r.checkStorageLimit(deltaBytes); err != nil {
		return err
	}
	keyBytesBefore, keyBytesAfter := c.sumKeyBytes()
	if err := r.checkKeyLimit(deltaBytes + keyBytesAfter - keyBytesBefore); err != nil {
		return err
	}
	return r.CheckHeap(c.estimateAllocatedBytes())
}

// checkBackfillLimits returns an error if a new index of indexBytes, with keys of keyBytes, would exceed a storage limit.
func (r *Request) checkBackfillLimits(indexBytes, keyBytes int) error {
	if limit := r.Settings.Limits.StoredBytes; limit > 0 && r.state.storedBytes+indexBytes > limit {
		return r.newStorageLimitError()
	}
	return r.checkKeyLimit(indexBytes + keyBytes)
}

// checkKeyLimit returns an error if deltaBytes is positive, and adding it to the stored bytes and the encoded keys would
// exceed their limit. Each index entry holds a copy of its keys, so long keys can use many times the stored bytes.
func (db *Database) checkKeyLimit(deltaBytes int) error {
	limit := db.Settings.Limits.StoredBytes * 7 / 5
	if limit == 0 || deltaBytes <= 0 || db.state.storedBytes+db.state.sumKeyBytes()+deltaBytes <= limit {
		return nil
	}
	return apierror.New(storageLimitErrorName, "With this request, the items and the keys of their index entries would exceed "+
		strconv.Itoa(limit)+" bytes, which is 1.4 times the database's size limit (limits.storedBytes). Delete items or indexes first.")
}

func (db *Database) newStorageLimitError() error {
	return apierror.New(storageLimitErrorName, "This request would exceed the database's size limit (limits.storedBytes) of "+
		strconv.Itoa(db.Settings.Limits.StoredBytes)+" bytes. Delete items, tables or backups first.")
}

// checkStorageLimit returns an error if adding deltaBytes would exceed Limits.StoredBytes, or if deltaBytes is positive and
// memory is nearly full. A negative deltaBytes is always allowed.
func (r *Request) checkStorageLimit(deltaBytes int) error {
	const memoryCheckIntervalBytes = 8 << 20
	limit := r.Settings.Limits.StoredBytes
	exceedsLimit := func() bool { return limit > 0 && deltaBytes >= 0 && r.state.storedBytes+deltaBytes > limit }
	if exceedsLimit() {
		// Expired metadata, such as the stream records of a deleted table, is freed only when its table is opened.
		r.openMetadataTable()
		r.discardSystemBackups(max(r.state.storedBytes+deltaBytes-limit, 0))
	}
	if exceedsLimit() {
		return r.newStorageLimitError()
	}
	if deltaBytes <= 0 {
		return nil
	}
	r.bytesSinceMemoryCheck += deltaBytes
	if r.bytesSinceMemoryCheck > memoryCheckIntervalBytes && r.IsMemoryFull != nil {
		if r.IsMemoryFull() {
			return apierror.New(storageLimitErrorName, "The engine has reached its memory limit, so it rejects writes that add data. "+
				"Existing data can still be read, exported and deleted.")
		}
		r.bytesSinceMemoryCheck = 0
	}
	return nil
}

// storedBytes returns the index's contribution to Database.StoredBytes. Secondary indexes share the table's items, so they
// contribute only the overhead per entry, and a vector index its copies. An asynchronous index's entries count from when
// they are queued, not when they are delivered.
func (ix *Index) storedBytes() int {
	count := ix.Count()
	overheadBytes := count.ItemCount*entryOverheadBytes + ix.vectorBytes
	if ix.Kind == schema.Primary {
		return count.Bytes + overheadBytes
	}
	for _, write := range ix.Table.pending {
		write.visitChanges(ix.Table, func(target *Index, ic indexChange) {
			if target == ix && ix.IsAsynchronous() {
				overheadBytes += ic.measureOverheadDelta(ix)
			}
		})
	}
	return overheadBytes
}

// auxiliaryLimitBytes returns the memory that each of partitions, stream records and pending writes may use: a quarter of
// Limits.StoredBytes, or 256 MB if that is not set.
//
//go:noinline
func (db *Database) auxiliaryLimitBytes() int {
	return cmp.Or(db.Settings.Limits.StoredBytes/4, 256<<20)
}

// maxPartitionCount returns the limit on the number of partitions in the database. A partition uses about 1 KB, so this is
// a quarter of Limits.StoredBytes (or of 1 GB if that is not set) in KB, but at least 64.
func (db *Database) maxPartitionCount() int {
	return max(cmp.Or(db.Settings.Limits.StoredBytes, 1<<30)/4096, 64)
}

// countPartitions returns the number of partitions in the database.
//
//go:noinline
func (db *Database) countPartitions() (count int) {
	for _, t := range db.state.tables {
		for _, ix := range t.Indexes {
			if ix.Kind != schema.Local {
				count += len(ix.PartitionMap.Partitions)
			}
		}
	}
	return count
}

// countSparePartitions returns how many partitions splits can still add. It may be negative.
func (db *Database) countSparePartitions() int { return db.maxPartitionCount() - db.countPartitions() }

// countRequiredPartitions returns how many partitions the tables and GSIs would have if they were recreated with the
// setting initialPartitions, as they are when a workspace file is opened.
func (db *Database) countRequiredPartitions(initialPartitions int) int {
	count := len(db.state.tables[0].Primary().PartitionMap.Partitions)
	for _, t := range db.state.listUserTables() {
		for _, ix := range t.Indexes {
			if ix.Kind != schema.Local {
				count += cmp.Or(initialPartitions, partition.CountRequired(&ix.Throughput))
			}
		}
	}
	return count
}

// exceedsPartitionLimit reports whether the table definitions require more than maxPartitionCount. The partitions that
// splits added are allowed besides, up to the same number. Otherwise the splits of a workspace file's first tables could
// leave no partition for its last.
func (db *Database) exceedsPartitionLimit() bool {
	limit := db.maxPartitionCount()
	return db.countRequiredPartitions(db.Settings.Limits.InitialPartitions) > limit || db.countPartitions() > 2*limit
}

// CheckInitialPartitions returns an error if the tables and GSIs could not be recreated with initialPartitions each.
func (db *Database) CheckInitialPartitions(initialPartitions int) error {
	currentCount := db.countRequiredPartitions(db.Settings.Limits.InitialPartitions)
	if db.countRequiredPartitions(initialPartitions) <= max(currentCount, db.maxPartitionCount()) {
		return nil
	}
	return apierror.Validation("limits.initialPartitions cannot be " + strconv.Itoa(initialPartitions) +
		": with that many for each table and GSI, the database would exceed its limit of " + strconv.Itoa(db.maxPartitionCount()) + " partitions")
}

func (db *Database) newPartitionLimitError() error {
	return apierror.New(storageLimitErrorName, "This request would give the database more partitions than its limit of "+
		strconv.Itoa(db.maxPartitionCount())+". Lower the throughput or delete tables first.")
}

// computeMaxPendingBytes returns the queue size above which the oldest pending writes of t are delivered early: the part of
// auxiliaryLimitBytes that the queues of the other tables do not use.
func (db *Database) computeMaxPendingBytes(t *Table) int {
	maxBytes := db.auxiliaryLimitBytes()
	for _, other := range db.state.tables {
		if other != t {
			maxBytes -= other.pendingBytes
		}
	}
	return max(maxBytes, 0)
}
