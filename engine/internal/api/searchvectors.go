package api

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/vector"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const (
	maxTopK                = 100
	maxSearchResponseBytes = 16 << 20
)

var searchVectorsShape = wire.Struct(
	tableNameMember,
	wire.String.Required().Min(3).Max(255).WithViolationFormat(wire.FormatWithoutValue).As("IndexName"),
	wire.List(wire.Value).Required().Min(1).WithViolationFormat(wire.FormatWithoutValue).As("SearchVector"),
	wire.Integer.Required().Min(1).WithViolationFormat(wire.FormatWithoutValue).As("TopK"),
	wire.String.As(searchConditionExpression),
	wire.String.As(projectionExpression),
	expressionNamesMember,
	expressionValuesMember.Shape.WithOlderValueErrors().As(expressionValuesMember.Name),
	returnCapacityMember,
)

// searchResult is an element of SearchResults.
type searchResult struct {
	Item  attr.Item `json:"Item"`
	Score float64   `json:"Score"`
}

func searchVectors(c *call) error {
	spec, projection, err := c.parseSearch()
	if err != nil {
		return err
	}
	var results []searchResult
	responseBytes := 0
	for _, match := range c.Search(spec) {
		item := projection.Apply(buildResultItem(spec, match.Item))
		responseBytes += item.Size()
		results = append(results, searchResult{item, float64(match.Score)})
	}
	if responseBytes > maxSearchResponseBytes {
		return apierror.Validation("The search results exceed the maximum response size of 16 MB. Reduce TopK or the projected attributes")
	}
	c.response.WriteMember("SearchResults", results)
	if c.getCapacityDetailLevel() != "" {
		c.response.WriteMember("ConsumedCapacity", vectorCapacity{SearchBytes: float64(c.Usage[0].VectorBytes)})
	}
	return nil
}

// parseSearch validates a SearchVectors request, in DynamoDB's order. projection is nil if the request has none.
func (c *call) parseSearch() (spec *store.SearchSpec, projection *expr.Projection, err error) {
	spec = &store.SearchSpec{TopK: int(c.input.Get("TopK").Int())}
	if spec.TopK > maxTopK {
		return nil, nil, apierror.Validation("Provided TopK value '" + strconv.Itoa(spec.TopK) + "' is out of valid range. The value must be between 1 and 100 inclusive")
	}
	var elements []attr.Value
	for _, element := range c.input.Get("SearchVector").Children() {
		elements = append(elements, element.Value())
	}
	var isValid bool
	spec.Vector, isValid = vector.Pack(attr.List(elements...), len(elements))
	if !isValid {
		return nil, nil, apierror.Validation("Search vector contains invalid values. All values in the search vector must be a 32-bit floating-point number attribute")
	}
	compiled, err := c.compileExpressions(c.input, projectionExpression, searchConditionExpression)
	if err != nil {
		return nil, nil, err
	}
	condition, err := parseSearchCondition(compiled.condition, c.input.Get(searchConditionExpression).Text())
	if err != nil {
		return nil, nil, err
	}
	spec.Index, err = c.findSearchableIndex()
	if err != nil {
		return nil, nil, err
	}
	definition := &spec.Index.Vector
	if len(elements) != definition.Dimensions {
		return nil, nil, apierror.Validation("Input search vector dimension " + strconv.Itoa(len(elements)) +
			" does not match vector index dimension " + strconv.Itoa(definition.Dimensions))
	}
	spec.ReturnsVectors = slices.Contains(compiled.projection.Attributes(), definition.Attribute)
	return spec, compiled.projection, condition.applyTo(spec)
}

// findSearchableIndex returns the vector index that the request names, or an error if it does not exist or is not active.
func (c *call) findSearchableIndex() (*store.Index, error) {
	t, err := c.findTable(c.input.Get("TableName").Text())
	if err != nil {
		return nil, err
	}
	name := c.input.Get("IndexName").Text()
	switch ix := t.FindIndex(name); {
	case ix == nil || ix.Kind != schema.Vector || ix.Phase == store.Creating:
		return nil, newMissingIndexError(name)
	case ix.Phase == store.Backfilling:
		return nil, apierror.Validation("Cannot search backfilling vector index: " + name)
	default:
		return ix, nil
	}
}

// buildResultItem returns the attributes of an index entry, with its packed vector omitted or converted to a list.
func buildResultItem(spec *store.SearchSpec, entryItem attr.Item) attr.Item {
	name := spec.Index.Vector.Attribute
	if spec.ReturnsVectors {
		return entryItem.With(name, vector.Unpack(entryItem.Get(name)))
	}
	return entryItem.With(name, "")
}

// rewriteSearchParseError returns DynamoDB's error for a SearchVectors body that parsing rejected with err. The search
// endpoint has its own deserializer, which reports a null or missing required member before any constraint.
func rewriteSearchParseError(body []byte, err error) error {
	var members map[string]wire.Raw
	if apierror.From(err).Name != apierror.ValidationName || wire.Unmarshal(body, &members) != nil {
		return err
	}
	for _, required := range [...]struct{ name, expectedType string }{
		{"IndexName", "a string"}, {"SearchVector", "a sequence"}, {"TableName", "a string"}, {"TopK", "i32"},
	} {
		value, isPresent := members[required.name]
		if !isPresent {
			return apierror.Validation("missing field `" + required.name + "`" + formatBodyPosition(body))
		}
		if len(value) == 0 || string(value) == "null" {
			_, rest, _ := bytes.Cut(body, []byte(`"`+required.name+`"`))
			_, rest, _ = bytes.Cut(rest, []byte("null"))
			return apierror.Serialization("invalid type: null, expected " + required.expectedType + formatBodyPosition(body[:len(body)-len(rest)]))
		}
	}
	return err
}

// formatBodyPosition returns the line and the column at which consumed, a prefix of a request body, ends.
func formatBodyPosition(consumed []byte) string {
	line := 1 + bytes.Count(consumed, []byte("\n"))
	column := len(consumed) - 1 - bytes.LastIndexByte(consumed, '\n')
	return " at line " + strconv.Itoa(line) + " column " + strconv.Itoa(column)
}
