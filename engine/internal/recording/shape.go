package recording

import (
	"crypto/md5"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// The separators of the lists in a Shape.
const (
	TableSeparator  = ", "
	ActionSeparator = "; "
)

// Shape is a request without its values.
type Shape struct {
	// Operation is "(other)" for the group of the requests whose shapes exceeded the recording's limit.
	Operation string `json:"operation"`
	// Table is "" if the request names none. Several tables are sorted and separated by ", ".
	Table string `json:"table"`
	// Index is null for the table itself.
	Index trace.IndexName `json:"index"`
	// Expressions has attribute names in place of placeholders and `?` in place of values, as in
	// "KEY pk = ? FILTER total > ?". The distinct actions of a batch or a transaction are sorted and separated by "; ".
	Expressions string `json:"expressions"`
}

// overflowShape is the shape of every request whose own shape does not fit in the Recorder.
var overflowShape = Shape{Operation: "(other)"}

// buildSortKey returns a string that identifies s, and that sorts in the order of a report's groups.
func (s *Shape) buildSortKey() string {
	return s.Table + "\x00" + s.Operation + "\x00" + string(s.Index) + "\x00" + s.Expressions
}

// ComputeID returns a hash of s, for Event.ShapeID.
func (s *Shape) ComputeID() uint64 { return computeHash(s.buildSortKey()) }

func computeHash(text string) uint64 {
	sum := md5.Sum([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// JoinDistinct sorts parts in place, and joins those that are distinct and not empty.
func JoinDistinct(parts []string, separator string) string {
	slices.Sort(parts)
	return strings.TrimPrefix(strings.Join(slices.Compact(parts), separator), separator)
}

// JoinWords joins the words that are not empty with spaces.
func JoinWords(words ...string) (text string) {
	for _, word := range words {
		if text != "" && word != "" {
			text += " "
		}
		text += word
	}
	return text
}

func newPrinter() *expr.Printer {
	return &expr.Printer{FormatValue: func(attr.Value) string { return "?" }}
}

// FormatCondition returns keyword and the text of condition in a Shape, or "" if condition is nil. The text does not
// depend on the order or the repetition of the operands of AND, OR and IN.
func FormatCondition(keyword string, condition *expr.Node) string {
	if condition == nil {
		return ""
	}
	text, _ := formatNode(condition)
	return keyword + " " + text
}

// formatNode returns the text of n and its outermost operator, which is not n.Op if n only repeats one operand.
func formatNode(n *expr.Node) (text string, op expr.Op) {
	switch n.Op {
	case expr.OpNot:
		text, op = formatNode(n.Args[0])
		return "NOT " + parenthesizeJunction(text, op, n.Op), n.Op
	case expr.OpIn:
		operands := make([]string, len(n.Args))
		for i, operand := range n.Args {
			operands[i], _ = formatNode(operand)
		}
		return operands[0] + " IN (" + JoinDistinct(operands[1:], ", ") + ")", n.Op
	case expr.OpAnd, expr.OpOr:
		return formatJunction(n)
	}
	return newPrinter().FormatCondition(n), n.Op
}

// formatJunction is formatNode for an AND or an OR. Equalities come first, so that a key condition starts with the
// partition key.
func formatJunction(n *expr.Node) (text string, op expr.Op) {
	var equalities, others []string
	for _, term := range n.Split(n.Op) {
		text, op = formatNode(term)
		if op == expr.OpEqual {
			equalities = append(equalities, text)
		} else {
			others = append(others, parenthesizeJunction(text, op, n.Op))
		}
	}
	slices.Sort(equalities)
	slices.Sort(others)
	terms := slices.Compact(append(equalities, others...))
	if len(terms) == 1 {
		return text, op
	}
	return strings.Join(terms, " "+n.Op.String()+" "), n.Op
}

// parenthesizeJunction returns text, whose outermost operator is op, as an operand of the operator parent.
func parenthesizeJunction(text string, op, parent expr.Op) string {
	if (op == expr.OpAnd || op == expr.OpOr) && op != parent {
		return "(" + text + ")"
	}
	return text
}

// FormatUpdate returns the text of update in a Shape, or "" if update is nil. It sorts the actions of update by path.
func FormatUpdate(update *expr.Update) string {
	if update == nil {
		return ""
	}
	slices.SortFunc(update.Actions(), func(a, b *expr.Node) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return newPrinter().FormatUpdate(update)
}

// FormatPaths returns keyword and the sorted paths, or "" if there are none.
func FormatPaths(keyword string, paths []expr.Path) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = newPrinter().FormatPath(path)
	}
	if len(texts) == 0 {
		return ""
	}
	return keyword + " " + JoinDistinct(texts, ", ")
}
