package exercise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// itemChange is the initial and the final value of one item of the exercise's table. A missing item is empty.
type itemChange struct {
	key           key.Key
	before, after attr.Item
}

// listChanges returns the items whose final value differs from the initial one. New items come last.
func (r *replay) listChanges() (changes []itemChange) {
	source := r.buildSource(nil)
	initialIndex, finalIndex := findIndex(r.initialDB, source), findIndex(r.db, source)
	for _, entry := range listEntries(initialIndex, key.All) {
		var after attr.Item
		if finalIndex != nil {
			after = finalIndex.Table.PeekItem(entry.Key)
		}
		if after != entry.Item {
			changes = append(changes, itemChange{entry.Key, entry.Item, after})
		}
	}
	for _, entry := range listEntries(finalIndex, key.All) {
		if initialIndex.Table.PeekItem(entry.Key) == "" {
			changes = append(changes, itemChange{key: entry.Key, after: entry.Item})
		}
	}
	return changes
}

func (r *replay) listAdditions() []itemChange {
	return slices.DeleteFunc(r.listChanges(), func(change itemChange) bool { return change.before != "" })
}

func hasKey(item, itemKey attr.Item) bool { return projectLike(item, itemKey) == itemKey }

// checkDefinitions fails if a table was created, updated or deleted. Definitions are immutable, so an unchanged one is
// the same pointer.
func (r *replay) checkDefinitions() *Failure {
	return failIf(!slices.Equal(r.initialDB.Definitions(), r.db.Definitions()), CodeDefinitionChanged)
}

func (r *replay) checkLeavesIndex(indexName *string, itemKey attr.Item) *Failure {
	source := r.buildSource(indexName)
	entries := listEntries(findIndex(r.db, source), key.All)
	if !slices.ContainsFunc(entries, func(entry *store.Entry) bool { return hasKey(entry.Item, itemKey) }) {
		return nil
	}
	return &Failure{Code: CodeStillInIndex, Name: cmp.Or(string(source.Index), source.Table)}
}

// checkKeepsItem fails if the item with itemKey was deleted, or lost the value of an attribute other than
// exceptAttribute. New attributes are allowed.
func (r *replay) checkKeepsItem(itemKey attr.Item, exceptAttribute string) *Failure {
	for _, change := range r.listChanges() {
		if !hasKey(change.before, itemKey) {
			continue
		}
		if change.after == "" {
			return &Failure{Code: CodeItemDeleted}
		}
		for name, value := range change.before.Fields() {
			if name != exceptAttribute && change.after.Get(name) != value {
				return &Failure{Code: CodeAttributeChanged, Name: name}
			}
		}
	}
	return nil
}

func (r *replay) checkKeepsOthers(itemKey attr.Item) *Failure {
	otherChanges := slices.DeleteFunc(r.listChanges(), func(change itemChange) bool { return hasKey(change.before, itemKey) })
	return failAbove(0, len(otherChanges), CodeOthersChanged)
}

func (r *replay) checkAddsOnly(expected []attr.Item) *Failure {
	var addedItems []attr.Item
	for _, addition := range r.listAdditions() {
		addedItems = append(addedItems, addition.after)
	}
	difference := compareItems(expected, addedItems)
	return cmp.Or(
		failAbove(0, difference.missingCount, CodeItemsNotAdded),
		failAbove(0, difference.unexpectedCount, CodeExtraItemsAdded),
		failAbove(0, len(r.listChanges())-len(addedItems), CodeOthersChanged),
	)
}

func (r *replay) checkKeyPrefix(prefix string) *Failure {
	attributeName := findIndex(r.initialDB, r.buildSource(nil)).Keys()[0].Name
	for _, addition := range r.listAdditions() {
		if value := addition.after.Get(attributeName); value != "" && !strings.HasPrefix(value.Bytes(), prefix) {
			return &Failure{Code: CodeWrongPrefix, Name: value.Bytes()}
		}
	}
	return nil
}

func (r *replay) checkSpread(minPartitionCount int) *Failure {
	finalIndex := findIndex(r.db, r.buildSource(nil))
	partitionIndexes := map[int]bool{}
	for _, addition := range r.listAdditions() {
		partitionIndexes[finalIndex.PartitionMap.FindIndex(addition.key)] = true
	}
	if len(partitionIndexes) >= minPartitionCount {
		return nil
	}
	return &Failure{Code: CodeTooFewPartitions, Amount: float64(len(partitionIndexes))}
}
