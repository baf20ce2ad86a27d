package advice

import (
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/keycond"
	"github.com/dynascope/dynascope/engine/internal/planner"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// suggestNewIndex suggests a GSI for a read whose filter discards at least half of the items read, or returns nil.
func (a *Advisor) suggestNewIndex() *Advice {
	if a.read.Consistent {
		return nil
	}
	for _, index := range a.listIndexCandidates() {
		if before := a.executeOriginal(); before == nil || before.ItemsReturned*2 > before.ItemsRead {
			return nil
		}
		if advice := a.evaluateIndex(index); advice != nil {
			return advice
		}
	}
	return nil
}

// listKeyCandidates returns the filter's attributes that could be keys. The first equalityCount have an equality, led
// by the one with the most distinct values. The rest have a range condition.
func (a *Advisor) listKeyCandidates() (attributes []schema.Attribute, equalityCount int) {
	const maxCandidates = 8
	var rangeAttributes []schema.Attribute
	items, maxDistinctCount := a.sampleItems(), 0
	for _, n := range a.read.Filter.Split(expr.OpAnd) {
		term, _ := keycond.ParseTerm(n)
		attribute := schema.Attribute{Name: term.Attribute, Type: term.Value.Type()}
		switch {
		case !attribute.Type.IsOrdered() || slices.Contains(attributes, attribute) || len(attributes) == maxCandidates:
		case term.Op != expr.OpEqual:
			rangeAttributes = append(rangeAttributes, attribute)
		default:
			attributes = append(attributes, attribute)
			if distinctCount := countDistinctValues(items, attribute.Name); distinctCount > maxDistinctCount {
				maxDistinctCount = distinctCount
				attributes[0], attributes[len(attributes)-1] = attribute, attributes[0]
			}
		}
	}
	return append(attributes, rangeAttributes...), len(attributes)
}

func countDistinctValues(items []attr.Item, name string) int {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = string(item.Get(name))
	}
	slices.Sort(values)
	return len(slices.Compact(values))
}

// listIndexCandidates returns key schemas for a new GSI, the most promising first.
func (a *Advisor) listIndexCandidates() (indexes []*schema.Index) {
	source, primary := a.read.Index, a.table.Primary()
	keys, equalityCount := a.listKeyCandidates()
	switch {
	case a.originalPath != nil && len(keys) > 0:
		// The Query keeps its partition key. The old sort key follows the new one if the Query has a condition on it or
		// reads in reverse, or if it may make the source index sparse.
		sortKey := keys[:1:1]
		if len(a.originalPath.Terms) > len(source.PartitionKey) || a.read.Reverse || source.Kind != schema.Primary {
			sortKey = append(sortKey, source.SortKey...)
		}
		return []*schema.Index{{PartitionKey: source.PartitionKey, SortKey: sortKey}}
	case equalityCount == 0:
		return nil
	case len(keys) > 1:
		indexes = append(indexes, &schema.Index{PartitionKey: keys[:1], SortKey: keys[1:2]})
	case slices.Contains(primary.SortKey, keys[0]):
		indexes = append(indexes, &schema.Index{PartitionKey: keys[:1], SortKey: primary.PartitionKey})
	}
	return append(indexes, &schema.Index{PartitionKey: keys[:1]})
}

// generateIndexName returns a name for index that t does not use yet: "ByStatus" for a key on Status, then "ByStatus2".
// It keeps only ASCII letters and digits, since index names are ASCII.
func generateIndexName(t *store.Table, index *schema.Index) string {
	const maxNameLength = 60
	baseName := []byte("By")
	for _, attribute := range index.Keys() {
		startsWord := true
		for _, c := range []byte(attribute.Name) {
			isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
			if isLetter && startsWord {
				c &^= 0x20
			}
			startsWord = !isLetter && (c < '0' || c > '9')
			if !startsWord && len(baseName) < maxNameLength {
				baseName = append(baseName, c)
			}
		}
	}
	if len(baseName) == len("By") {
		baseName = append(baseName, "Attribute"...)
	}
	name := string(baseName)
	for n := 2; t.FindIndex(name) != nil; n++ {
		name = string(baseName) + strconv.Itoa(n)
	}
	return name
}

