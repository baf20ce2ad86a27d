package api

import (
	"math"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

var (
	loadShape = wire.Struct(
		tableNameMember,
		wire.List(wire.Item).WithOlderValueErrors().WithErrorWrapper(addItemOrdinal).As("Items"),
		wire.List(wire.Item).As("Keys"),
		wire.Boolean.As("Restore"),
	)
	rebuildShape = wire.Struct(tableNameMember, createTableShape.Required().As("Definition"))
)

// addItemIndex returns err with the member itemIndex, the 0-based index in Items of the item that caused it.
func addItemIndex(index int, err error) error {
	apiErr := apierror.From(err)
	return &apierror.Error{Name: apiErr.Name, Message: apiErr.Message, Members: wire.Object{"itemIndex": index}}
}

// addItemOrdinal calls addItemIndex for the 1-based decimal position that the request parser reports.
func addItemOrdinal(ordinal string, err error) error {
	position, _ := strconv.Atoi(ordinal)
	return addItemIndex(position-1, err)
}

// loadItems implements the bulk operation Load: it puts any number of Items and then deletes any number of Keys. If
// Restore is true, it writes the items with restoreItem.
func loadItems(c *call) error {
	t, err := c.findControlPlaneTable(c.input.Get("TableName").Text())
	if err != nil {
		return err
	}
	writeItem := Put
	if c.input.Get("Restore").Bool() {
		writeItem = restoreItem
	}
	for i, element := range c.input.Get("Items").Children() {
		if _, err := writeItem(&c.Request, t, element.Item()); err != nil {
			return addItemIndex(i, err)
		}
	}
	for _, element := range c.input.Get("Keys").Children() {
		if _, err := validateAndWrite(&c.Request, &mutation{kind: mutationDelete, table: t, item: element.Item()}); err != nil {
			return err
		}
	}
	return nil
}

// Put writes item to t with the same validation as PutItem, and returns the committed change.
func Put(r *store.Request, t *store.Table, item attr.Item) (*store.Change, error) {
	return validateAndWrite(r, &mutation{kind: mutationPut, table: t, item: item})
}

// Insert is like Put during a bulk change, but writes nothing and returns false if t has an item with the same key.
func Insert(r *store.Request, t *store.Table, item attr.Item) (isInserted bool, err error) {
	m := mutation{kind: mutationPut, table: t, item: item}
	if err := m.resolveKey(); err != nil {
		return false, err
	}
	change := t.NewChange(m.key)
	if change.Before != "" {
		return false, nil
	}
	if err := m.computeNewItem(change); err != nil {
		return false, err
	}
	return true, r.Commit(change, store.Standard)
}

// restoreItem is like Put for an item that a table has already held. It omits the two checks that can have become
// stricter since the item was written: the keys of GSIs, and the limit on the size of an item collection.
func restoreItem(r *store.Request, t *store.Table, item attr.Item) (*store.Change, error) {
	k, err := t.CheckRestoredItem(item)
	if err != nil {
		return nil, err
	}
	limit := r.Settings.Limits.ItemCollectionBytes
	r.Settings.Limits.ItemCollectionBytes = math.MaxInt
	defer func() { r.Settings.Limits.ItemCollectionBytes = limit }()
	m := mutation{kind: mutationPut, table: t, key: k, item: item}
	return m.execute(r)
}

func validateAndWrite(r *store.Request, m *mutation) (*store.Change, error) {
	if err := m.resolveKey(); err != nil {
		return nil, err
	}
	return m.execute(r)
}

// rebuildTable implements the bulk operation Rebuild: it replaces a table with one that has a new Definition and the
// same items. It fails if restoreItem rejects an item, or if two items would have the same key.
func rebuildTable(c *call) error {
	oldTable, err := c.findControlPlaneTable(c.input.Get("TableName").Text())
	if err != nil {
		return err
	}
	c.dropTable(oldTable)
	t, err := c.createTableFromRequest(c.input.Get("Definition"))
	if err != nil {
		return err
	}
	definition := t.Definition.Clone()
	definition.TimeToLive = oldTable.Definition.TimeToLive
	definition.Region = oldTable.Definition.Region
	t = c.RedefineTable(definition)
	oldTable.Primary().Walk(key.All, func(entry *store.Entry) bool {
		var change *store.Change
		change, err = restoreItem(&c.Request, t, entry.Item)
		if err == nil && change.Before != "" {
			err = apierror.Validation("It has the same new key as " + formatKey(oldTable, change.Before) + ", so one of them would be lost")
		}
		if err != nil {
			apiErr := apierror.From(err)
			err = apierror.New(apiErr.Name, "Item "+formatKey(oldTable, entry.Item)+": "+apiErr.Message)
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	c.copyTableSettings(oldTable, t)
	return nil
}

// formatKey returns the values of item's primary key in t as "(a, b)".
func formatKey(t *store.Table, item attr.Item) string {
	return "(" + strings.Join(schema.FormatKeyValues(item, t.Primary().Keys()), ", ") + ")"
}
