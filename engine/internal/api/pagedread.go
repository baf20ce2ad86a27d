package api

import (
	"cmp"
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/keycond"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// pagedReadShape has the members that Query and Scan have in common.
var pagedReadShape = wire.Struct(
	tableNameMember,
	returnCapacityMember,
	wire.Enum("SPECIFIC_ATTRIBUTES", "COUNT", "ALL_ATTRIBUTES", "ALL_PROJECTED_ATTRIBUTES").As("Select"),
	nameShape.As("IndexName"),
	wire.Item.As("ExclusiveStartKey"),
	wire.Boolean.As("ConsistentRead"),
	wire.String.As(projectionExpression),
	wire.String.As(filterExpression),
	expressionNamesMember,
	expressionValuesMember,
	attributesToGetMember,
	conditionalOperatorMember,
)

// pagedRead is a validated Query or Scan. The caller of parsePagedRead sets its key range.
type pagedRead struct {
	store.ReadSpec
	expressions
	// terms are the terms of a Query's key condition.
	terms     []keycond.Term
	countOnly bool
}

// hasSortKeyCondition reports whether p is a Query whose key condition constrains the sort key.
func (p *pagedRead) hasSortKeyCondition() bool { return len(p.terms) > len(p.Index.PartitionKey) }

// parsePagedRead validates the members that Query and Scan have in common, compiles the expression members named by
// parameters, and resolves the index.
func (c *call) parsePagedRead(parameters ...string) (p *pagedRead, err error) {
	input := c.input
	selectMode := input.Get("Select").Text()
	p = &pagedRead{countOnly: selectMode == "COUNT"}
	p.Consistent = input.Get("ConsistentRead").Bool()
	p.Limit = int(input.Get("Limit").Int())
	p.expressions, err = c.compileExpressions(input, parameters...)
	if err != nil {
		return nil, err
	}
	p.terms, err = keycond.ParseTerms(p.keyCondition)
	if err != nil {
		return nil, err
	}
	if err := checkSelect(selectMode, input); err != nil {
		return nil, err
	}
	t, err := c.findTable(input.Get("TableName").Text())
	if err != nil {
		return nil, err
	}
	operation := "Scan"
	if p.keyCondition != nil {
		operation = "Query"
	}
	p.Index, err = findReadableIndex(t, input.Get("IndexName").Text(), operation)
	if err != nil {
		return nil, err
	}
	isGlobal := p.Index.Kind == schema.Global
	needsAllAttributes := selectMode == "ALL_ATTRIBUTES" && p.Index.Projection != schema.All
	switch {
	case isGlobal && p.Consistent:
		return nil, apierror.Validation("Consistent reads are not supported on global secondary indexes")
	case isGlobal && needsAllAttributes:
		return nil, apierror.InvalidParameter("Select type ALL_ATTRIBUTES is not supported for global secondary index " + p.Index.Name + " because its projection type is not ALL")
	}
	p.Fetch, err = needsTableFetch(p.Index, p.projection.Attributes())
	p.Fetch = p.Fetch || needsAllAttributes
	return p, err
}

// checkSelect rejects a Select value that conflicts with the projection or the IndexName of input.
func checkSelect(selectMode string, input *wire.Node) error {
	projection := cmp.Or(input.Get(projectionExpression), input.Get(attributesToGetMember.Name))
	switch {
	case selectMode == "SPECIFIC_ATTRIBUTES" && projection == nil:
		return apierror.Validation("1 validation error detected: Must specify the AttributesToGet or ProjectionExpression when choosing to get SPECIFIC_ATTRIBUTES")
	case selectMode == "COUNT" && projection != nil:
		return apierror.Validation("Cannot specify the " + projection.Key + " when choosing to get only the Count")
	case selectMode != "" && selectMode != "SPECIFIC_ATTRIBUTES" && projection != nil:
		return apierror.Validation("Cannot specify the " + projection.Key + " when choosing to get " + selectMode)
	case selectMode == "ALL_PROJECTED_ATTRIBUTES" && !input.Has("IndexName"):
		return apierror.Validation("ALL_PROJECTED_ATTRIBUTES can be used only when Querying using an IndexName")
	}
	return nil
}

// findReadableIndex returns the secondary index of t with the given name, or the primary index if name is "". It
// returns an error if the index does not exist, is not active yet, or does not support operation, "Query" or "Scan".
func findReadableIndex(t *store.Table, name, operation string) (*store.Index, error) {
	switch ix := t.FindIndex(name); {
	case ix == nil || ix.Phase == store.Creating:
		return nil, newMissingIndexError(name)
	case ix.Kind == schema.Vector:
		return nil, apierror.Validation(operation + " operation not supported on this index type.")
	case ix.Phase == store.Backfilling:
		return nil, apierror.Validation("Cannot read from backfilling global secondary index: " + name)
	default:
		return ix, nil
	}
}

func newMissingIndexError(name string) error {
	return apierror.Validation("The table does not have the specified index: " + name)
}

// formatUnprojectedAttributes returns those of attributes that ix does not project, formatted as "[a, b]", or "" if it
// projects all of them.
func formatUnprojectedAttributes(ix *store.Index, attributes []string) string {
	var missing []string
	for _, name := range attributes {
		if !ix.IsProjected(name) && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	if missing == nil {
		return ""
	}
	return formatList(missing)
}

// needsTableFetch reports whether a read of ix must fetch items from the base table to return attributes. Only an LSI
// can do so: for a GSI, an unprojected attribute is an error.
func needsTableFetch(ix *store.Index, attributes []string) (bool, error) {
	missing := formatUnprojectedAttributes(ix, attributes)
	if missing != "" && ix.Kind == schema.Global {
		return false, apierror.InvalidParameter("Global secondary index " + ix.Name + " does not project " + missing)
	}
	return missing != "", nil
}

// parseStartKey returns the ExclusiveStartKey encoded as a key of ix, or "" if the request has none.
func (c *call) parseStartKey(ix *store.Index) (key.Key, error) {
	startKey := c.input.Get("ExclusiveStartKey")
	if startKey == nil {
		return "", nil
	}
	k, err := ix.ParseKey(startKey.Item())
	if err != nil {
		return "", apierror.Validation("The provided starting key is invalid")
	}
	return k, nil
}

// readPage reads one page of a Query or a Scan, and writes the response.
func (c *call) readPage(p *pagedRead) error {
	if err := p.checkKeyPaths(p.Index.Table); err != nil {
		return err
	}
	p.Accept = func(item attr.Item) bool {
		matches := p.condition.Matches(item)
		if matches && !p.countOnly {
			c.response.AddItem(p.projection.Apply(item))
		}
		return matches
	}
	if !p.countOnly {
		c.response.BeginItems("Items")
	}
	var page store.Page
	if err := c.Read(&p.ReadSpec, &page); err != nil {
		return err
	}
	if !p.countOnly {
		c.response.EndItems()
	}
	if page.Stop != trace.StopAtEnd && p.hasSortKeyCondition() && p.Range.EndsAt(page.Last.Key, p.Reverse) {
		page.Stop = trace.StopAtEnd
		if c.Trace != nil {
			c.Trace.Stop = page.Stop
		}
	}
	c.response.WriteInt("Count", page.Count)
	c.response.WriteInt("ScannedCount", page.ScannedCount)
	if page.Stop != trace.StopAtEnd {
		lastKey := page.Last.Item.Pick(p.Index.KeyNames)
		c.response.WriteItem("LastEvaluatedKey", lastKey)
		c.nextCursor = string(lastKey)
	}
	c.writeConsumedCapacity()
	return nil
}
