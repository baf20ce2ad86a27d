// Package exercise checks a learner's answer to the exercise of a lesson.
//
// An Exercise is a list of goals. Check replays the answer's commands on a copy of the database, and evaluates each goal
// against their traces and the final items, never against their text. Any equivalent request is therefore accepted.
package exercise

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Exercise is what an answer must achieve on one table.
type Exercise struct {
	Table string `json:"table"`
	Goals []Goal `json:"goals"`
}

// GoalKind identifies what a goal requires.
type GoalKind string

// The goals that are evaluated against the traces.
const (
	// GoalReturnsItems requires the commands together to read and return exactly `items`, with any projection.
	GoalReturnsItems GoalKind = "returnsItems"
	// GoalSingleRequest requires that at most one request accesses items.
	GoalSingleRequest GoalKind = "singleRequest"
	// GoalNoScan requires that no request runs as a Scan.
	GoalNoScan GoalKind = "noScan"
	// GoalQuery requires every read to run as a Query, of `index` if that is set.
	GoalQuery GoalKind = "query"
	// GoalNoWaste requires every item that is read to be returned, and every key that is looked up to exist.
	GoalNoWaste GoalKind = "noWaste"
	// GoalSinglePartition requires that at most one partition is accessed.
	GoalSinglePartition GoalKind = "singlePartition"
	// GoalStrongReads requires every read to be strongly consistent.
	GoalStrongReads GoalKind = "strongReads"
	// GoalBudget limits the consumed capacity, read and write together, to `units`.
	GoalBudget GoalKind = "budget"
	// GoalReadOnly requires that no item is written and no table definition changes.
	GoalReadOnly GoalKind = "readOnly"
)

// The goals that are evaluated against the final state.
const (
	// GoalLeavesIndex requires `index` to have no entry for the item with `key`.
	GoalLeavesIndex GoalKind = "leavesIndex"
	// GoalKeepsItem requires the item with `key` to keep all its attributes, apart from `exceptAttribute`.
	GoalKeepsItem GoalKind = "keepsItem"
	// GoalKeepsOthers requires the table definitions, and every item but the one with `key`, to be unchanged.
	GoalKeepsOthers GoalKind = "keepsOthers"
	// GoalAddsOnly requires the table definitions and the initial items to be unchanged, and the new items to be `items`.
	GoalAddsOnly GoalKind = "addsOnly"
	// GoalKeyPrefix requires the partition key of every new item to start with `prefix`.
	GoalKeyPrefix GoalKind = "keyPrefix"
	// GoalSpread requires the new items to be in at least `partitionCount` partitions.
	GoalSpread GoalKind = "spread"
)

// Goal is one requirement of an exercise. Its Kind determines which members it has.
type Goal struct {
	Kind GoalKind `json:"kind" ts:",discriminant" variants:"returnsItems singleRequest noScan query noWaste singlePartition strongReads budget readOnly leavesIndex keepsItem keepsOthers addsOnly keyPrefix spread"`
	// Items all have the same attribute names, and a stored item is compared by those attributes only.
	Items []attr.Item `json:"items" variants:"returnsItems addsOnly"`
	// Ordered requires the items to be returned in the order of Items.
	Ordered bool `json:"ordered" variants:"returnsItems" ts:",optional"`
	// Index is null for the table itself.
	Index           *string   `json:"index" variants:"query leavesIndex"`
	Key             attr.Item `json:"key" variants:"leavesIndex keepsItem keepsOthers"`
	ExceptAttribute string    `json:"exceptAttribute" variants:"keepsItem"`
	Units           float64   `json:"units" variants:"budget"`
	Prefix          string    `json:"prefix" variants:"keyPrefix"`
	PartitionCount  int       `json:"partitionCount" variants:"spread"`
}

// Command is one command of an answer, as the client ran it.
type Command struct {
	Operation string   `json:"operation"`
	Request   wire.Raw `json:"request"`
	// PageCount is the number of requests sent, which the AWS CLI's automatic paging can make more than 1.
	PageCount int `json:"pageCount"`
	// ShownPositions locates the returned items that the client kept. `--max-items` discards the others.
	ShownPositions []string `json:"shownPositions" ts:"Position[]"`
}

