package api

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const maxBatchWrites = 25

var batchWriteItemShape = wire.Struct(
	wire.Map(nameOrARNShape, wire.List(wire.Struct(
		wire.Struct(wire.Item.Required().As("Item")).As("PutRequest"),
		wire.Struct(keyMember).As("DeleteRequest"),
	).WithTypeName("WriteRequest")).Min(1).Max(maxBatchWrites).WithViolationFormat(wire.FormatMapValue)).As("RequestItems"),
	returnCapacityMember,
	returnMetricsMember,
)

// batchWriteItem validates every write request before it applies any. Throttled writes are returned as
// UnprocessedItems, unless all were throttled, in which case the request fails.
func batchWriteItem(c *call) error {
	tables := c.input.Get("RequestItems").Children()
	writeCount := 0
	for i := range tables {
		writeCount += len(tables[i].Children())
	}
	err := c.checkBatch("BatchWriteItem", writeCount, maxBatchWrites)
	if err != nil {
		return err
	}
	var mutations []*mutation
	var writeRequests []*wire.Node
	for _, table := range tables {
		for i := range table.Children() {
			input := &table.Children()[i]
			m, err := c.parseWriteRequest(table.Key, input)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(mutations, m.targetsSameItem) {
				return newDuplicateKeysError()
			}
			mutations = append(mutations, m)
			writeRequests = append(writeRequests, input)
		}
	}
	var written []*mutation
	unprocessed := map[string][]*wire.Node{}
	var isSkipped []bool
	if c.Faults != nil {
		isSkipped = c.selectBatchFault(listTableNames(mutations), schema.Write)
	}
	for i, m := range mutations {
		if isSkipped == nil || !isSkipped[i] {
			_, err = m.execute(&c.Request)
			if err == nil {
				written = append(written, m)
				continue
			}
			if !apierror.From(err).IsThrottling() {
				return err
			}
		}
		name := c.getRequestedName(m.table)
		unprocessed[name] = append(unprocessed[name], writeRequests[i])
	}
	if written == nil {
		return err
	}
	c.response.WriteMember("UnprocessedItems", unprocessed)
	c.writeConsumedCapacityList(false)
	if metrics := c.groupCollectionMetrics(written); metrics != nil {
		c.response.WriteMember("ItemCollectionMetrics", metrics)
	}
	return nil
}

// parseWriteRequest converts one PutRequest or DeleteRequest for the named table into a validated mutation.
func (c *call) parseWriteRequest(table string, input *wire.Node) (m *mutation, err error) {
	switch put := input.Get("PutRequest"); {
	case len(input.Children()) != 1:
		return nil, apierror.Validation("Supplied AttributeValue has more than one datatypes set, must contain exactly one of the supported datatypes")
	case put != nil:
		m = &mutation{kind: mutationPut, item: put.Get("Item").Item()}
	default:
		m = &mutation{kind: mutationDelete, item: input.Get("DeleteRequest").Get("Key").Item()}
	}
	m.table, err = c.findTable(table)
	if err != nil {
		return nil, err
	}
	err = m.resolveKey()
	if err != nil && m.violatesKeySchema(m.table.Indexes[:1]) {
		return nil, newKeyMismatchError()
	}
	return m, err
}
