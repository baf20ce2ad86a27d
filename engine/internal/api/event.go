package api

import (
	"cmp"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// maxShapeCacheBytes is the size of its fingerprints at which a shapeCache is emptied.
const maxShapeCacheBytes = 256 << 10

// shapeCache saves compiling the expressions of a request again to find its shape.
type shapeCache struct {
	entries map[string]cachedShape
	bytes   int
	// fingerprint is the buffer for the key of the current request.
	fingerprint []byte
}

type cachedShape struct {
	shape *recording.Shape
	id    uint64
}

// completeEvent sets the members of request.Event, other than its Activity, after the request has ended with err.
func (s *Server) completeEvent(request *Request, err error) {
	c, event := &s.call, request.Event
	if err != nil {
		event.ErrorName = apierror.From(err).Name
	}
	for i := range c.Usage {
		usage := &c.Usage[i]
		event.ReadUnits += usage.Units[schema.Read]
		event.WriteUnits += usage.Units[schema.Write]
		event.VectorBytes += usage.VectorBytes
	}
	event.Input = c.input
	event.BodyBytes = len(request.Body)
	event.NextCursor = c.nextCursor
	event.StartCursor = cmp.Or(c.input.Get("ExclusiveStartKey"), c.input.Get("NextToken")).Text()
	// Whether an expression compiles can depend on its values, so an invalid request does not use the cache.
	isCacheable := c.isInputValid && event.ErrorName != apierror.ValidationName
	cached := s.shapes.ensureShape(c, request.Operation, isCacheable)
	event.Shape = cached.shape
	event.ShapeID = cached.id
}

// ensureShape returns the shape of the request of c.
func (cache *shapeCache) ensureShape(c *call, operation string, isCacheable bool) cachedShape {
	if isCacheable {
		cache.fingerprint = appendShapeFingerprint(append(cache.fingerprint[:0], operation...), c.input)
		if cached, found := cache.entries[string(cache.fingerprint)]; found {
			return cached
		}
	}
	shape := c.buildShape(operation)
	cached := cachedShape{shape, shape.ComputeID()}
	if cache.entries == nil || cache.bytes+len(cache.fingerprint) > maxShapeCacheBytes {
		*cache = shapeCache{entries: map[string]cachedShape{}}
	} else if isCacheable {
		cache.entries[string(cache.fingerprint)] = cached
		cache.bytes += len(cache.fingerprint)
	}
	return cached
}

// appendShapeFingerprint appends everything under n on which a shape can depend: the member names, the strings other than
// tokens and literals, and the type of each attribute value.
func appendShapeFingerprint(dst []byte, n *wire.Node) []byte {
	children := n.Children()
	for i := range children {
		child := &children[i]
		dst = append(append(dst, byte(len(child.Key))), child.Key...)
		switch text := child.Text(); {
		case text == "":
			if child.Bool() {
				dst = append(dst, 1)
			}
			dst = appendShapeFingerprint(dst, child)
		case !child.IsString():
			dst = append(dst, text[0])
		case child.Key == "Statement":
			dst = partiql.AppendOutline(dst, text)
		case child.Key != "NextToken" && child.Key != clientRequestTokenMember.Name:
			dst = append(append(dst, byte(len(text))), text...)
		}
	}
	return append(dst, 0xff)
}

// shapeBuilder collects the parts of the shape of one request.
type shapeBuilder struct {
	c               *call
	tables, actions []string
	index           string
}

// buildShape returns the shape of the request. An invalid name, expression or statement is left out of it.
func (c *call) buildShape(operation string) *recording.Shape {
	b := shapeBuilder{c: c}
	b.addRequest(c.input)
	shape := &recording.Shape{
		Operation:   "(unknown)",
		Table:       recording.JoinDistinct(b.tables, recording.TableSeparator),
		Expressions: recording.JoinDistinct(b.actions, recording.ActionSeparator),
	}
	if isValidName(operation) {
		// The caller may overwrite the bytes of operation.
		shape.Operation = strings.Clone(operation)
	}
	if isValidName(b.index) {
		shape.Index = trace.IndexName(b.index)
	}
	return shape
}

// tableMembers are the members by which an operation outside a batch or a transaction can identify a table.
var tableMembers = [...]string{"TableName", "TargetTableName", "ResourceArn", "StreamArn", "BackupArn", "ShardIterator"}

func (b *shapeBuilder) addRequest(input *wire.Node) {
	b.index = input.Get("IndexName").Text()
	for _, member := range &tableMembers {
		b.addTable(input.Get(member).Text())
	}
	b.addStatement(input)
	for _, element := range cmp.Or(input.Get("Statements"), input.Get("TransactStatements")).Children() {
		b.addStatement(&element)
	}
	for _, element := range input.Get("TransactItems").Children() {
		for _, action := range element.Children() {
			b.addAction(action.Key, action.Get("TableName").Text(), &action)
		}
	}
	for _, table := range input.Get("RequestItems").Children() {
		if table.Has("Keys") {
			b.addAction("Get", table.Key, &table)
			continue
		}
		for _, element := range table.Children() {
			for _, action := range element.Children() {
				b.addAction(strings.TrimSuffix(action.Key, "Request"), table.Key, nil)
			}
		}
	}
	conditionKeyword := "FILTER"
	if input.Has("Item") || input.Has("Key") {
		conditionKeyword = "IF"
	}
	b.actions = append(b.actions, b.formatExpressions(input, conditionKeyword))
}

// addTable adds the table that identifier, a name or the ARN of the table or of a part of it, refers to. It returns its name,
// or "" if that is invalid.
func (b *shapeBuilder) addTable(identifier string) string {
	name := extractTableName(identifier)
	if !isValidName(name) {
		return ""
	}
	b.tables = append(b.tables, name)
	return name
}

// addAction adds one action of a batch or a transaction. input holds its expressions, and may be nil.
func (b *shapeBuilder) addAction(verb, table string, input *wire.Node) {
	b.actions = append(b.actions, recording.JoinWords(verb, b.addTable(table), b.formatExpressions(input, "IF")))
}

// formatExpressions returns the text of the expressions or legacy parameters of input. conditionKeyword introduces a
// condition or a filter.
func (b *shapeBuilder) formatExpressions(input *wire.Node, conditionKeyword string) string {
	if !b.c.isInputValid || input.Get(expressionValuesMember.Name).ValueError() != nil {
		return ""
	}
	compiled, err := b.c.compileExpressions(input,
		projectionExpression, keyConditionExpression, filterExpression, searchConditionExpression, conditionExpression, updateExpression)
	if err != nil {
		return ""
	}
	return recording.JoinWords(
		recording.FormatCondition("KEY", compiled.keyCondition), recording.FormatUpdate(compiled.update),
		recording.FormatCondition(conditionKeyword, compiled.condition), recording.FormatPaths("PROJECT", compiled.projection.Paths()))
}

var statementVerbs = [...]string{
	partiql.Select: "FROM", partiql.Insert: "INSERT INTO", partiql.Update: "UPDATE", partiql.Delete: "DELETE FROM", partiql.Exists: "EXISTS",
}

// addStatement adds the PartiQL statement of input, if it has one.
func (b *shapeBuilder) addStatement(input *wire.Node) {
	if !b.c.isInputValid || !input.Has("Statement") {
		return
	}
	s, err := parseStatementText(input)
	if err != nil {
		return
	}
	selectList := ""
	if s.Verb == partiql.Select {
		var paths []expr.Path
		for _, column := range s.Columns {
			paths = append(paths, column.Path)
		}
		selectList = cmp.Or(recording.FormatPaths("SELECT", paths), "SELECT *")
	}
	b.index = s.Index
	b.actions = append(b.actions, recording.JoinWords(
		selectList, statementVerbs[s.Verb], b.addTable(s.Table), recording.FormatUpdate(s.Update), recording.FormatCondition("WHERE", s.Where)))
}
