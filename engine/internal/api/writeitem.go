package api

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

var (
	returnOnFailureMember = wire.Enum("ALL_OLD", "NONE").As("ReturnValuesOnConditionCheckFailure")

	returnValuesMember = wire.Enum("ALL_NEW", "UPDATED_OLD", "ALL_OLD", "NONE", "UPDATED_NEW").As("ReturnValues")
	// writeConditionShape has the members of a single-item write that have no constraints.
	writeConditionShape = wire.Struct(wire.String.As(conditionExpression), expressionNamesMember, expressionValuesMember, expectedMember).
				DeferFirstValueError()

	// Each operation lists the violations of its other members in a different order.
	putItemShape = writeConditionShape.With(returnValuesMember, conditionalOperatorMember, wire.Item.WithOlderValueErrors().Required().As("Item"),
		returnOnFailureMember, returnCapacityMember, returnMetricsMember, tableNameMember)
	updateItemShape = writeConditionShape.With(returnCapacityMember, tableNameMember.Shape.ListAllViolations().As("TableName"), returnValuesMember,
		conditionalOperatorMember, returnOnFailureMember, returnMetricsMember, keyMember, wire.String.As(updateExpression), attributeUpdatesMember)
	deleteItemShape = writeConditionShape.With(returnValuesMember, conditionalOperatorMember, returnOnFailureMember,
		returnCapacityMember, returnMetricsMember, keyMember, tableNameMember)
)

func putItem(c *call) error    { return c.writeItem(mutationPut) }
func updateItem(c *call) error { return c.writeItem(mutationUpdate) }
func deleteItem(c *call) error { return c.writeItem(mutationDelete) }

// writeItem implements PutItem, UpdateItem and DeleteItem.
func (c *call) writeItem(kind mutationKind) error {
	returnValues := c.input.Get("ReturnValues").Text()
	if kind != mutationUpdate && returnValues != "" && returnValues != "NONE" && returnValues != "ALL_OLD" {
		return c.rewordWriteError(kind, apierror.Validation("ReturnValues can only be ALL_OLD or NONE"))
	}
	if err := c.input.ValueError(); err != nil {
		return c.rewordWriteError(kind, err)
	}
	m, err := c.parseMutation(kind, c.input)
	if err != nil {
		return c.rewordWriteError(kind, err)
	}
	if err := c.resolveMutation(m); err != nil {
		return err
	}
	change, err := m.execute(&c.Request)
	if err != nil {
		return err
	}
	c.response.WriteItem("Attributes", m.getReturnValues(returnValues, change))
	c.writeConsumedCapacity()
	if metrics := c.buildCollectionMetrics(m); metrics != nil {
		c.response.WriteMember("ItemCollectionMetrics", metrics)
	}
	return nil
}

// getReturnValues returns the attributes of change that the ReturnValues option returnValues selects. The result is a
// missing item if there are none.
func (m *mutation) getReturnValues(returnValues string, change *store.Change) attr.Item {
	switch returnValues {
	case "ALL_OLD":
		return change.Before
	case "ALL_NEW":
		return change.After
	case "UPDATED_OLD":
		return m.update.Project(change.Before)
	case "UPDATED_NEW":
		return m.update.Project(change.After)
	}
	return ""
}
