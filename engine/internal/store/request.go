package store

import (
	"cmp"
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// Request is one atomic operation on a database. It accumulates the consumed capacity and logs each change for rollback.
type Request struct {
	*Database
	// Trace is nil unless the caller of Do requested a trace.
	Trace *trace.Trace
	// Usage has one element for each index in which the request has consumed capacity.
	Usage []Usage
	// Faults is nil unless an injected fault may apply to the request. The operation that Do runs sets it.
	Faults *fault.Selection

	rollbackLog []rollbackRecord
	// schemaRollbackPoint is the state before the request first created, changed or dropped a table, or nil.
	schemaRollbackPoint *state
	// hotKeys lists the keys whose partitions may need a split once the request has succeeded.
	hotKeys []hotKey
	// abortErr is the error of a step that stopped early and has no error result. Do returns it and rolls back.
	abortErr error
	// isExpirySuspended is set once deleting expired items has exhausted the heap. A later request deletes the rest.
	isExpirySuspended bool
}

// hotKey is a key at which RecordTraffic reported sustained high traffic.
type hotKey struct {
	index *Index
	kind  schema.CapacityKind
	key   key.Key
}

// rollbackRecord describes one action to revert: a write if change is set, a move in the expiry schedule if
// rescheduledTable is set, or else a split of index at splitKey.
type rollbackRecord struct {
	change           *Change
	rescheduledTable *Table
	index            *Index
	splitKey         key.Key
}

// Do resets r, reusing its buffers, and runs operation as one request against db. requestTrace may be nil.
//
// If operation returns an error or panics, Do rolls back its changes to the tables, but does not refund the capacity
// that it consumed. A panic is returned as an InternalServerError.
func (r *Request) Do(db *Database, requestTrace *trace.Trace, operation func() error) (err error) {
	*r = Request{Database: db, Trace: requestTrace, Usage: r.Usage[:0], rollbackLog: r.rollbackLog[:0]}
	editRevision := db.state.editRevision
	defer func() {
		if panicValue := recover(); panicValue != nil {
			err = apierror.FromPanic(panicValue)
		}
		if err != nil {
			r.rollBack(editRevision)
		}
		clear(r.rollbackLog)
		r.schemaRollbackPoint = nil
	}()
	if err := operation(); err != nil || r.abortErr != nil {
		return cmp.Or(r.abortErr, err)
	}
	if r.schemaRollbackPoint != nil && r.exceedsPartitionLimit() {
		return r.newPartitionLimitError()
	}
	for _, record := range r.rollbackLog {
		if record.change != nil && record.change.queued {
			r.limitPendingWrites(record.change.Table)
		}
	}
	// These splits wait until the end of the request, because a split renumbers the partitions that Read iterates over.
	for _, hot := range r.hotKeys {
		r.splitForTraffic(hot)
	}
	return nil
}

// rollBack reverts the request's changes. editRevision is the value of state.editRevision before the request.
func (r *Request) rollBack(editRevision int64) {
	if r.schemaRollbackPoint != nil {
		r.state = *r.schemaRollbackPoint
		return
	}
	for _, record := range slices.Backward(r.rollbackLog) {
		if record.rescheduledTable != nil {
			// The schedule depends on write times that are about to be reverted. The next request rebuilds it.
			record.rescheduledTable.expiries = tree{}
			continue
		}
		if record.change == nil {
			r.undoSplit(record.index, record.splitKey)
			continue
		}
		if record.change.queued {
			record.change.Table.removeLastPendingWrite()
		}
		r.applyToIndexes(record.change.inverse())
	}
	r.state.editRevision = editRevision
}

// suspendRollbackLog removes and returns the rollback log. The changes until it is passed to resumeRollbackLog are not rolled
// back if the request fails, which suits those that the request did not cause, such as expiries.
func (r *Request) suspendRollbackLog() []rollbackRecord {
	rollbackLog := r.rollbackLog
	r.rollbackLog = nil
	return rollbackLog
}

func (r *Request) resumeRollbackLog(rollbackLog []rollbackRecord) { r.rollbackLog = rollbackLog }

// OpenTable returns the named table, or nil if there is none. It first delivers the pending writes that are due and
// deletes the expired items that are due. The result is valid only during this request. It never returns a hidden table.
func (r *Request) OpenTable(name string) *Table {
	if name == metadataDefinition.Name || isBackupTableName(name) {
		return nil
	}
	return r.openAnyTable(name)
}

// openAnyTable is like OpenTable, but can also return the metadata table.
func (r *Request) openAnyTable(name string) *Table {
	t := r.state.findMutableTable(name)
	if t != nil {
		r.deliverDueWrites(t)
		r.processExpiries(t)
	}
	return t
}

// OpenTables returns the result of OpenTable for every table, sorted by name.
func (r *Request) OpenTables() []*Table {
	var tables []*Table
	for _, definition := range r.Definitions() {
		tables = append(tables, r.openAnyTable(definition.Name))
	}
	return tables
}