// Verdict is the outcome of a check.
type Verdict struct {
	Solved bool `json:"solved"`
	// RunFailure is set if the answer has no command or a request failed. No goal is then evaluated.
	RunFailure *Failure `json:"runFailure,omitzero"`
	// Goals is parallel to the exercise's goals, unless RunFailure is set.
	Goals []GoalResult `json:"goals"`
}

// GoalResult is the outcome of one goal.
type GoalResult struct {
	// Failure is absent if the goal is met.
	Failure *Failure `json:"failure,omitzero"`
}

// FailureCode identifies the reason why an answer is rejected. The comment of each code says what Failure.Amount and
// Failure.Name hold, if it sets them.
type FailureCode string

// The failure codes.
const (
	CodeNoCommand FailureCode = "noCommand"
	// CodeRequestFailed has the one-based number of the command and the exception's name.
	CodeRequestFailed FailureCode = "requestFailed"
	CodeNoRead        FailureCode = "noRead"
	// CodeNoAttributes means that items were only counted, or projected to attributes that they do not have.
	CodeNoAttributes FailureCode = "noAttributes"
	// CodeMissingItems has the number of expected items that were not returned.
	CodeMissingItems FailureCode = "missingItems"
	// CodeUnexpectedItems has the number of returned items that were not expected, or were repeated.
	CodeUnexpectedItems FailureCode = "unexpectedItems"
	CodeWrongOrder      FailureCode = "wrongOrder"
	// CodeSeveralRequests has the number of requests.
	CodeSeveralRequests FailureCode = "severalRequests"
	CodeScan            FailureCode = "scan"
	CodeLookup          FailureCode = "lookup"
	CodeWrongIndex      FailureCode = "wrongIndex"
	// CodeFilteredItems has the number of items that a filter discarded.
	CodeFilteredItems FailureCode = "filteredItems"
	// CodeTruncatedItems has the number of items that the client discarded.
	CodeTruncatedItems FailureCode = "truncatedItems"
	CodeMissingKey     FailureCode = "missingKey"
	// CodeSeveralPartitions has the number of partitions that were accessed.
	CodeSeveralPartitions FailureCode = "severalPartitions"
	CodeEventualRead      FailureCode = "eventualRead"
	// CodeOverBudget has the consumed capacity units.
	CodeOverBudget        FailureCode = "overBudget"
	CodeWrite             FailureCode = "write"
	CodeDefinitionChanged FailureCode = "definitionChanged"
	// CodeStillInIndex has the name of the index.
	CodeStillInIndex FailureCode = "stillInIndex"
	CodeItemDeleted  FailureCode = "itemDeleted"
	// CodeAttributeChanged has the name of an attribute that was changed or removed.
	CodeAttributeChanged FailureCode = "attributeChanged"
	// CodeOthersChanged has the number of other items that were added, changed or deleted.
	CodeOthersChanged FailureCode = "othersChanged"
	// CodeItemsNotAdded has the number of expected items that are not in the table.
	CodeItemsNotAdded FailureCode = "itemsNotAdded"
	// CodeExtraItemsAdded has the number of new items that were not expected, or were repeated.
	CodeExtraItemsAdded FailureCode = "extraItemsAdded"
	// CodeWrongPrefix has the partition key of a new item as its name.
	CodeWrongPrefix FailureCode = "wrongPrefix"
	// CodeTooFewPartitions has the number of partitions that hold new items.
	CodeTooFewPartitions FailureCode = "tooFewPartitions"
)

// Failure is one reason why an answer is rejected. It describes what the answer did, and never the solution.
type Failure struct {
	Code   FailureCode `json:"code"`
	Amount float64     `json:"amount"`
	Name   string      `json:"name"`
}

// failIf returns a failure with code if isFailed is set, and otherwise nil.
func failIf(isFailed bool, code FailureCode) *Failure {
	if !isFailed {
		return nil
	}
	return &Failure{Code: code}
}

// failAbove returns a failure with code and count if count exceeds maxCount, and otherwise nil.
func failAbove(maxCount, count int, code FailureCode) *Failure {
	if count <= maxCount {
		return nil
	}
	return &Failure{Code: code, Amount: float64(count)}
}
