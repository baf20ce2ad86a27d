// Package advice suggests cheaper equivalents of read requests, and finds problems in a table's keys and indexes.
//
// Package planner proposes only reads that are equivalent for any data. Each proposal is then executed, like the
// original, on a copy with no throttling and no lag. It is discarded unless it returns the same items at a lower cost.
package advice

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/planner"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// Kind is what a piece of advice is about.
type Kind string

// The kinds of advice.
const (
	KindRewrite     Kind = "rewrite"
	KindNewIndex    Kind = "new-index"
	KindProjection  Kind = "projection"
	KindUnusedIndex Kind = "unused-index"
	KindFewKeys     Kind = "few-keys"
	KindSkewedKey   Kind = "skewed-key"
	KindUnpadded    Kind = "unpadded"
)

// Advice is one suggestion. Its Kind determines which members it has.
type Advice struct {
	Kind         Kind              `json:"kind" ts:",discriminant"`
	Table        string            `json:"table"`
	Index        string            `json:"index"`
	Rewrite      *Rewrite          `json:"rewrite,omitzero" variants:"rewrite new-index"`
	Proof        *Proof            `json:"proof,omitzero" variants:"rewrite new-index projection"`
	Change       *Change           `json:"change,omitzero" variants:"new-index projection unused-index"`
	Outline      *IndexOutline     `json:"outline,omitzero" variants:"new-index projection"`
	Maintenance  *MaintenanceCost  `json:"upkeep,omitzero" variants:"new-index projection unused-index"`
	Distribution *KeyDistribution  `json:"spread,omitzero" variants:"few-keys skewed-key"`
	Inversion    *SortKeyInversion `json:"misorder,omitzero" variants:"unpadded"`
}

// newAdvice returns advice of the given kind about ix.
func newAdvice(ix *store.Index, kind Kind) *Advice {
	return &Advice{Kind: kind, Table: ix.Table.Name(), Index: ix.Name}
}

// Rewrite is a request that can replace the original.
type Rewrite struct {
	Call planner.Call `json:"call"`
	// Reordered is set if the same items come in another order.
	Reordered bool `json:"reordered" ts:",optional"`
	// Assumes lists attributes that every matching item must have for the rewrite to equal the original. If it is
	// empty, the two are equal for any data.
	Assumes []string `json:"assumes"`
}

// Call is an operation with its request as JSON text.
type Call struct {
	Operation string `js:"operation" json:"operation"`
	Request   string `js:"request" json:"request"`
}

// Advisor analyzes a copy of a database. Each Advisor serves one call of AdviseRequest or Review.
type Advisor struct {
	db     *store.Database
	server *api.Server
	table  *store.Table
	// pause may be nil. workUnits is the work since it was last called.
	pause     func()
	workUnits int

	// call is the request under analysis, and read is its parsed form. originalPath is its access path, or nil for a
	// Scan. originalResult caches the result of executing it.
	call           Call
	read           *api.ParsedRead
	originalPath   *planner.AccessPath
	originalResult *readResult
}

// New returns an Advisor for a copy of db in which every pending write has been delivered. Unless pause is nil, the
// Advisor calls it after every few milliseconds of work, at points where others may use db and server.
func New(db *store.Database, server *api.Server, pause func()) *Advisor {
	a := &Advisor{db: db.Copy(), server: server, pause: pause}
	a.db.Settings.Throttle, a.db.Settings.LagMs, a.db.Settings.Hold = false, 0, false
	// Reads during a bulk change record no traffic, so no partition splits between two executions.
	a.db.BeginBulk()
	return a
}

// newRequest returns a store request for reading the tables of db, or for loading a scratch database.
func newRequest(db *store.Database) *store.Request { return &store.Request{Database: db} }

// AdviseRequest returns the best advice for call, or nil if there is none. It prefers an existing index, then a new
// GSI, then a wider LSI projection, then a warning about unpadded numbers.
func (a *Advisor) AdviseRequest(call Call) *Advice {
	read, _ := api.ParseRead(newRequest(a.db), call.Operation, []byte(call.Request))
	if read == nil || read.Partial || read.Operation == "GetItem" {
		return nil
	}
	a.table, a.call, a.read = read.Index.Table, call, read
	if read.Operation == "Query" {
		a.originalPath = planner.BuildAccessPath(read, read.Index)
		if a.originalPath == nil || a.originalPath.Rejection != nil {
			return nil
		}
	}
	var advice *Advice
	if a.canBeRewritten() {
		advice = a.suggestExistingIndex()
		if advice == nil {
			advice = a.suggestNewIndex()
		}
	}
	if advice == nil && planner.NeedsTableFetch(read) {
		advice = a.suggestWiderProjection()
	}
	if advice == nil && a.originalPath != nil {
		advice = a.findSortKeyInversion(read.Index, a.originalPath.Range)
	}
	return advice
}

// canBeRewritten reports whether the read has a filter, and its response depends only on which items match.
func (a *Advisor) canBeRewritten() bool {
	for _, path := range a.read.Projection {
		// A SELECT returns a nested value under its last name, and a ProjectionExpression keeps the nesting.
		if len(path) > 1 && a.call.Operation == "ExecuteStatement" {
			return false
		}
	}
	// Limit counts the items evaluated, so another access path would stop at different items.
	return a.read.Limit == 0 && a.read.Filter != nil
}

// buildRewrite returns the request that uses accessPath, or nil if that cannot replace the original read.
func (a *Advisor) buildRewrite(accessPath *planner.AccessPath) *Rewrite {
	if accessPath == nil || accessPath.Rejection != nil {
		return nil
	}
	// A Scan guarantees no order. A Query does, and one that requests descending order evidently depends on it.
	reordered := a.originalPath != nil && accessPath.Operation == "Query" && !slices.Equal(a.originalPath.ListSortAttributes(), accessPath.ListSortAttributes())
	request := accessPath.BuildRequest()
	if request == nil || reordered && a.read.Reverse {
		return nil
	}
	return &Rewrite{planner.Call{Operation: accessPath.Operation, Request: request}, reordered, accessPath.Assumes}
}

// suggestExistingIndex suggests the cheapest access path over the table and its existing indexes, or returns nil. It
// prefers any path without assumptions to one that has some.
func (a *Advisor) suggestExistingIndex() *Advice {
	const assumptionPenalty = 1 << 40
	var best *planner.AccessPath
	bestCost := 2 * assumptionPenalty
	for _, ix := range a.table.Indexes {
		accessPath := planner.BuildAccessPath(a.read, ix)
		if a.buildRewrite(accessPath) == nil || a.originalPath != nil && ix == a.read.Index {
			continue
		}
		cost := accessPath.EstimateCost()
		if accessPath.Assumes != nil {
			cost += assumptionPenalty
		}
		if cost < bestCost {
			best, bestCost = accessPath, cost
		}
	}
	if best == nil {
		return nil
	}
	advice := newAdvice(best.Index, KindRewrite)
	advice.Rewrite = a.buildRewrite(best)
	rewritten := serializeCall(advice.Rewrite.Call.Operation, advice.Rewrite.Call.Request)
	after := a.executeRead(a.db, rewritten)
	if after != nil && after.truncated && a.originalPath == nil {
		advice.Proof = a.proveOnScratch(a.createScratchDatabase(nil), rewritten, best.KeyCondition)
	} else {
		advice.Proof = a.buildProof(after)
	}
	return advice.discardIfUnproven()
}

// discardIfUnproven returns advice if it has a proof, and otherwise nil.
func (advice *Advice) discardIfUnproven() *Advice {
	if advice.Proof == nil {
		return nil
	}
	return advice
}
