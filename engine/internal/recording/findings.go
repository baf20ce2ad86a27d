package recording

import "github.com/dynascope/dynascope/engine/internal/attr"

// FindingKind identifies the rule that a finding comes from.
type FindingKind string

// The kinds of finding.
const (
	// FindingScan is any Scan, or a SELECT that runs as one.
	FindingScan FindingKind = "scan"
	// FindingWastefulFilter is a shape whose filter discarded at least 20 items, and more than half of those it read.
	FindingWastefulFilter FindingKind = "wasteful-filter"
	// FindingRequestRun is consecutive GetItem requests for at least 5 different items, or unconditional PutItem or
	// DeleteItem requests for at least 10.
	FindingRequestRun FindingKind = "request-run"
	// FindingHotKey is a partition key with at least 50 requests and more than half of the units of its table or GSI.
	FindingHotKey FindingKind = "hot-key"
	// FindingLSIFetch is a read of an LSI that fetched items from the table.
	FindingLSIFetch FindingKind = "lsi-fetch"
	// FindingUnfollowedPage is a first page that ended before it had returned Limit items, and that no request continued.
	FindingUnfollowedPage FindingKind = "unfollowed-page"
)

// minDiscardedItems is the threshold of FindingWastefulFilter.
const minDiscardedItems = 20

// Finding is a likely waste of capacity, or a likely fault, in the recorded requests.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Shape is that of the finding's group. A hot key has only a table and an index.
	Shape
	// RequestCount is the number of Scans, of requests in runs, of requests for the hot key or of unfollowed pages. For the
	// other kinds it is that of the group.
	RequestCount int `json:"requestCount"`
	// ItemCount is the number of items that the Scans read, the filter discarded or the LSI reads fetched.
	ItemCount int `json:"itemCount,omitzero"`
	// Units is the capacity that the Scans, the hot key or the LSI fetches consumed.
	Units float64 `json:"units,omitzero"`
	// Percent is the share of the items read that the filter discarded, or the hot key's share of the units, rounded down.
	Percent int `json:"percent,omitzero"`
	// Replacement is the operation that can replace a run.
	Replacement string `json:"replacement,omitzero" ts:"'BatchGetItem' | 'BatchWriteItem' | 'Query'"`
	// Key is the hot partition key. It needs `includeValues`, and an item with that key.
	Key attr.Item `json:"key,omitzero"`
	// Message says in English what happened and what to do.
	Message string `json:"message"`
}

// appendFindings appends the findings of g, which are all but hot keys.
func (g *groupState) appendFindings(findings []Finding) []Finding {
	add := func(finding Finding) {
		finding.Shape = g.Shape
		finding.Message = finding.formatMessage()
		findings = append(findings, finding)
	}
	// The group of the shapes that did not fit mixes Scans with other requests.
	if g.Shape == overflowShape {
		if g.ScanCount > 0 {
			add(Finding{Kind: FindingScan, RequestCount: g.ScanCount})
		}
		return findings
	}
	if g.ScanCount > 0 {
		add(Finding{Kind: FindingScan, RequestCount: g.ScanCount, ItemCount: g.ItemsRead, Units: g.ReadUnits})
	}
	if g.discardedCount >= minDiscardedItems && 2*g.discardedCount > g.ItemsRead {
		add(Finding{Kind: FindingWastefulFilter, RequestCount: g.RequestCount, ItemCount: g.discardedCount, Percent: 100 * g.discardedCount / g.ItemsRead})
	}
	if g.runs.requestCount > 0 {
		add(Finding{Kind: FindingRequestRun, RequestCount: g.runs.requestCount, Replacement: g.runs.selectReplacement(g.Operation)})
	}
	if g.fetchedCount > 0 {
		add(Finding{Kind: FindingLSIFetch, RequestCount: g.RequestCount, ItemCount: g.fetchedCount, Units: g.fetchUnits})
	}
	if g.unfollowedCount > 0 {
		add(Finding{Kind: FindingUnfollowedPage, RequestCount: g.unfollowedCount})
	}
	return findings
}

// formatMessage returns the Message of f, from its other members.
func (f *Finding) formatMessage() string {
	requests := formatCount(f.RequestCount, JoinWords(f.Operation, "request")) + " on " + f.formatSource()
	items := formatCount(f.ItemCount, "item")
	switch f.Kind {
	case FindingScan:
		if f.Shape == overflowShape {
			return "The requests beyond the limit on shapes include " + formatCount(f.RequestCount, "Scan") + "."
		}
		return requests + " scanned " + items + " for " + formatQuantity(f.Units, "read unit") +
			". The cost of a Scan grows with the table: use a Query, and add a GSI if no key fits."
	case FindingWastefulFilter:
		return requests + " discarded " + items + ", " + formatInt(f.Percent) +
			"% of those read. A filter does not reduce the cost: move its condition into a sort key or an index key."
	case FindingRequestRun:
		advice := "BatchWriteItem writes up to 25 items in one round trip, if their order does not matter."
		switch f.Replacement {
		case "Query":
			advice = "They share a partition key: one Query can read the items, and rounds up their total size only once."
		case "BatchGetItem":
			advice = "BatchGetItem reads up to 100 items in one round trip."
		}
		return requests + " were sent in a row. " + advice
	case FindingHotKey:
		return "One partition key received " + requests + ", " + formatInt(f.Percent) + "% of the units. A partition serves at most " +
			"3,000 read units and 1,000 write units a second: if production is as uneven, shard the key or cache its reads."
	case FindingLSIFetch:
		return requests + " fetched " + items + " from the table for " + formatQuantity(f.Units, "extra read unit") +
			". Request only the attributes that the LSI projects, or project the missing ones."
	}
	return requests + " returned an incomplete first page, and the next page was never requested. " +
		"Repeat the request until the response has no LastEvaluatedKey or NextToken."
}
