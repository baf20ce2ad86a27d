package core

import (
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// IndexViolationsRequest is the argument of CountIndexViolations.
type IndexViolationsRequest struct {
	Definition wire.Raw `json:"definition" ts:"CreateTableRequest"`
	// Items need only the attributes that are keys of a GSI, or that a vector index is built on.
	Items []wire.Raw `json:"items" ts:"Item[]"`
}

// IndexViolationCount is the number of items whose key is invalid for one GSI or vector index.
type IndexViolationCount struct {
	Index     string `json:"index"`
	ItemCount int    `json:"itemCount"`
}

// CountIndexViolations counts, for each GSI and vector index of a table definition, the items that it would omit
// because a key or a vector has the wrong type or size. It reads no table. Malformed items are left for the write to report.
func (*DB) CountIndexViolations(request IndexViolationsRequest) ([]IndexViolationCount, error) {
	definition, err := api.ParseCreateTableRequest(request.Definition)
	if err != nil {
		return nil, err
	}
	items := parseValidItems(request.Items)
	var counts []IndexViolationCount
	for i := range definition.Indexes {
		if ix := &definition.Indexes[i]; ix.IsAsynchronous() {
			counts = append(counts, IndexViolationCount{ix.Name, countInvalidKeys(ix, items)})
		}
	}
	return counts, nil
}

func countInvalidKeys(ix *schema.Index, items []attr.Item) (count int) {
	for _, item := range items {
		if store.CheckIndexKey(ix, item, store.FromPut) != nil {
			count++
		}
	}
	return count
}

// parseValidItems returns those of texts that are valid items.
func parseValidItems(texts []wire.Raw) []attr.Item {
	items := make([]attr.Item, 0, len(texts))
	for _, text := range texts {
		var item attr.Item
		if wire.Unmarshal(text, &item) == nil {
			items = append(items, item)
		}
	}
	return items
}
