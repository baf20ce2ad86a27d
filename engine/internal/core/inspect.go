package core

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/inspect"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// The result types of the inspection methods.
type (
	TableSummary  = inspect.TableSummary
	Layout        = inspect.Layout
	PartitionPage = inspect.PartitionPage
	PendingWrite  = store.PendingWrite
)

// TableName names a table.
type TableName struct {
	Table string `js:"table"`
}

// Tables describes every table.
func (db *DB) Tables() (tables []TableSummary, err error) {
	err = db.runRequest(func(r *store.Request) error {
		for _, t := range r.OpenTables() {
			tables = append(tables, inspect.SummarizeTable(t))
		}
		return nil
	})
	return tables, err
}

// withTable runs fn as one store request on the table tableName. It returns a ResourceNotFoundException if there is no
// such table.
func (db *DB) withTable(tableName string, fn func(*store.Request, *store.Table) error) error {
	return db.runRequest(func(r *store.Request) error {
		if t := r.OpenTable(tableName); t != nil {
			return fn(r, t)
		}
		return apierror.NotFound("Requested resource not found: Table: " + tableName + " not found")
	})
}

// Layout describes the partitions of a table and its GSIs.
func (db *DB) Layout(request TableName) (layout Layout, err error) {
	err = db.withTable(request.Table, func(r *store.Request, t *store.Table) error {
		layout = inspect.BuildLayout(t, r.Now)
		return nil
	})
	return layout, err
}

// ListPendingWrites describes the oldest 100 acknowledged writes that a table's replicas and GSIs have not received
// yet. Each is delivered at its `dueAt` time, unless propagation is held.
func (db *DB) ListPendingWrites(request TableName) (pending []PendingWrite, err error) {
	err = db.withTable(request.Table, func(r *store.Request, t *store.Table) error {
		pending = r.DescribePendingWrites(t, 100)
		return nil
	})
	return pending, err
}

// PartitionPageRequest selects a page of one partition's item collections.
type PartitionPageRequest struct {
	Table     string `js:"table"`
	Index     string `js:"index" ts:"string | null,optional"`
	Partition string `js:"partition"`
	// From is the inclusive position to start at, instead of the partition's start. It may be inside a collection.
	From string `js:"from" ts:"Position,optional"`
	// Collections is the maximum number of item collections.
	Collections int `js:"collections"`
	// Items is the maximum number of items of each collection.
	Items int `js:"items"`
}

// ReadPartitionPage returns a page of one partition's item collections, with the keys and sizes of their items.
func (db *DB) ReadPartitionPage(request PartitionPageRequest) (page PartitionPage, err error) {
	err = db.withTable(request.Table, func(_ *store.Request, t *store.Table) error {
		ix := t.FindIndex(request.Index)
		if ix == nil {
			return apierror.NotFound("The table does not have the specified index: " + request.Index)
		}
		partitionIndex := slices.IndexFunc(ix.PartitionMap.Partitions, func(p partition.Partition) bool { return p.ID == request.Partition })
		if partitionIndex < 0 {
			return apierror.NotFound("There is no partition " + request.Partition)
		}
		from, ok := key.ParsePosition(request.From)
		if !ok {
			return apierror.Validation("from is not a valid position: " + request.From)
		}
		page = inspect.ReadPartitionPage(ix, ix.PartitionMap.RangeAt(partitionIndex).Intersect(key.Range{From: from, To: key.End}), request.Collections, request.Items)
		return nil
	})
	return page, err
}

// Audit rebuilds every index and counter from the items, and returns an error for the first that differs from its
// stored value.
func (db *DB) Audit() error { return db.data.Audit() }