// widenProjection adds the attributes in missing to the projection of index, or projects all attributes if read returns
// whole items.
func widenProjection(index *schema.Index, read *api.ParsedRead, missing []string) {
	if read.Projection == nil && read.Select != "COUNT" {
		index.Projection, index.NonKeyAttributes = schema.All, nil
	} else if missing != nil {
		index.Projection, index.NonKeyAttributes = schema.Include, slices.Concat(index.NonKeyAttributes, missing)
	}
}

// buildDraftAccessPath returns the read's access path through the index indexName of t, a draft of the table.
func (a *Advisor) buildDraftAccessPath(t *store.Table, indexName string) *planner.AccessPath {
	read := *a.read
	read.Index = t.FindIndex(read.Index.Name)
	return planner.BuildAccessPath(&read, t.FindIndex(indexName))
}

// evaluateIndex completes index with a name and a projection. It returns the advice to create it, or nil unless the
// read is proven cheaper with it.
func (a *Advisor) evaluateIndex(index *schema.Index) *Advice {
	index.Name, index.Kind, index.Projection = generateIndexName(a.table, index), schema.Global, schema.KeysOnly
	index.Throughput.Provisioned = a.table.Primary().Throughput.Provisioned
	// Planning against a KEYS_ONLY projection shows which other attributes the read needs.
	accessPath := a.buildDraftAccessPath(createDraftTable(a.cloneDefinitionWithIndex(index)), index.Name)
	if accessPath == nil {
		return nil
	}
	widenProjection(index, a.read, planner.ListUnprojectedAttributes(&accessPath.ParsedRead))
	draftTable := createDraftTable(a.cloneDefinitionWithIndex(index))
	advice := &Advice{Kind: KindNewIndex, Table: a.table.Name(), Index: index.Name, Outline: buildIndexOutline(index)}
	accessPath = a.buildDraftAccessPath(draftTable, index.Name)
	advice.Rewrite = a.buildRewrite(accessPath)
	if advice.Rewrite == nil || accessPath.Assumes != nil {
		return nil
	}
	definition := api.BuildCreateTableRequest(draftTable)
	indexes, _ := definition["GlobalSecondaryIndexes"].([]wire.Object)
	advice.Change = newGSIChange(a.table, "Create", indexes[len(indexes)-1])
	advice.Change.Request["AttributeDefinitions"] = definition["AttributeDefinitions"]
	advice.Maintenance = a.measureMaintenanceCost(advice.Change)
	if advice.Maintenance != nil {
		advice.Proof = a.proveOnScratch(a.createScratchDatabase(advice.Change), serializeCall("Query", advice.Rewrite.Call.Request), accessPath.KeyCondition)
	}
	return advice.discardIfUnproven()
}

// cloneDefinitionWithIndex returns a copy of the table's definition with index added.
func (a *Advisor) cloneDefinitionWithIndex(index *schema.Index) *schema.Table {
	definition := a.table.Definition.Clone()
	definition.Indexes = append(definition.Indexes, *index)
	return definition
}

// suggestWiderProjection suggests projecting into an LSI the attributes that the read fetches from the table, or
// returns nil. The request does not change.
func (a *Advisor) suggestWiderProjection() *Advice {
	definition := a.table.Definition.Clone()
	index := &definition.Indexes[slices.Index(a.table.Indexes, a.read.Index)]
	widenProjection(index, a.read, planner.ListUnprojectedAttributes(a.read))
	advice := newAdvice(a.read.Index, KindProjection)
	advice.Outline, advice.Change = buildIndexOutline(index), newRebuildChange(definition)
	advice.Maintenance = a.measureMaintenanceCost(advice.Change)
	if advice.Maintenance != nil {
		advice.Proof = a.proveOnScratch(a.createScratchDatabase(advice.Change), a.call, nil)
	}
	return advice.discardIfUnproven()
}
