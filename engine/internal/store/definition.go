package store

import (
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// saveSchemaRollbackPoint forks the state, once per request, so that Do can roll back a change to the table definitions.
// Any *Table that the request opened earlier must be opened again.
//
//go:noinline
func (r *Request) saveSchemaRollbackPoint() {
	if r.schemaRollbackPoint == nil {
		before := r.state.fork()
		r.schemaRollbackPoint = &before
	}
}

// CreateTable adds an empty table and returns it. definition.Name must not be in use. It sets the ID, creation time and
// warm throughput in definition.
func (r *Request) CreateTable(definition *schema.Table) *Table {
	r.saveSchemaRollbackPoint()
	revision := r.advanceRevision()
	definition.ID = r.generateTableID(definition.Name, revision)
	definition.Created = r.Now
	updateWarmThroughput(definition)
	t := r.addTable(definition)
	r.recordEdit(0)
	return t
}

// generateTableID returns an ID in the format of a version 4 UUID. It is a hash of name, revision, the seed and the
// clock, so the same requests always produce the same ID.
func (db *Database) generateTableID(name string, revision int64) string {
	sum := md5.Sum(strconv.AppendInt([]byte(name), (db.Seed^db.Now<<20)+revision, 10))
	digits := hex.EncodeToString(sum[:])
	return digits[:8] + "-" + digits[8:12] + "-4" + digits[13:16] + "-8" + digits[17:20] + "-" + digits[20:]
}

// updateWarmThroughput raises the warm throughput of each index to at least its provisioned throughput or, in on-demand
// mode, schema.InitialOnDemandUnits.
func updateWarmThroughput(definition *schema.Table) {
	for i := range definition.Indexes {
		if definition.Indexes[i].Kind == schema.Vector {
			continue
		}
		throughput := &definition.Indexes[i].Throughput
		minUnits := throughput.Provisioned
		if definition.OnDemand {
			minUnits = schema.InitialOnDemandUnits
		}
		throughput.Warm = throughput.Warm.Max(minUnits)
	}
}

// addTable inserts an empty table with the given definition into the state and returns it.
func (db *Database) addTable(definition *schema.Table) *Table {
	t := &Table{Definition: definition, owner: db.state.owner}
	for i := range definition.Indexes {
		t.Indexes = append(t.Indexes, db.createIndex(t, i))
	}
	t.layoutRevision = db.advanceRevision()
	position, _ := db.state.searchTables(definition.Name)
	db.state.tables = slices.Insert(db.state.tables, position, t)
	return t
}

var partitionIDPrefixes = map[schema.IndexKind]string{schema.Primary: "P", schema.Global: "G", schema.Vector: "V"}

// createIndex returns an empty index for t.Definition.Indexes[i], with its initial partitions. An LSI uses the partitions
// of the primary index, and makes t track the sizes of its item collections.
func (db *Database) createIndex(t *Table, i int) *Index {
	ix := newIndex(t, &t.Definition.Indexes[i])
	if ix.Kind == schema.Local {
		ix.PartitionMap = t.Primary().PartitionMap
		ix.Slot = i
		t.collections = newTree()
		return ix
	}
	partitionCount := db.Settings.Limits.InitialPartitions
	if partitionCount == 0 {
		partitionCount = partition.CountRequired(&ix.Throughput)
	}
	ix.PartitionMap = partition.NewMap(partitionIDPrefixes[ix.Kind], partitionCount)
	ix.PartitionMap.ConfigureBuckets(&ix.Throughput, db.Now)
	return ix
}

// DropTable deletes the named table, which must exist.
func (r *Request) DropTable(name string) {
	r.saveSchemaRollbackPoint()
	t := r.state.findTable(name)
	r.deleteWriteTimes(t)
	r.resetRecoveryLog(t, false)
	removedBytes := r.removeTable(name)
	r.recordEdit(removedBytes)
}

// removeTable removes the named table from the state and returns the resulting decrease in StoredBytes.
func (db *Database) removeTable(name string) (removedBytes int) {
	position, _ := db.state.searchTables(name)
	for _, ix := range db.state.tables[position].Indexes {
		removedBytes += ix.storedBytes()
	}
	db.state.tables = slices.Delete(db.state.tables, position, position+1)
	db.state.storedBytes -= removedBytes
	db.advanceRevision()
	return removedBytes
}

// RedefineTable replaces the definition of an existing table and returns the table. definition must be an edited clone of
// the current one, with the same key schema and LSIs. Depending on the differences, RedefineTable builds or drops indexes,
// resizes token buckets, splits partitions for increased throughput, and enables or disables expiry and recovery.
func (r *Request) RedefineTable(definition *schema.Table) *Table {
	r.saveSchemaRollbackPoint()
	t := r.openAnyTable(definition.Name)
	updateWarmThroughput(definition)
	if definition.TimeToLive != t.Definition.TimeToLive {
		r.deleteWriteTimes(t)
		definition.TimeToLiveEnabledAt = r.newActivationTime()
	}
	if isEnabled := definition.Recovery.Days != 0; isEnabled != (t.Definition.Recovery.Days != 0) {
		r.resetRecoveryLog(t, isEnabled)
	}
	previousBytes := r.state.storedBytes
	r.applyDefinition(t, definition)
	// The undo history retains a deleted index, which for a vector index can be as large as the table.
	droppedBytes := max(0, previousBytes-r.state.storedBytes)
	r.processExpiries(t)
	r.recordEdit(droppedBytes)
	return t
}

// detachDefinition gives t a shallow copy of its definition, which the copies of t do not share, and returns it for editing.
//
//go:noinline
func (db *Database) detachDefinition(t *Table) *schema.Table {
	definition := *t.Definition
	t.Definition = &definition
	t.layoutRevision = db.advanceRevision()
	return t.Definition
}

// applyDefinition sets t.Definition, updates the indexes and partitions of t to match, and discards an outdated expiry
// schedule.
func (r *Request) applyDefinition(t *Table, definition *schema.Table) {
	oldDefinition, oldIndexes := t.Definition, t.Indexes
	for _, ix := range oldIndexes {
		isRetained := slices.ContainsFunc(definition.Indexes, func(other schema.Index) bool { return ix.HasSameEntries(&other) })
		if !isRetained {
			// Pending writes refer to indexes by name, so they must be delivered before the name can be reused.
			r.deliverWrites(t, len(t.pending))
			r.state.storedBytes -= ix.storedBytes()
		}
	}
	t.Definition = definition
	if addsVectorAttribute(oldDefinition, definition) || addsVectorAttribute(definition, oldDefinition) {
		// Pending writes hold entries that were measured under the old definition.
		r.deliverWrites(t, len(t.pending))
		r.remeasureItems(t)
	}
	t.Indexes = nil
	for i := range definition.Indexes {
		indexDefinition := &definition.Indexes[i]
		oldPosition := slices.IndexFunc(oldIndexes, func(ix *Index) bool { return ix.HasSameEntries(indexDefinition) })
		if oldPosition < 0 {
			t.Indexes = append(t.Indexes, r.createIndex(t, i))
			r.backfillIndex(t.Indexes[i])
			continue
		}
		ix := oldIndexes[oldPosition]
		oldRequiredCount := partition.CountRequired(&ix.Throughput)
		ix.Index = indexDefinition
		t.Indexes = append(t.Indexes, ix)
		if ix.Kind != schema.Local {
			ix.PartitionMap.ConfigureBuckets(&ix.Throughput, r.Now)
			if requiredCount := partition.CountRequired(&ix.Throughput); requiredCount > oldRequiredCount {
				// A split counts the entries of the LSIs too, so it must wait until t.Indexes is complete.
				defer r.splitForCapacity(ix, requiredCount)
			}
		}
	}
	if definition.TimeToLive != oldDefinition.TimeToLive {
		t.expiries = tree{}
	}
	t.layoutRevision = r.advanceRevision()
}

// backfillIndex fills the new index ix from the table's items immediately. If the database is lagging, ix becomes Active
// after two lag periods. Reading the table consumes no capacity.
func (r *Request) backfillIndex(ix *Index) {
	t := ix.Table
	// Insertions in key order touch only the tree's last nodes, which stay in the processor's cache.
	visitInKeyOrder(r.deriveElements(ix), 0, func(entry *Entry) { ix.replaceEntry(nil, entry) })
	r.splitOversizedPartitions(ix)
	r.state.storedBytes += ix.storedBytes()
	if r.Trace != nil || r.Recording != nil {
		r.traceBackfill(ix)
	}
	if r.isLagging() {
		ix.Phase = Creating
		r.enqueueWrite(t, &pendingWrite{queuedAt: r.Now, newIndexName: ix.Name, lagCount: 1})
		r.enqueueWrite(t, &pendingWrite{queuedAt: r.Now, newIndexName: ix.Name, lagCount: 2})
	}
}

// deriveElements returns the entries that the new index ix has for its table's items. If they would exceed a storage limit
// or exhaust the heap, it sets r.abortErr and returns none.
func (r *Request) deriveElements(ix *Index) []treeElement {
	elements := make([]treeElement, 0, ix.Table.Primary().entries.Len())
	storedBytes, keyBytes := 0, 0
	ix.Table.Primary().Walk(key.All, func(primaryEntry *Entry) bool {
		entry := ix.deriveEntry(primaryEntry)
		if entry == nil {
			return true
		}
		elements = append(elements, newElement(entry))
		entryBytes := entryOverheadBytes + ix.measureVectorBytes(entry)
		storedBytes += entryBytes
		keyBytes += entry.keyBytes()
		r.abortErr = cmp.Or(r.abortErr, r.checkBackfillLimits(storedBytes, keyBytes), r.CheckHeap(entryBytes+entry.keyBytes()))
		return r.abortErr == nil
	})
	if r.abortErr != nil {
		return nil
	}
	return elements
}

// traceBackfill reports the write capacity that filling ix required in each partition. It takes nothing from the token
// buckets, because DynamoDB spreads those writes over minutes.
func (r *Request) traceBackfill(ix *Index) {
	for i := range ix.PartitionMap.Partitions {
		keyRange := ix.PartitionMap.RangeAt(i)
		var total cost
		vectorBytes := 0
		ix.Walk(keyRange, func(entry *Entry) bool {
			total = sumCosts(total, newCost(schema.Write, trace.ChargeEntryAdded, entry.Size, Standard))
			vectorBytes += max(entry.Size, minVectorRequestBytes)
			return true
		})
		if total.count == 0 {
			continue
		}
		r.Trace.RecordMethod(trace.MethodWrite)
		if ix.Kind == schema.Vector {
			r.chargeVectorBytes(ix, keyRange.From, trace.ChargeEntryAdded, total.count, vectorBytes)
		} else {
			r.addUsage(ix, keyRange.From, schema.Write, total.units())
			r.traceCharge(ix, keyRange.From, total)
		}
	}
}
