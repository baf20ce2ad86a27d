package exercise

import (
	"cmp"
	"slices"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

func (r *replay) hasMethod(method trace.Method) bool {
	return slices.ContainsFunc(r.traces, func(t *trace.Trace) bool { return t.Method == method })
}

func (r *replay) hasCharge(matches func(trace.Charge) bool) bool {
	return slices.ContainsFunc(r.traces, func(t *trace.Trace) bool { return slices.ContainsFunc(t.Charges, matches) })
}

// checkHasRead fails if no request is a read. An item that a write returns does not count as read.
func (r *replay) checkHasRead() *Failure {
	hasRead := slices.ContainsFunc(r.traces, func(t *trace.Trace) bool { return t.Method != trace.MethodWrite })
	return failIf(!hasRead, CodeNoRead)
}

func (r *replay) checkShownItems(expected []attr.Item, isOrdered bool) *Failure {
	difference := compareItems(expected, r.shownItems)
	return cmp.Or(
		failIf(r.hasEmptyItem, CodeNoAttributes),
		failAbove(0, difference.missingCount, CodeMissingItems),
		failAbove(0, difference.unexpectedCount, CodeUnexpectedItems),
		failIf(isOrdered && !difference.isIdentical, CodeWrongOrder),
	)
}

// checkQuery fails unless every read is a Query of the named index, or of the table if indexName is nil.
func (r *replay) checkQuery(indexName *string) *Failure {
	expected := r.buildSource(indexName)
	// Later visits can be an LSI's fetches from the table.
	queriesOtherIndex := slices.ContainsFunc(r.traces, func(t *trace.Trace) bool {
		return t.Method == trace.MethodQuery && len(t.Partitions) > 0 && t.Partitions[0].Source != expected
	})
	return cmp.Or(
		failIf(r.hasMethod(trace.MethodScan), CodeScan),
		failIf(r.hasMethod(trace.MethodLookup), CodeLookup),
		failIf(queriesOtherIndex, CodeWrongIndex),
	)
}

// buildSource returns the source of the named index of the exercise's table, or of the table if indexName is nil.
func (r *replay) buildSource(indexName *string) trace.Source {
	if indexName == nil {
		return trace.Source{Table: r.tableName}
	}
	return trace.Source{Table: r.tableName, Index: trace.IndexName(*indexName)}
}

func (r *replay) checkNoWaste() *Failure {
	var readCount, returnedCount int
	for _, t := range r.traces {
		readCount += t.ItemsRead
		returnedCount += len(t.Returned)
	}
	return cmp.Or(
		failAbove(0, readCount-returnedCount, CodeFilteredItems),
		failAbove(0, returnedCount-len(r.shownItems), CodeTruncatedItems),
		failIf(r.hasCharge(func(c trace.Charge) bool { return c.Reason == trace.ChargeMissing }), CodeMissingKey),
	)
}

func (r *replay) countAccessedPartitions() int {
	ids := map[string]bool{}
	for _, t := range r.traces {
		for _, visit := range t.Partitions {
			ids[visit.Table+"/"+visit.ID] = true
		}
	}
	return len(ids)
}

func (r *replay) checkStrongReads() *Failure {
	return failIf(r.hasCharge(func(c trace.Charge) bool { return c.Factor < 1 }), CodeEventualRead)
}

func (r *replay) checkBudget(maxUnits float64) *Failure {
	var units float64
	for _, t := range r.traces {
		units += t.ReadUnits + t.WriteUnits
	}
	if units <= maxUnits {
		return nil
	}
	return &Failure{Code: CodeOverBudget, Amount: units}
}
