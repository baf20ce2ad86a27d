package inspect

import (
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
)

const (
	maxPageCollections = 200
	maxPageItems       = 500
	// maxCountedItems limits how many items of a collection are counted. The B-tree has no rank lookup, so counting is
	// linear.
	maxCountedItems = 2000
)

// PartitionPage is a page of the item collections in a key range.
type PartitionPage struct {
	Collections []Collection `json:"collections"`
	// Next is the position at which the omitted collections begin.
	Next key.Key `json:"next,omitzero"`
}

// Collection is a page of the items of one partition key. Its counts cover its items in this partition, from the
// requested position on.
type Collection struct {
	PartitionKey []string `json:"partitionKey"`
	// Start is the position just before the collection's first item.
	Start key.Key `json:"start"`
	partition.Count
	// Uncounted is set if counting stopped at its limit of 2,000 items.
	Uncounted bool   `json:"uncounted,omitzero"`
	Items     []Item `json:"items"`
	// Next is the position at which the omitted items begin.
	Next key.Key `json:"next,omitzero"`
}

// Item is an item or an index entry.
type Item struct {
	Position key.Key  `json:"position"`
	SortKey  []string `json:"sortKey"`
	TableKey []string `json:"tableKey"`
	Bytes    int      `json:"bytes"`
}

// ReadPartitionPage returns the first maxCollections item collections of ix in keyRange, with up to maxItems items of
// each.
func ReadPartitionPage(ix *store.Index, keyRange key.Range, maxCollections, maxItems int) (page PartitionPage) {
	for {
		var first *store.Entry
		ix.Walk(keyRange, func(entry *store.Entry) bool {
			first = entry
			return false
		})
		if first == nil {
			return page
		}
		start := ix.TruncateToCollection(first.Key)
		if len(page.Collections) >= min(maxCollections, maxPageCollections) {
			page.Next = max(start, keyRange.From)
			return page
		}
		collection := Collection{PartitionKey: schema.FormatKeyValues(first.Item, ix.PartitionKey), Start: start}
		collection.readItems(ix, keyRange.Intersect(key.Prefix(start).Range()), min(maxItems, maxPageItems))
		page.Collections = append(page.Collections, collection)
		keyRange.From = start.PrefixEnd()
	}
}

// readItems counts the entries of ix in keyRange, and adds the first maxItems of them to c.
func (c *Collection) readItems(ix *store.Index, keyRange key.Range, maxItems int) {
	tableKey := ix.Table.Primary().Keys()
	ix.Walk(keyRange, func(entry *store.Entry) bool {
		if c.ItemCount == maxCountedItems {
			c.Uncounted = true
			return false
		}
		if c.ItemCount < maxItems {
			c.Items = append(c.Items, Item{entry.Key, schema.FormatKeyValues(entry.Item, ix.SortKey), schema.FormatKeyValues(entry.Item, tableKey), entry.Size})
		} else if c.Next == "" {
			c.Next = entry.Key
		}
		c.Add(1, entry.Size)
		return true
	})
}
