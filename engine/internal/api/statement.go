package api

import (
	"cmp"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

var (
	statementShape = wire.Struct(
		wire.String.Required().Min(1).Max(8192).As("Statement"),
		wire.List(wire.Value.WithOlderValueErrors().WithNumberErrors(partiql.RewriteNumberError)).Min(1).As("Parameters"),
		returnOnFailureMember,
	)
	executeStatementShape = statementShape.With(
		wire.Boolean.As("ConsistentRead"),
		wire.String.Min(1).Max(32768).As("NextToken"),
		wire.Integer.Min(1).As("Limit"),
		returnCapacityMember,
	)

	mutationKindByVerb = [...]mutationKind{partiql.Insert: mutationPut, partiql.Update: mutationUpdate, partiql.Delete: mutationDelete, partiql.Exists: mutationCheck}
)

// statement is a parsed PartiQL statement with its request node and its table.
type statement struct {
	*partiql.Statement
	input *wire.Node
	table *store.Table
	// bytes is the size of the statement's text and parameters.
	bytes int
}

// parseStatement parses the Statement and Parameters members of input. If the table does not exist, both the statement
// and the error are returned.
func (c *call) parseStatement(input *wire.Node) (s *statement, err error) {
	s, err = parseStatementText(input)
	if err != nil {
		return nil, err
	}
	if !isValidName(s.Table) || s.Index != "" && !isValidName(s.Index) {
		return nil, apierror.Validation("Table name should be within the length [3, 255] and only contain 'a-z', 'A-Z', '0-9', '-', '_', '.'.")
	}
	s.table, err = c.findTable(s.Table)
	return s, err
}

// parseStatementText is the part of parseStatement that needs no table.
func parseStatementText(input *wire.Node) (s *statement, err error) {
	if err := input.Get("Parameters").ValueError(); err != nil {
		return nil, err
	}
	text := input.Get("Statement").Text()
	parameterNodes := input.Get("Parameters").Children()
	s = &statement{input: input, bytes: len(text)}
	parameters := make([]attr.Value, len(parameterNodes))
	for i := range parameterNodes {
		parameters[i] = parameterNodes[i].Value()
		s.bytes += parameters[i].Size()
	}
	s.Statement, err = partiql.Parse(text, parameters)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// isValidName reports whether name can be the name of a table or an index. An ARN cannot.
func isValidName(name string) bool {
	return minNameLength <= len(name) && len(name) <= maxNameLength && namePattern.Matches(name)
}

// toMutation converts a statement other than SELECT into a mutation, and validates it against the table.
func (s *statement) toMutation() (*mutation, error) {
	if s.Index != "" {
		return nil, apierror.Validation("This operation is not supported on an index")
	}
	target, err := s.ResolveTarget(s.table.Primary().Index)
	if err != nil {
		return nil, err
	}
	m := &mutation{kind: mutationKindByVerb[s.Verb], table: s.table, item: target.Item, isInsert: s.Verb == partiql.Insert}
	m.condition = target.Condition
	m.update = s.Update
	m.returnOldOnFailure = s.input.Get(returnOnFailureMember.Name).Text() == "ALL_OLD"
	return m, m.resolveKey()
}

// toLookup converts a SELECT in a batch or a transaction into a mutation that identifies the item to read. The WHERE
// clause must specify the complete primary key and nothing else. operation appears in the error message.
func (s *statement) toLookup(operation string) (*mutation, error) {
	if err := cmp.Or(s.checkIndexKeySchema(), s.ColumnError); err != nil {
		return nil, err
	}
	plan, err := s.BuildPlan(s.table.Primary(), func(*expr.Node) error { return nil })
	switch {
	case err != nil:
		return nil, err
	case s.Index != "" || len(plan.Branches) > 1 || !plan.Branches[0].IsLookup || plan.Branches[0].Filter != nil:
		return nil, apierror.Validation("Select statements within " + operation + " must specify the primary key in the where clause.")
	}
	return &mutation{kind: mutationCheck, table: s.table, key: plan.Branches[0].Range.From}, nil
}

func executeStatement(c *call) error {
	s, err := c.parseStatement(c.input)
	switch {
	case err != nil:
		return err
	case s.Verb == partiql.Select:
		return c.executeSelect(s)
	case s.Verb == partiql.Exists:
		return partiql.NewExistsOutsideTransactionError()
	case c.input.Has("NextToken"):
		return newInvalidNextTokenError()
	}
	m, err := s.toMutation()
	if err != nil {
		return err
	}
	change, err := m.execute(&c.Request)
	if err != nil {
		return err
	}
	c.response.BeginItems("Items")
	if item := m.getReturnValues(s.Returning, change); item != "" {
		c.response.AddItem(item)
	}
	c.response.EndItems()
	c.writeConsumedCapacity()
	return nil
}
