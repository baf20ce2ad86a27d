package advice

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/paging"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// The work limits. A read stops after the page that exceeds one of the first three. maxItemsCopied limits the size of a
// scratch table.
const (
	maxItemsRead     = 100_000
	maxItemsReturned = 2000
	maxPages         = 128
	maxItemsCopied   = 25_000
)

// Cost is the work of a read, summed over all its pages.
type Cost struct {
	Method        trace.Method `json:"method" ts:"'lookup' | 'query' | 'scan'"`
	Units         float64      `json:"units"`
	ItemsRead     int          `json:"itemsRead"`
	ItemsReturned int          `json:"itemsReturned"`
	Pages         int          `json:"pages"`
}

// Proof is the costs of two reads that were run on a copy and returned the same items.
type Proof struct {
	Before Cost `json:"before"`
	After  Cost `json:"after"`
	// BeforeTruncated is set if the original request was stopped at the work limit, so its real cost exceeds Before.
	BeforeTruncated bool `json:"beforeCut" ts:",optional"`
	// AfterTruncated is set if After covers only the items that Before reached.
	AfterTruncated bool `json:"afterCut" ts:",optional"`
}

// readResult is the cost and the items of an executed read.
type readResult struct {
	Cost
	// items are the returned items, sorted by their encoded form.
	items []attr.Item
	// readRange spans the keys that were read.
	readRange key.Range
	// truncated is set if the read stopped at a work limit.
	truncated bool
}

func serializeCall(operation string, request wire.Object) Call {
	return Call{operation, string(wire.Marshal(nil, request))}
}

func (a *Advisor) sendRequest(db *store.Database, call Call, requestTrace *trace.Trace) api.Response {
	a.countWork(unitsPerRequest)
	return a.server.Call(db, api.Request{Operation: call.Operation, Body: []byte(call.Request), Trace: requestTrace})
}

// executeRead executes call on db and follows its pages. If the original read has a Limit, it reads only the first
// page. It returns nil if a request fails.
func (a *Advisor) executeRead(db *store.Database, call Call) *readResult {
	r := &readResult{readRange: key.Range{From: key.End}}
	reader := paging.NewReader(a.server, db, call.Operation, []byte(call.Request))
	for r.Pages = 1; ; r.Pages++ {
		a.countWork(unitsPerRequest)
		page := reader.ReadPage()
		if page.Err != nil {
			return nil
		}
		r.addPage(page)
		hasNextPage := reader.HasNext() && a.read.Limit == 0
		// A scratch table needs no work limit, because maxItemsCopied bounds its size.
		r.truncated = hasNextPage && db == a.db && (r.Pages == maxPages || r.ItemsRead > maxItemsRead || r.ItemsReturned > maxItemsReturned)
		if r.truncated || !hasNextPage {
			slices.Sort(r.items)
			return r
		}
	}
}

// addPage adds one page's cost and items to r.
func (r *readResult) addPage(page *paging.Page) {
	requestTrace := &page.Trace
	r.Method = requestTrace.Method
	r.Units += requestTrace.ReadUnits
	r.ItemsRead += requestTrace.ItemsRead
	for _, visit := range requestTrace.Partitions {
		r.ItemsReturned += visit.ItemsReturned
		for _, keyRange := range visit.Ranges {
			r.readRange = key.Range{From: min(r.readRange.From, keyRange.From), To: max(r.readRange.To, keyRange.To.Next())}
		}
	}
	r.items = append(r.items, page.Items...)
}

// executeOriginal executes the read under analysis on first use, and returns the cached result.
func (a *Advisor) executeOriginal() *readResult {
	if a.originalResult == nil {
		a.originalResult = a.executeRead(a.db, a.call)
	}
	return a.originalResult
}

// buildProof returns a Proof if after has the items of the original read at a lower cost, and otherwise nil.
func (a *Advisor) buildProof(after *readResult) *Proof {
	if after == nil || after.truncated || a.executeOriginal() == nil {
		return nil
	}
	before, remaining := a.originalResult, after.items
	for _, item := range before.items {
		matchIndex := slices.Index(remaining, item)
		if matchIndex < 0 {
			return nil
		}
		remaining = remaining[matchIndex+1:]
	}
	// On a small table both reads consume the minimum. The Scan still loses, because its cost grows with the table.
	cheaper := after.Units < before.Units || after.Units == before.Units && before.Method == trace.MethodScan && after.ItemsRead < before.ItemsRead
	if !cheaper || !before.truncated && after.ItemsReturned != before.ItemsReturned {
		return nil
	}
	return &Proof{Before: before.Cost, After: after.Cost, BeforeTruncated: before.truncated}
}

// proveOnScratch executes call on the database scratch and compares it with the original read. Building an index over
// the whole table would be too slow, so scratch receives only the items that call can reach: those in the original's
// key range that match keyCondition.
func (a *Advisor) proveOnScratch(scratch *store.Database, call Call, keyCondition *expr.Node) *Proof {
	if scratch == nil || a.executeOriginal() == nil {
		return nil
	}
	var items []attr.Item
	a.walkIndex(a.read.Index, a.originalResult.readRange, func(entry *store.Entry) bool {
		if keyCondition.Matches(entry.Item) {
			items = append(items, entry.Item)
		}
		return len(items) <= maxItemsCopied
	})
	if len(items) > maxItemsCopied || a.loadItems(scratch, items) == nil {
		return nil
	}
	proof := a.buildProof(a.executeRead(scratch, call))
	if proof != nil {
		proof.AfterTruncated = proof.BeforeTruncated
	}
	return proof
}
