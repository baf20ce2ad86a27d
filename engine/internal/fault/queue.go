package fault

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

const maxFaults = 100

// Fault is an injected fault that has not run out.
type Fault struct {
	// Operation and Table are omitted if the fault is not limited to one.
	Operation string `json:"operation,omitzero"`
	Table     string `json:"table,omitzero"`
	Error     Kind   `json:"error"`
	// RemainingCount is the number of requests that will still fail, or -1 for all until the faults are cleared.
	RemainingCount int `json:"remainingCount"`

	operations []string
	// randomState is the state of the generator that selects unprocessed items.
	randomState uint64
}

// MatchesTable reports whether f applies to the named table.
func (f *Fault) MatchesTable(name string) bool { return f.Table == "" || f.Table == name }

// SelectUnprocessed selects half of those items of a batch that f applies to, and at least one. Item i is in the table
// tableNames[i], and is selected if element i of the result is true.
func (f *Fault) SelectUnprocessed(tableNames []string) []bool {
	var candidates []int
	for i, name := range tableNames {
		if f.MatchesTable(name) {
			candidates = append(candidates, i)
		}
	}
	isUnprocessed := make([]bool, len(tableNames))
	for range max(len(candidates)/2, 1) {
		// These are the constants of Knuth's MMIX linear congruential generator, whose high bits are the most random.
		f.randomState = f.randomState*6364136223846793005 + 1442695040888963407
		position := int(f.randomState>>33) % len(candidates)
		isUnprocessed[candidates[position]] = true
		candidates = slices.Delete(candidates, position, position+1)
	}
	return isUnprocessed
}

// Queue holds the active faults of a database, oldest first. The zero value is empty.
type Queue struct{ faults []Fault }

// Add validates spec and appends its fault. allOperations lists the name of every operation.
func (q *Queue) Add(spec Spec, allOperations []string, seed int64) error {
	f, err := spec.resolve(allOperations)
	if err != nil {
		return err
	}
	if len(q.faults) == maxFaults {
		return apierror.Validation("A database can have at most 100 active faults. Clear them, or give one fault a larger count.")
	}
	f.randomState = uint64(seed)
	q.faults = append(q.faults, f)
	return nil
}

// List returns a copy of the faults, or nil if there are none.
func (q *Queue) List() []Fault { return append([]Fault(nil), q.faults...) }

// StartSelection returns the Selection for a request of operation. It returns nil if q is nil or empty.
func (q *Queue) StartSelection(operation string) *Selection {
	if q == nil || len(q.faults) == 0 {
		return nil
	}
	return &Selection{queue: q, Operation: operation}
}

// Selection chooses the fault of one request, which can have at most one.
type Selection struct {
	Operation string
	// Fault is nil until Select has found one.
	Fault *Fault
	// HasFired must be set once Fault has affected the request. A request that it does not affect is not counted.
	HasFired bool

	queue *Queue
	index int
	// tableName is the first table of the request that Fault matches.
	tableName string
}

// Effect describes the fault that affected a request.
type Effect struct {
	Error Kind `json:"error"`
	// Table is the first table that it affected. It is omitted if the request names none.
	Table string `json:"table,omitzero"`
}

// Select sets s.Fault, unless it is set already, to the oldest fault that matches the operation and one of tableNames, and
// whose kind isApplicable accepts.
func (s *Selection) Select(tableNames []string, isApplicable func(Kind) bool) {
	for i := 0; s.Fault == nil && i < len(s.queue.faults); i++ {
		f := &s.queue.faults[i]
		tableIndex := slices.IndexFunc(tableNames, f.MatchesTable)
		if tableIndex >= 0 && slices.Contains(f.operations, s.Operation) && isApplicable(f.Error) {
			s.Fault = f
			s.index = i
			s.tableName = tableNames[tableIndex]
		}
	}
}

// Finish ends the request. If its fault has fired, Finish counts that and returns its effect. Otherwise it returns nil.
func (s *Selection) Finish() *Effect {
	if !s.HasFired {
		return nil
	}
	effect := &Effect{s.Fault.Error, s.tableName}
	if s.Fault.RemainingCount > 0 {
		s.Fault.RemainingCount--
	}
	if s.Fault.RemainingCount == 0 {
		s.queue.faults = append(s.queue.faults[:s.index], s.queue.faults[s.index+1:]...)
	}
	return effect
}

// NewInternalError returns DynamoDB's InternalServerError.
func NewInternalError() *apierror.Error {
	return apierror.New(apierror.InternalName, "Internal server error")
}
