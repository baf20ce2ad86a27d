package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// comparisonOperators describes each legacy ComparisonOperator. For IN, operands is a minimum. An empty types allows
// every type.
var comparisonOperators = [...]struct {
	name     string
	op       expr.Op
	operands int
	types    string
}{
	{"EQ", expr.OpEqual, 1, ""}, {"NE", expr.OpNotEqual, 1, ""},
	{"LT", expr.OpLess, 1, "S N B"}, {"LE", expr.OpLessOrEqual, 1, "S N B"},
	{"GT", expr.OpGreater, 1, "S N B"}, {"GE", expr.OpGreaterOrEqual, 1, "S N B"},
	{"BETWEEN", expr.OpBetween, 2, "S N B"}, {"IN", expr.OpIn, 1, "S N B"}, {"BEGINS_WITH", expr.OpBeginsWith, 1, "S B"},
	{"CONTAINS", expr.OpContains, 1, "S N B BOOL NULL"}, {"NOT_CONTAINS", expr.OpContains, 1, "S N B BOOL NULL"},
	{"NULL", expr.OpNotExists, 0, ""}, {"NOT_NULL", expr.OpExists, 0, ""},
}

// parseKeyConditions converts the KeyConditions map into a condition, rejecting operators that an index cannot
// evaluate.
func parseKeyConditions(conditions *wire.Node) (*expr.Node, error) {
	condition, err := parseLegacyConditions(expr.OpAnd, conditions)
	if err == nil && (condition == nil || len(conditions.Children()) > 2*maxKeyAttributes) {
		return nil, apierror.Validation("Conditions can be of length 1 or 2 only")
	}
	for _, n := range condition.Split(expr.OpAnd) {
		if n.Op == expr.OpNotEqual || n.Op > expr.OpBetween && n.Op != expr.OpBeginsWith {
			return nil, apierror.Validation("Attempted conditional constraint is not an indexable operation")
		}
	}
	return condition, err
}

// parseLegacyConditions combines the entries of a legacy condition map with joinOp. The condition is nil if the map is
// empty.
func parseLegacyConditions(joinOp expr.Op, conditions *wire.Node) (condition *expr.Node, err error) {
	entries := conditions.Children()
	err = checkLegacyEntries(conditions)
	for i := 0; err == nil && i < len(entries); i++ {
		var n *expr.Node
		n, err = parseLegacyCondition(conditions.Key, &entries[i])
		condition = expr.Join(joinOp, condition, n)
	}
	return condition, err
}

// parseLegacyCondition converts one entry of the legacy map memberName. An entry of Expected may use Value and Exists
// instead of a ComparisonOperator.
func parseLegacyCondition(memberName string, entry *wire.Node) (*expr.Node, error) {
	operator := entry.Get("ComparisonOperator").Text()
	value := entry.Get("Value")
	list := entry.Get("AttributeValueList")
	exists := entry.Get("Exists")
	var message string
	switch absent := exists != nil && !exists.Bool(); {
	case value != nil && list != nil:
		message = "Value and AttributeValueList cannot be used together"
	case operator != "" && exists != nil:
		message = "Exists and ComparisonOperator cannot be used together"
	case memberName == expectedConditions && operator != "" && !strings.HasSuffix(operator, "NULL") && value == nil && list == nil:
		message = "Value or AttributeValueList must be used with ComparisonOperator: " + operator
	case operator != "":
	case list != nil:
		message = "AttributeValueList can only be used with a ComparisonOperator"
	case absent && value != nil:
		message = "Value cannot be used when Exists is false"
	case absent:
		operator = "NULL"
	case value == nil && exists == nil:
		message = "Value must be provided when Exists is null"
	case value == nil:
		message = "Value must be provided when Exists is true"
	}
	if message != "" {
		return nil, apierror.InvalidParameter(message + " for Attribute: " + entry.Key)
	}
	args := []*expr.Node{expr.NewPathNode(expr.NewPath(entry.Key))}
	if value != nil {
		args = append(args, expr.NewValueNode(value.Value()))
	}
	for _, operand := range list.Children() {
		args = append(args, expr.NewValueNode(operand.Value()))
	}
	return buildLegacyComparison(cmp.Or(operator, "EQ"), args)
}

// buildLegacyComparison validates the operands of a ComparisonOperator and returns its condition. args[0] is the
// attribute, and the remaining elements are the operands.
func buildLegacyComparison(operator string, args []*expr.Node) (*expr.Node, error) {
	position := 0
	for comparisonOperators[position].name != operator {
		position++
	}
	comparison := &comparisonOperators[position]
	operands := args[1:]
	if len(operands) < comparison.operands || len(operands) > comparison.operands && comparison.op != expr.OpIn {
		return nil, apierror.InvalidParameter("Invalid number of argument(s) for the " + operator + " ComparisonOperator")
	}
	for _, operand := range operands {
		if operand.Value.Type() != operands[0].Value.Type() {
			return nil, apierror.InvalidParameter("AttributeValues inside AttributeValueList must be of same type")
		}
	}
	if comparison.types != "" && !slices.Contains(strings.Fields(comparison.types), operands[0].Value.Type().String()) {
		return nil, apierror.InvalidParameter("ComparisonOperator " + operator + " is not valid for " + operands[0].Value.Type().String() + " AttributeValue type")
	}
	if comparison.op == expr.OpBetween && operands[0].Value.Bytes() > operands[1].Value.Bytes() {
		return nil, apierror.Validation("The BETWEEN condition was provided a range where the lower bound is greater than the upper bound")
	}
	n := expr.NewOpNode(comparison.op, args...)
	if operator == "NOT_CONTAINS" {
		// Unlike NOT contains(…), NOT_CONTAINS requires the attribute to exist.
		return expr.NewOpNode(expr.OpAnd, expr.NewOpNode(expr.OpExists, args[0]), expr.NewOpNode(expr.OpNot, n)), nil
	}
	return n, nil
}
