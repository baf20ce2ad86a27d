package expr

import (
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
)

// Matches evaluates the condition n against item, which may be missing. A nil condition matches every item.
func (n *Node) Matches(item attr.Item) bool {
	if n == nil {
		return true
	}
	switch n.Op {
	case OpAnd:
		return n.Args[0].Matches(item) && n.Args[1].Matches(item)
	case OpOr:
		return n.Args[0].Matches(item) || n.Args[1].Matches(item)
	case OpNot:
		return !n.Args[0].Matches(item)
	}
	subject := n.Args[0].evaluateOperand(item)
	switch n.Op {
	case OpExists:
		return subject != ""
	case OpNotExists:
		return subject == ""
	case OpBetween:
		return evaluateComparison(OpGreaterOrEqual, subject, n.Args[1].evaluateOperand(item)) && evaluateComparison(OpLessOrEqual, subject, n.Args[2].evaluateOperand(item))
	case OpIn:
		for _, candidate := range n.Args[1:] {
			if evaluateComparison(OpEqual, subject, candidate.evaluateOperand(item)) {
				return true
			}
		}
		return false
	}
	return evaluateComparison(n.Op, subject, n.Args[1].evaluateOperand(item))
}

// evaluateComparison applies the binary comparator or function op to a and b. If either is missing, only <> is true.
func evaluateComparison(op Op, a, b attr.Value) bool {
	if a == "" || b == "" {
		return op == OpNotEqual
	}
	switch op {
	case OpEqual:
		return a == b
	case OpNotEqual:
		return a != b
	case OpType:
		return b.Type() == attr.S && a.Type().String() == b.Bytes()
	case OpBeginsWith:
		return areBothStringOrBinary(a, b) && strings.HasPrefix(a.Bytes(), b.Bytes())
	case OpContains:
		return evaluateContains(a, b)
	}
	order, ordered := attr.Compare(a, b)
	if order == 0 {
		return ordered && (op == OpLessOrEqual || op == OpGreaterOrEqual)
	}
	return order < 0 == (op == OpLess || op == OpLessOrEqual)
}

// areBothStringOrBinary reports whether a and b are both strings or both binary values.
func areBothStringOrBinary(a, b attr.Value) bool {
	return a.Type() == b.Type() && (a.Type() == attr.S || a.Type() == attr.B)
}

// evaluateContains reports whether operand is an element of the list or set container, or a substring of the string or
// binary container.
func evaluateContains(container, operand attr.Value) bool {
	if t := container.Type(); t != attr.L && !t.IsSet() {
		return areBothStringOrBinary(container, operand) && strings.Contains(container.Bytes(), operand.Bytes())
	}
	for element := range container.Elements() {
		if element == operand {
			return true
		}
	}
	return false
}

// evaluateOperand returns the value of the condition operand n for item. The value may be missing.
func (n *Node) evaluateOperand(item attr.Item) attr.Value {
	switch n.Op {
	case OpValue:
		return n.Value
	case OpPath:
		return n.Path.Lookup(item)
	case OpSize:
		return evaluateSize(n.Args[0].evaluateOperand(item))
	}
	// In PartiQL, the Boolean result of a condition can be an operand.
	return attr.Bool(n.Matches(item))
}

// evaluateSize returns the result of the function size, or a missing value for a type that has no size.
func evaluateSize(value attr.Value) attr.Value {
	var size int
	switch value.Type() {
	case attr.None, attr.N, attr.BOOL, attr.NULL:
		return ""
	case attr.S:
		// The function size counts UTF-16 code units, whereas item sizes count UTF-8 bytes.
		size = apierror.UTF16Len(value.Bytes())
	case attr.B:
		size = value.Size()
	default:
		size = value.Len()
	}
	return attr.Number(number.FromInt(int64(size)))
}
