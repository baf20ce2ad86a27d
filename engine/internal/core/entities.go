package core

import (
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/generate"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// EntitiesRequest selects the entities of a table.
type EntitiesRequest struct {
	Table string `json:"table"`
	// Entities replaces the entities of the design document for this call, for example to preview an edit.
	Entities []entity.Entity `json:"entities" ts:",optional"`
}

func (request *EntitiesRequest) readModel(r *store.Request) (*entity.Model, error) {
	if request.Entities != nil {
		return entity.NewModel(request.Entities, r.Definitions()), nil
	}
	return entity.ReadModel(r)
}

// withModel calls fn with the table and the model that request selects.
func (db *DB) withModel(request EntitiesRequest, fn func(*store.Table, *entity.Model) error) error {
	return db.withTable(request.Table, func(r *store.Request, t *store.Table) error {
		model, err := request.readModel(r)
		if err != nil {
			return err
		}
		return fn(t, model)
	})
}

// DescribeEntities returns the entities of a table with their inferred attributes and identities, the entities of other
// tables that are related to them, and the relationships. If the table is "", it describes the whole design.
func (db *DB) DescribeEntities(request EntitiesRequest) (result entity.Map, err error) {
	err = db.runRequest(func(r *store.Request) error {
		model, err := request.readModel(r)
		result = model.Describe(request.Table)
		return err
	})
	return result, err
}

// EntityCountsRequest selects one page of counts.
type EntityCountsRequest struct {
	EntitiesRequest
	// From is the `next` of the previous page.
	From string `json:"from" ts:",optional"`
}

// CountEntities counts the items of each entity in a bounded range of a table, and lists the items that fit none.
func (db *DB) CountEntities(request EntityCountsRequest) (page entity.CountsPage, err error) {
	from, ok := key.ParsePosition(request.From)
	if !ok {
		return page, apierror.Validation("from must be the next of an earlier page, but is " + request.From)
	}
	err = db.withModel(request.EntitiesRequest, func(t *store.Table, model *entity.Model) error {
		page = model.CountItems(t, from)
		return nil
	})
	return page, err
}

// SuggestEntities returns a new entity for each key format among the first 20,000 items that fit no entity.
func (db *DB) SuggestEntities(request EntitiesRequest) (entities []entity.Entity, err error) {
	err = db.withModel(request, func(t *store.Table, model *entity.Model) error {
		entities = model.SuggestEntities(t)
		return nil
	})
	return entities, err
}

// SuggestEntityCounts returns a count for each entity of a table, in order, that a `generateEntities` step can meet.
func (db *DB) SuggestEntityCounts(request EntitiesRequest) (counts []int, err error) {
	err = db.withModel(request, func(t *store.Table, model *entity.Model) error {
		counts = generate.SuggestCounts(model.InTable(t.Name()))
		return nil
	})
	return counts, err
}

// ClassifyItemsRequest lists items, keys or projections of one table.
type ClassifyItemsRequest struct {
	EntitiesRequest
	Items []attr.Item `json:"items"`
}

// ClassifiedItem is the entity of an item, if it has one, and the values of that entity's attributes in the item's keys.
type ClassifiedItem struct {
	Entity string                `json:"entity,omitzero"`
	Values map[string]attr.Value `json:"values"`
}

// ClassifyItems returns the entity of each item.
func (db *DB) ClassifyItems(request ClassifyItemsRequest) ([]ClassifiedItem, error) {
	results := make([]ClassifiedItem, len(request.Items))
	return results, db.withModel(request.EntitiesRequest, func(t *store.Table, model *entity.Model) error {
		for i, item := range request.Items {
			if e := model.Classify(t.Name(), item); e != nil {
				results[i] = ClassifiedItem{e.Name, e.ReadValues(item)}
			}
		}
		return nil
	})
}

// EntityItemRequest holds the attributes of a new item of an entity.
type EntityItemRequest struct {
	EntitiesRequest
	Entity     string    `json:"entity"`
	Attributes attr.Item `json:"attributes"`
}

// EntityItem is an item with the keys that could be built, and the required attributes that it lacks.
type EntityItem struct {
	Item    attr.Item `json:"item"`
	Missing []string  `json:"missing"`
}

// BuildEntityItem builds the keys of an item from its attributes. It stores nothing.
func (db *DB) BuildEntityItem(request EntityItemRequest) (result EntityItem, err error) {
	err = db.withModel(request.EntitiesRequest, func(t *store.Table, model *entity.Model) error {
		e := model.Find(t.Name(), request.Entity)
		if e == nil {
			return apierror.Validation("The design of the table " + t.Name() + " has no entity " + request.Entity)
		}
		result.Missing = e.ListMissingAttributes(request.Attributes)
		result.Item, err = e.AddKeys(request.Attributes)
		return err
	})
	return result, err
}

// ItemEditRequest holds an item before and after an edit.
type ItemEditRequest struct {
	EntitiesRequest
	Before attr.Item `json:"before"`
	After  attr.Item `json:"after"`
}

// PropagateItemEdit returns the edited item with each changed attribute carried to the keys that contain it, and each
// changed key to its attributes. An item that has no entity is returned as it is. It stores nothing.
func (db *DB) PropagateItemEdit(request ItemEditRequest) (item attr.Item, err error) {
	item = request.After
	err = db.withModel(request.EntitiesRequest, func(t *store.Table, model *entity.Model) error {
		if e := model.Classify(t.Name(), request.Before); e != nil {
			item, err = e.PropagateEdit(request.Before, request.After)
		}
		return err
	})
	return item, err
}

// EntityExample is what a file says about an entity, such as a facet of a NoSQL Workbench model.
type EntityExample struct {
	entity.Entity
	// PlaceholderNames maps a key attribute to the name for its last placeholder.
	PlaceholderNames map[string]string `json:"placeholderNames"`
	// Items are examples of the entity. If there are none, the table's items that fit its templates are used.
	Items []wire.Raw `json:"items" ts:"Item[]"`
	// IsComplete means that the entity only claims its items, and takes nothing from them.
	IsComplete bool `json:"isComplete"`
}

// InferEntitiesRequest is the argument of InferEntities.
type InferEntitiesRequest struct {
	Definition wire.Raw        `json:"definition" ts:"CreateTableRequest"`
	Examples   []EntityExample `json:"examples"`
	// Items are the table's items.
	Items []wire.Raw `json:"items" ts:"Item[]"`
}

// InferEntities completes entities from example items: their key templates and their attributes. It reads no table, and
// ignores malformed items.
func (*DB) InferEntities(request InferEntitiesRequest) ([]entity.Entity, error) {
	definition, err := api.ParseCreateTableRequest(request.Definition)
	if err != nil {
		return nil, err
	}
	var templated []entity.Entity
	incomplete := map[string]*entity.Example{}
	examples := make([]*entity.Example, len(request.Examples))
	for i, example := range request.Examples {
		example.Table = definition.Name
		examples[i] = &entity.Example{Entity: example.Entity, PlaceholderNames: example.PlaceholderNames, Items: parseValidItems(example.Items)}
		if len(example.Items) == 0 && len(example.Keys) > 0 {
			templated = append(templated, example.Entity)
		}
		if len(example.Items) == 0 && !example.IsComplete {
			incomplete[example.Name] = examples[i]
		}
	}
	model := entity.NewModel(templated, []*schema.Table{definition})
	for _, item := range parseValidItems(request.Items) {
		if e := model.Classify(definition.Name, item); e != nil && incomplete[e.Name] != nil {
			incomplete[e.Name].Items = append(incomplete[e.Name].Items, item)
		}
	}
	return entity.InferEntities(definition, examples), nil
}

// KeyTextsRequest lists values of key attributes, and the entities whose templates may match them.
type KeyTextsRequest struct {
	Entities []entity.Entity `json:"entities"`
	Keys     []KeyText       `json:"keys"`
}

// KeyText is the text of one value of a key attribute.
type KeyText struct {
	Attribute string `json:"attribute"`
	Text      string `json:"text"`
}

// SplitKeyTexts splits each text into the literals and placeholders of the most specific template that matches it. A text
// that matches none is one placeholder. It reads no table.
func (*DB) SplitKeyTexts(request KeyTextsRequest) ([][]entity.KeySegment, error) {
	segments := make([][]entity.KeySegment, len(request.Keys))
	for i, k := range request.Keys {
		segments[i] = entity.SplitKeyText(request.Entities, k.Attribute, k.Text)
	}
	return segments, nil
}
