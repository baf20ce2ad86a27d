package api

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

var (
	// actionNames maps each kind of mutation to its member name in a TransactWriteItem.
	actionNames = [...]string{mutationPut: "Put", mutationUpdate: "Update", mutationDelete: "Delete", mutationCheck: "ConditionCheck"}

	// actionShape has the members, other than the condition, that all actions have in common.
	actionShape      = wire.Struct(tableNameMember, expressionNamesMember, expressionValuesMember, returnOnFailureMember)
	conditionalShape = actionShape.With(wire.String.As(conditionExpression))
	keyedActionShape = conditionalShape.With(keyMember)

	transactWriteItemsShape = wire.Struct(
		declareActionList(wire.Struct(
			actionShape.With(keyMember, wire.String.Required().As(conditionExpression)).As("ConditionCheck"),
			conditionalShape.With(wire.Item.Required().As("Item")).As("Put"),
			keyedActionShape.As("Delete"),
			keyedActionShape.With(wire.String.Required().As(updateExpression)).As("Update"),
		), "TransactItems"),
		clientRequestTokenMember,
		returnCapacityMember,
		returnMetricsMember,
	).DeferValueErrors()
	transactGetItemsShape = wire.Struct(
		declareActionList(wire.Struct(wire.Struct(tableNameMember, keyMember, wire.String.As(projectionExpression), expressionNamesMember).Required().As("Get")), "TransactItems"),
		returnCapacityMember,
	)
)

// declareActionList returns the required list member name, whose elements have the shape action.
func declareActionList(action *wire.Shape, name string) wire.Member {
	return wire.List(action).Required().Min(1).Max(maxTransactionActions).As(name)
}

func transactWriteItems(c *call) error {
	actionList := c.input.Get("TransactItems")
	var actions []*mutation
	for _, item := range actionList.Children() {
		switch len(item.Children()) {
		case 0:
			return apierror.Validation("Invalid Request: TransactWriteRequest should contain Delete or Put or Update request")
		case 1:
		default:
			return apierror.Validation("TransactItems can only contain one of Check, Put, Update or Delete")
		}
		input := &item.Children()[0]
		m, err := c.parseMutation(mutationKind(slices.Index(actionNames[:], input.Key)), input)
		if err != nil {
			return rewordActionError(input, err)
		}
		actions = append(actions, m)
	}
	tx, err := c.resolveTransaction(actions)
	if err != nil {
		return err
	}
	return c.executeWriteTransaction(tx, actionList)
}

func transactGetItems(c *call) (err error) {
	var actions []*mutation
	for _, item := range c.input.Get("TransactItems").Children() {
		input := item.Get("Get")
		m := &mutation{kind: mutationCheck, tableName: input.Get("TableName").Text(), item: input.Get("Key").Item()}
		m.expressions, err = c.compileExpressions(input, projectionExpression)
		if err != nil {
			return err
		}
		actions = append(actions, m)
	}
	tx, err := c.resolveTransaction(actions)
	if err != nil {
		return err
	}
	// The size limit of a read applies to the items that it returns.
	tx.bytes = 0
	return c.executeReadTransaction(tx, func(i int, item attr.Item) attr.Item { return actions[i].projection.Apply(item) })
}

// resolveTransaction validates actions against their tables, and returns their transaction. A key that does not match the
// schema cancels the transaction. Any other error rejects the whole request.
func (c *call) resolveTransaction(actions []*mutation) (*transaction, error) {
	tableNames := make([]string, len(actions))
	for i, m := range actions {
		tableNames[i] = m.tableName
	}
	if err := checkSingleAccount(tableNames); err != nil {
		return nil, err
	}
	tx := &transaction{}
	for _, m := range actions {
		err := c.resolveMutation(m)
		if err != nil && (m.table == nil || !m.violatesKeySchema(m.table.Indexes)) {
			return nil, err
		}
		tx.addAction(m, err)
		tx.bytes += m.item.Size() + m.placeholderBytes
	}
	return tx, nil
}
