package engine

import (
	"cmp"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/fault"
)

// FaultKind is the failure that a [Fault] causes. Each has the form that DynamoDB gives it.
type FaultKind string

// The kinds of fault.
const (
	// FaultThrottling is the throttling exception of the table's billing mode.
	FaultThrottling            FaultKind = "Throttling"
	FaultProvisionedThroughput FaultKind = "ProvisionedThroughputExceededException"
	FaultThrottlingException   FaultKind = "ThrottlingException"
	FaultRequestLimitExceeded  FaultKind = "RequestLimitExceeded"
	FaultInternalServerError   FaultKind = "InternalServerError"
	FaultTransactionConflict   FaultKind = "TransactionConflictException"
	// FaultUnprocessedItems and FaultUnprocessedKeys leave part of a BatchWriteItem or a BatchGetItem unprocessed.
	FaultUnprocessedItems FaultKind = "UnprocessedItems"
	FaultUnprocessedKeys  FaultKind = "UnprocessedKeys"
	// FaultShortPage ends a page after half of its items.
	FaultShortPage FaultKind = "ShortPage"
	// FaultErrorAfterWrite applies a write, and responds with InternalServerError.
	FaultErrorAfterWrite FaultKind = "ErrorAfterWrite"
)

// UntilCleared is the [Fault.Count] of a fault that affects every matching request.
const UntilCleared = -1

// Fault describes a failure to inject.
type Fault struct {
	Kind FaultKind
	// Operation is an operation's name, such as "PutItem". If it is "", every operation that can fail in this way matches.
	Operation string
	// Table is a table's name or ARN. If it is "", every table matches.
	Table string
	// Count is the number of requests to affect, or [UntilCleared]. If it is zero, it is 1. An SDK's retry is a request.
	Count int
}

// InjectFault makes the next requests that match f fail. It returns an error if f.Operation cannot fail as f.Kind says.
func (db *DB) InjectFault(f Fault) error {
	spec := fault.Spec{Error: fault.Kind(f.Kind), Operation: f.Operation, Table: f.Table, Count: new(float64(cmp.Or(f.Count, 1)))}
	return db.update(func(database *core.DB) (core.Status, error) { return database.InjectFault(spec) })
}

// ClearFaults removes every injected fault.
func (db *DB) ClearFaults() error { return db.update((*core.DB).ClearFaults) }
