package partiqlprint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/expr"
)

// condition is a parsed condition, filter or key condition. The zero condition stands for an absent one.
type condition struct {
	// nodes lists every node of the tree in source order, starting with the root.
	nodes []*expr.Node
	// text is the condition in PartiQL.
	text string
}

// formatConjunct returns the condition in a form that can be an operand of AND.
func (c condition) formatConjunct() string {
	if c.nodes != nil && c.nodes[0].Op == expr.OpOr && !c.nodes[0].IsParenthesized() {
		return "(" + c.text + ")"
	}
	return c.text
}

// parseCondition parses and formats the named request member.
func (p *printer) parseCondition(member string) condition {
	source := p.readString(member)
	if source == "" {
		return condition{}
	}
	root, err := p.scope.CompileCondition(member, source)
	if err != nil {
		p.rejectExpression(err)
		return condition{}
	}
	return condition{appendNodes(nil, root), p.formatNode(root, source)}
}

// parseProjection returns the paths of the ProjectionExpression in source order.
func (p *printer) parseProjection() []expr.Path {
	const member = "ProjectionExpression"
	source := p.readString(member)
	if source == "" {
		return nil
	}
	projection, err := p.scope.CompileProjection(member, source)
	if err != nil {
		p.rejectExpression(err)
		return nil
	}
	return projection.PathsInSourceOrder()
}

// formatActions returns the actions of the UpdateExpression as SET and REMOVE clauses, one to a line.
func (p *printer) formatActions() string {
	const member = "UpdateExpression"
	source := p.readString(member)
	update, err := p.scope.CompileUpdate(member, source)
	if err != nil {
		p.rejectExpression(err)
		return ""
	}
	var clauses []string
	for _, action := range update.Actions() {
		clauses = append(clauses, p.formatAction(action, source))
	}
	for _, action := range update.Actions() {
		if slices.ContainsFunc(appendNodes(nil, action), func(n *expr.Node) bool { return n.Op == expr.OpIfNotExists }) {
			p.reject(ReasonConstruct, expr.OpIfNotExists.String())
		}
		// ADD treats a missing number as zero, which PartiQL's "+" does not.
		if action.Op == expr.OpAdd && !action.Args[0].Value.Type().IsSet() {
			p.reject(ReasonConstruct, expr.OpAdd.String())
		}
	}
	return strings.Join(clauses, "\n")
}

func (p *printer) formatAction(action *expr.Node, source string) string {
	target := formatPath(action.Path)
	if action.Op == expr.OpRemove {
		return "REMOVE " + target
	}
	value := p.formatNode(action.Args[0], source)
	switch action.Op {
	case expr.OpAdd:
		value = "set_add(" + target + ", " + value + ")"
	case expr.OpDelete:
		value = "set_delete(" + target + ", " + value + ")"
	}
	return "SET " + target + " = " + value
}

// rejectExpression rejects the request because one of its expressions failed to compile with err.
func (p *printer) rejectExpression(err error) {
	p.reject(ReasonInvalidExpression, apierror.From(err).Message)
}

// formatNode formats the tree n, which was parsed from source.
func (p *printer) formatNode(n *expr.Node, source string) string {
	operands := make([]string, len(n.Args))
	for i, arg := range n.Args {
		operands[i] = p.formatNode(arg, source)
	}
	var text string
	switch op := n.Op; {
	case op == expr.OpPath:
		text = formatPath(n.Path)
	case op == expr.OpValue:
		text = p.formatPlaceholder(source[n.Span.Start:n.Span.End])
	case op == expr.OpNot:
		text = "NOT " + operands[0]
	case op == expr.OpBetween:
		text = operands[0] + " BETWEEN " + operands[1] + " AND " + operands[2]
	case op == expr.OpIn:
		text = operands[0] + " IN [" + strings.Join(operands[1:], ", ") + "]"
	case op.IsComparator() || op == expr.OpAnd || op == expr.OpOr || op == expr.OpPlus || op == expr.OpMinus:
		text = operands[0] + " " + op.String() + " " + operands[1]
	default:
		text = formatCall(op, operands...)
	}
	if n.IsParenthesized() {
		text = "(" + text + ")"
	}
	return truncateOversized(text)
}

// formatPlaceholder returns the literal for a value placeholder. It formats each placeholder only once.
func (p *printer) formatPlaceholder(placeholder string) string {
	if p.literals[placeholder] == "" {
		p.literals[placeholder] = p.formatLiteral(p.values[placeholder])
	}
	return p.literals[placeholder]
}

// truncateOversized shortens text that is too long for a statement to a length that still is. This bounds the work for
// an expression that refers to a large value many times.
func truncateOversized(text string) string {
	const maxBytesPerCodeUnit = 3
	return text[:min(len(text), maxBytesPerCodeUnit*(maxStatementLength+1))]
}

func formatCall(function expr.Op, operands ...string) string {
	return function.String() + "(" + strings.Join(operands, ", ") + ")"
}

func formatPath(path expr.Path) string {
	text := quoteName(path[0].Name)
	for _, step := range path[1:] {
		if step.Name == "" {
			text += "[" + strconv.Itoa(step.Index) + "]"
		} else {
			text += "." + quoteName(step.Name)
		}
		text = truncateOversized(text)
	}
	return text
}

// appendNodes appends n and its descendants to nodes, in preorder.
func appendNodes(nodes []*expr.Node, n *expr.Node) []*expr.Node {
	nodes = append(nodes, n)
	for _, arg := range n.Args {
		nodes = appendNodes(nodes, arg)
	}
	return nodes
}
