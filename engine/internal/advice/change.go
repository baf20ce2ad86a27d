package advice

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Change is a step for `Database.apply` that changes a table: an UpdateTable, or for an LSI a rebuild.
type Change struct {
	Operation  string      `json:"operation,omitzero" variants:"call"`
	Request    wire.Object `json:"request,omitzero" variants:"call"`
	Rebuild    string      `json:"rebuild,omitzero" variants:"rebuild"`
	Definition wire.Object `json:"definition,omitzero" variants:"rebuild" ts:"CreateTableRequest"`
}

// IndexOutline is the key schema and projection of a suggested index.
type IndexOutline struct {
	PartitionKey     []string `json:"partitionKey"`
	SortKey          []string `json:"sortKey"`
	Projection       string   `json:"projection" ts:"ProjectionType"`
	NonKeyAttributes []string `json:"nonKeyAttributes"`
}

func buildIndexOutline(ix *schema.Index) *IndexOutline {
	return &IndexOutline{schema.ListNames(ix.PartitionKey), schema.ListNames(ix.SortKey), ix.Projection, ix.NonKeyAttributes}
}

// MaintenanceCost is the effect of an index change on the mean write units of putting a sampled item, and on the billed
// storage.
type MaintenanceCost struct {
	WriteUnitsBefore float64 `json:"writeUnitsBefore"`
	WriteUnitsAfter  float64 `json:"writeUnitsAfter"`
	ExtraBytes       int     `json:"extraBytes"`
}

// createDraftTable creates an empty table from definition, without validating it. It recomputes definition.Attributes
// from the index keys, so definition must be a clone.
func createDraftTable(definition *schema.Table) *store.Table {
	definition.Attributes = nil
	for i := range definition.Indexes {
		for _, attribute := range definition.Indexes[i].ListDefinedAttributes() {
			if !slices.Contains(definition.Attributes, attribute) {
				definition.Attributes = append(definition.Attributes, attribute)
			}
		}
	}
	return newRequest(store.New(0)).CreateTable(definition)
}

// newRebuildChange returns the change that rebuilds a table with definition.
func newRebuildChange(definition *schema.Table) *Change {
	return &Change{Rebuild: definition.Name, Definition: api.BuildCreateTableRequest(createDraftTable(definition))}
}

// newGSIChange returns the UpdateTable that applies action, "Create" or "Delete", to a GSI of t.
func newGSIChange(t *store.Table, action string, index wire.Object) *Change {
	return &Change{Operation: "UpdateTable", Request: wire.Object{"TableName": t.Name(), "GlobalSecondaryIndexUpdates": []wire.Object{{action: index}}}}
}

// createScratchDatabase returns a database with an empty copy of the table, to which change is applied unless it is
// nil. It returns nil if change is rejected, as a 21st GSI is.
func (a *Advisor) createScratchDatabase(change *Change) *store.Database {
	db := store.New(a.db.Now)
	db.Settings.Limits.InitialPartitions = a.db.Settings.Limits.InitialPartitions
	db.BeginBulk()
	response := a.sendRequest(db, serializeCall("CreateTable", api.BuildCreateTableRequest(a.table)), nil)
	if change != nil && change.Rebuild != "" {
		response = a.sendRequest(db, serializeCall("Rebuild", wire.Object{"TableName": change.Rebuild, "Definition": change.Definition}), nil)
	} else if change != nil {
		response = a.sendRequest(db, serializeCall(change.Operation, change.Request), nil)
	}
	if response.Err != nil {
		return nil
	}
	return db
}

// loadResult is the write units and billed bytes of putting a set of items.
type loadResult struct {
	units float64
	bytes int
}

// loadItems puts items into the only table of scratch. It returns nil if an item is rejected.
func (a *Advisor) loadItems(scratch *store.Database, items []attr.Item) *loadResult {
	r, total := newRequest(scratch), &loadResult{}
	t := r.OpenTables()[0]
	for _, item := range items {
		a.countWork(unitsPerPut)
		if _, err := api.Put(r, t, item); err != nil {
			return nil
		}
	}
	for _, usage := range r.Usage {
		total.units += usage.Units[schema.Write]
		total.bytes += computeBilledBytes(usage.Index)
	}
	return total
}

// computeBilledBytes returns the size of ix including DynamoDB's storage overhead for each entry.
func computeBilledBytes(ix *store.Index) int {
	const overheadBytes = 100
	count := ix.Count()
	return count.Bytes + count.ItemCount*overheadBytes
}

// sampleItems returns up to 256 items, taken evenly from the table's hash space.
func (a *Advisor) sampleItems() (items []attr.Item) {
	const segmentCount, itemsPerSegment = 16, 16
	for segment := range segmentCount {
		a.table.Primary().Walk(key.NewSegmentRange(segment, segmentCount), func(entry *store.Entry) bool {
			items = append(items, entry.Item)
			return len(items) < (segment+1)*itemsPerSegment
		})
	}
	return items
}

// measureMaintenanceCost puts sampled items into scratch tables with and without change, and compares the costs. It
// returns nil if change is rejected or makes a write fail, as a key on an attribute of mixed types does.
func (a *Advisor) measureMaintenanceCost(change *Change) *MaintenanceCost {
	items, unchanged, changed := a.sampleItems(), a.createScratchDatabase(nil), a.createScratchDatabase(change)
	if unchanged == nil || changed == nil {
		return nil
	}
	before, after, sampleSize := a.loadItems(unchanged, items), a.loadItems(changed, items), max(len(items), 1)
	if before == nil || after == nil {
		return nil
	}
	return &MaintenanceCost{
		WriteUnitsBefore: before.units / float64(sampleSize),
		WriteUnitsAfter:  after.units / float64(sampleSize),
		ExtraBytes:       (after.bytes - before.bytes) * a.table.Primary().Count().ItemCount / sampleSize,
	}
}
