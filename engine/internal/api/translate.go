package api

import (
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Call is an operation name with its request body.
type Call struct {
	Operation string      `json:"operation"`
	Request   wire.Object `json:"request"`
}

// TranslateStatement returns the single non-PartiQL request that is equivalent to the PartiQL statement text. It
// returns nil if there is no such request or the statement is invalid.
func TranslateStatement(r *store.Request, text string) *Call {
	c, err := newParseOnlyCall(r, "ExecuteStatement", wire.Marshal(nil, wire.Object{"Statement": text}))
	if err != nil {
		return nil
	}
	s, err := c.parseStatement(c.input)
	if err != nil || s.Verb == partiql.Exists {
		return nil
	}
	translated := &Call{}
	if s.Verb == partiql.Select {
		translated.translateSelect(s)
	} else {
		translated.translateWrite(s)
	}
	if translated.Request == nil {
		return nil
	}
	return translated
}

// translateSelect sets the call to the GetItem, Query or Scan equivalent to the SELECT statement s, if there is one.
func (translated *Call) translateSelect(s *statement) {
	// A nested path has no equivalent: SELECT returns the value under the last name of the path, whereas a
	// ProjectionExpression preserves the nesting.
	for _, column := range s.Columns {
		if len(column.Path) > 1 {
			return
		}
	}
	if p, _ := s.toParsedRead(); p != nil {
		translated.Operation = p.Operation
		translated.Request = p.BuildRequest()
	}
}

// translateWrite sets the call to the PutItem, UpdateItem or DeleteItem equivalent to s, if there is one.
func (translated *Call) translateWrite(s *statement) {
	m, err := s.toMutation()
	if err != nil {
		return
	}
	builder := &requestBuilder{request: wire.Object{"TableName": s.table.Name()}}
	builder.setIf(m.kind == mutationPut, "Item", m.item)
	builder.setIf(m.kind != mutationPut, "Key", m.item)
	if m.kind == mutationUpdate {
		builder.request[updateExpression] = builder.FormatUpdate(m.update)
	}
	builder.setCondition(conditionExpression, m.condition)
	builder.setIf(s.Returning != "", "ReturnValues", s.Returning)
	translated.Operation = actionNames[m.kind] + "Item"
	translated.Request = builder.buildRequest()
}
