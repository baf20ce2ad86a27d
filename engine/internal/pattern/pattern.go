// Package pattern runs and checks access patterns: the named requests that an application makes, each with its
// requirements.
//
// A Run sends the requests of a pattern's steps, one page at a time, and passes values from each step to the later
// ones. A Check drives a Run on a copy of the database, and its Result lists the requirements that are not met.
package pattern

import (
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const (
	// MaxSteps is the maximum number of steps in a pattern.
	MaxSteps = 10
	// MaxRequests is the maximum number of requests in one run, over all steps, items and shards. The further pages of
	// a request do not count.
	MaxRequests = 1000
	// MaxSetupRequests is the maximum length of a pattern's Setup, and the most items that one request can write.
	MaxSetupRequests = 100
)

// Pattern is a named request that the application makes. It is stored in the design document.
type Pattern struct {
	Name      string `json:"name"`
	Operation string `json:"operation"`
	// Request may have placeholders: `{name}` in a string, number or binary value, or in a PartiQL statement, stands
	// for the parameter of that name.
	Request    wire.Raw          `json:"request"`
	Parameters map[string]string `json:"parameters"`
	// Shards is the number of shards that the request reads, as in a Step.
	Shards int `json:"shards,omitzero"`
	// NextSteps follow the request, which is step 1. The pattern's answer is the items of its last step.
	NextSteps []Step `json:"nextSteps,omitzero"`
	// Setup is PutItem and DeleteItem requests that prepare the copy of the database before step 1, so that a write finds
	// the items that it would find in production. They have no placeholders, and their capacity is not counted.
	Setup []Step `json:"setup,omitzero" ts:"Call[]"`
	// PerSecond is the request rate in production.
	PerSecond float64 `json:"perSecond"`
	// ProductionItems is the number of items that the Query of step 1 matches in production, before any Limit. The
	// simulation and the cost scale the Query, and the steps for each of its items, to that size.
	ProductionItems float64 `json:"productionItems,omitzero"`
	// Budget is the maximum number of capacity units, read and write together, that one run may consume.
	Budget *float64 `json:"budget,omitzero"`
	// Expected lists the items that the last step must return. If it is absent, any answer is accepted but an empty one.
	Expected *[]wire.Raw `json:"expected,omitzero" ts:"Item[]"`
	// Ordered requires the items to be returned in the order of Expected.
	Ordered bool `json:"ordered,omitzero"`
	// AllowScan accepts a request that runs as a Scan.
	AllowScan bool `json:"allowScan,omitzero"`
}

// Step is one request of a pattern. Besides the pattern's parameters it may use values from the result of an earlier
// step: `{step1.orderId}` is the attribute orderId of the first item that step 1 returned.
type Step struct {
	Operation string   `json:"operation"`
	Request   wire.Raw `json:"request"`
	// ForEach is the number of an earlier step. The request is sent once for each item of that step, and takes its
	// values from that item. If it is absent, the request is sent once.
	ForEach int `json:"forEach,omitzero"`
	// Shards sends the request once for each value of `{shard}` from 0 to Shards - 1. The items of a Query are merged in
	// the order of the index's sort key, and cut to the request's Limit.
	Shards int `json:"shards,omitzero"`
}

// listSteps returns all the steps of p, starting with its own request.
func (p *Pattern) listSteps() []Step {
	return append([]Step{{Operation: p.Operation, Request: p.Request, Shards: p.Shards}}, p.NextSteps...)
}

// validate returns an error if s cannot be the step with the given number.
func (s *Step) validate(stepNumber int) *apierror.Error {
	placeholders := listPlaceholders(s.Request)
	switch {
	case stepNumber > MaxSteps:
		return apierror.Validation("A pattern may have at most " + strconv.Itoa(MaxSteps) + " steps")
	case s.Operation == "SearchVectors":
		return apierror.Validation("SearchVectors cannot be an access pattern, because it is metered in bytes and not in capacity units")
	case s.ForEach < 0 || s.ForEach >= stepNumber:
		return apierror.Validation("forEach must be the number of an earlier step, not " + strconv.Itoa(s.ForEach))
	case s.Shards < 0 || s.Shards > MaxRequests:
		return apierror.Validation("shards must be from 1 to " + strconv.Itoa(MaxRequests) + ", not " + strconv.Itoa(s.Shards))
	case s.Shards > 0 && !slices.ContainsFunc(placeholders, func(p placeholder) bool { return p.isShard(s) }):
		return apierror.Validation("A request with shards must have the placeholder {shard}")
	}
	for _, p := range placeholders {
		if p.isReference && (p.stepNumber < 1 || p.stepNumber >= stepNumber) {
			return apierror.Validation("The placeholder " + p.text + " must refer to an earlier step")
		}
	}
	return nil
}

// listSources returns the numbers of the steps whose items s needs.
func (s *Step) listSources() (stepNumbers []int) {
	if s.ForEach > 0 {
		stepNumbers = []int{s.ForEach}
	}
	for _, p := range listPlaceholders(s.Request) {
		if p.isReference {
			stepNumbers = appendDistinct(stepNumbers, p.stepNumber)
		}
	}
	return stepNumbers
}
