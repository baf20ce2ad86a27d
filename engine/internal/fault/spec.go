// Package fault holds the faults that a test injects, and selects the one that applies to a request. Packages api and
// store give each kind its effect.
package fault

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Kind is the failure that a fault causes.
type Kind string

// The kinds of fault.
const (
	// Throttling is the throttling exception of the table's billing mode.
	Throttling            Kind = "Throttling"
	ProvisionedThroughput Kind = apierror.ProvisionedName
	ThrottlingException   Kind = apierror.ThrottlingName
	RequestLimitExceeded  Kind = apierror.RequestLimitName
	InternalServerError   Kind = apierror.InternalName
	TransactionConflict   Kind = "TransactionConflictException"
	UnprocessedItems      Kind = "UnprocessedItems"
	UnprocessedKeys       Kind = "UnprocessedKeys"
	// ShortPage ends a page after half of its items.
	ShortPage Kind = "ShortPage"
	// ErrorAfterWrite applies a write, and responds with InternalServerError.
	ErrorAfterWrite Kind = "ErrorAfterWrite"
)

// UntilCleared is the count of a fault that never runs out.
const UntilCleared = -1

const maxCount = 1_000_000_000

// Spec describes a fault to inject.
type Spec struct {
	// Operation is an operation name, such as "PutItem". The default is every operation that can have the error.
	Operation string `json:"operation,omitzero"`
	// Table is a table's name or ARN. The table does not have to exist yet. The default is every table.
	Table string `json:"table,omitzero"`
	Error Kind   `json:"error"`
	// Count is the number of requests that fail, or -1 for all until the faults are cleared. The default is 1. Each retry
	// by an SDK is a request.
	Count *float64 `json:"count,omitzero"`
}

// Choice is a kind of fault, with the operations that can have it.
type Choice struct {
	Error      Kind     `json:"error"`
	Operations []string `json:"operations"`
}

// itemOperations are the operations that consume capacity. The slices in ListChoices depend on their order.
var itemOperations = []string{
	"GetItem", "Query", "Scan", "BatchGetItem", "BatchWriteItem", "PutItem", "UpdateItem", "DeleteItem", "TransactWriteItems",
	"ExecuteStatement", "BatchExecuteStatement", "ExecuteTransaction", "TransactGetItems",
}

// ListChoices returns every kind. allOperations lists the name of every operation. One can have an exception if DynamoDB's
// API reference lists it for the operation, or as a cancellation reason or the error of a statement.
func ListChoices(allOperations []string) []Choice {
	return []Choice{
		{Throttling, allOperations},
		{ProvisionedThroughput, itemOperations},
		{ThrottlingException, allOperations},
		{RequestLimitExceeded, itemOperations},
		{InternalServerError, allOperations},
		{TransactionConflict, itemOperations[5:]},
		{UnprocessedItems, []string{"BatchWriteItem"}},
		{UnprocessedKeys, []string{"BatchGetItem"}},
		{ShortPage, []string{"Query", "Scan", "ExecuteStatement"}},
		{ErrorAfterWrite, itemOperations[4:12]},
	}
}

// IsItemOperation reports whether operation consumes capacity.
func IsItemOperation(operation string) bool { return slices.Contains(itemOperations, operation) }

// ParseSpec reads a Spec from JSON. It rejects an unknown member, since a misspelt filter would widen the fault.
func ParseSpec(text []byte) (spec Spec, err error) {
	var members map[string]wire.Raw
	if err := wire.Unmarshal(text, &members); err != nil {
		return spec, err
	}
	unknownName := ""
	for name := range members {
		if !slices.Contains([]string{"operation", "table", "error", "count"}, name) {
			unknownName = max(unknownName, name)
		}
	}
	if unknownName != "" {
		return spec, apierror.Validation("A fault has no member " + strconv.Quote(unknownName) + ". Its members are operation, table, error and count.")
	}
	err = wire.Unmarshal(text, &spec)
	return spec, err
}

// resolve validates spec, and returns its fault. allOperations lists the name of every operation.
func (spec Spec) resolve(allOperations []string) (Fault, error) {
	choices := ListChoices(allOperations)
	kindNames := make([]string, len(choices))
	for i, choice := range choices {
		kindNames[i] = string(choice.Error)
	}
	kindIndex, err := findName("A fault's error", string(spec.Error), kindNames)
	if err != nil {
		return Fault{}, err
	}
	choice := choices[kindIndex]
	f := Fault{Table: spec.Table, Error: choice.Error, RemainingCount: 1, operations: choice.Operations}
	if spec.Operation != "" {
		operationIndex, err := findName("The operation of the fault "+string(f.Error), spec.Operation, f.operations)
		if err != nil {
			return Fault{}, err
		}
		f.Operation = f.operations[operationIndex]
		f.operations = []string{f.Operation}
	}
	if spec.Count != nil {
		count := *spec.Count
		if count != UntilCleared && (count < 1 || count > maxCount || count != float64(int(count))) {
			return Fault{}, apierror.Validation("A fault's count must be an integer from 1 to 1000000000, or -1 for a fault that lasts until it is cleared.")
		}
		f.RemainingCount = int(count)
	}
	return f, nil
}

// findName returns the index of name in names, ignoring letter case and separators. If there is none, it returns an error
// that starts with subject and lists names.
func findName(subject, name string, names []string) (int, error) {
	letters := name
	for _, separator := range [...]string{"-", "_", " "} {
		letters = strings.ReplaceAll(letters, separator, "")
	}
	for i, candidate := range names {
		if strings.EqualFold(candidate, letters) {
			return i, nil
		}
	}
	return 0, apierror.Validation(subject + " cannot be " + strconv.Quote(name) + ". The choices are " + strings.Join(names, ", ") + ".")
}
