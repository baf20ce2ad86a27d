package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// ParsedRead is a GetItem, Query or Scan request with its expressions as syntax trees, so that it can be inspected,
// modified and serialized again.
type ParsedRead struct {
	Operation string
	Index     *store.Index
	// Key is set only for a GetItem.
	Key                  attr.Item
	KeyCondition, Filter *expr.Node
	Projection           []expr.Path
	Select               string
	Consistent, Reverse  bool
	Limit                int
	// Partial reports that the request was for a continuation page or for one segment of a Scan. BuildRequest omits
	// those members.
	Partial bool
}

// ParseRead parses a GetItem, Query, Scan or ExecuteStatement request without executing it. It returns nil for any
// other operation, and for a statement that is not equivalent to exactly one GetItem, Query or Scan.
func ParseRead(r *store.Request, operation string, body []byte) (*ParsedRead, error) {
	if !slices.Contains([]string{"GetItem", "Query", "Scan", "ExecuteStatement"}, operation) {
		return nil, nil
	}
	c, err := newParseOnlyCall(r, operation, body)
	if err != nil {
		return nil, err
	}
	if operation == "ExecuteStatement" {
		s, err := c.parseStatement(c.input)
		if err != nil || s.Verb != partiql.Select {
			return nil, err
		}
		return s.toParsedRead()
	}
	p, err := c.parsePagedRead(projectionExpression, filterExpression, keyConditionExpression)
	if err != nil {
		return nil, err
	}
	input := c.input
	return &ParsedRead{
		Operation: operation, Index: p.Index, Key: input.Get("Key").Item(), KeyCondition: p.keyCondition, Filter: p.condition,
		Projection: p.projection.Paths(), Select: input.Get("Select").Text(), Consistent: p.Consistent, Reverse: c.isDescending(), Limit: p.Limit,
		Partial: input.Has("ExclusiveStartKey") || input.Has("Segment"),
	}, nil
}

// newParseOnlyCall returns a call that holds the parsed body and can look up tables in r's database. The call must not
// be executed.
func newParseOnlyCall(r *store.Request, operation string, body []byte) (c *call, err error) {
	var parser wire.Parser
	c = &call{Request: store.Request{Database: r.Database}}
	c.input, err = parser.Parse(body, findOperation(operation).shape)
	return c, cmp.Or(err, c.input.ValueError())
}

// toParsedRead returns the single read that the SELECT statement s performs, or nil if it performs several.
func (s *statement) toParsedRead() (*ParsedRead, error) {
	planned, err := s.planSelect()
	if err != nil || len(planned.plan.Branches) > 1 {
		return nil, err
	}
	read := &planned.read
	b := planned.plan.Branches[0]
	p := &ParsedRead{
		Operation: "Query", Index: read.Index, Filter: b.Filter,
		Consistent: read.Consistent, Reverse: read.Reverse, Limit: read.Limit, Partial: s.input.Has("NextToken"),
	}
	for _, column := range s.Columns {
		p.Projection = append(p.Projection, column.Path)
	}
	switch {
	case read.Scan:
		p.Operation = "Scan"
	case b.IsLookup && b.Filter == nil:
		p.Operation = "GetItem"
		p.Key = b.BuildKey()
		p.Reverse = false
		p.Limit = 0
	default:
		for _, term := range b.Terms {
			p.KeyCondition = expr.Join(expr.OpAnd, p.KeyCondition, term.ToCondition())
		}
	}
	return p, nil
}

// requestBuilder builds a request body from syntax trees, and collects the placeholders that they need.
type requestBuilder struct {
	expr.Printer
	request wire.Object
}

// setIf sets member to value if include is true.
func (p *requestBuilder) setIf(include bool, member string, value any) {
	if include {
		p.request[member] = value
	}
}

// setCondition sets member to the formatted condition n, unless n is nil.
func (p *requestBuilder) setCondition(member string, n *expr.Node) {
	if n != nil {
		p.request[member] = p.FormatCondition(n)
	}
}

// buildRequest adds the placeholders and returns the request. It returns nil if one of the trees cannot be written as
// an expression.
func (p *requestBuilder) buildRequest() wire.Object {
	p.AddPlaceholders(p.request)
	if p.Inexpressible {
		return nil
	}
	return p.request
}

// BuildRequest serializes p as a request body with placeholders. It returns nil if the filter can be written only in
// PartiQL.
func (p *ParsedRead) BuildRequest() wire.Object {
	builder := &requestBuilder{request: wire.Object{"TableName": p.Index.Table.Name()}}
	builder.setIf(p.Index.Kind != schema.Primary, "IndexName", p.Index.Name)
	builder.setIf(p.Key != "", "Key", p.Key)
	builder.setCondition(keyConditionExpression, p.KeyCondition)
	builder.setCondition(filterExpression, p.Filter)
	paths := make([]string, len(p.Projection))
	for i, path := range p.Projection {
		paths[i] = builder.FormatPath(path)
	}
	builder.setIf(len(paths) > 0, projectionExpression, strings.Join(paths, ", "))
	builder.setIf(p.Select != "", "Select", p.Select)
	builder.setIf(p.Consistent, "ConsistentRead", true)
	builder.setIf(p.Reverse, "ScanIndexForward", false)
	builder.setIf(p.Limit > 0, "Limit", p.Limit)
	return builder.buildRequest()
}
