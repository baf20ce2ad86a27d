package store

import (
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// An injected fault rejects an item where throttling would: after validation, and before any capacity is consumed. Each
// operation therefore reports it in its own form, such as a cancellation reason or an unprocessed item.

// SelectFault selects the request's fault, unless it has one. tableNames has the table of each item that the request is about
// to read or write, as kind states. pageEntryCount is the number of entries in the page that it is about to read, if any.
func (r *Request) SelectFault(tableNames []string, kind schema.CapacityKind, pageEntryCount int) {
	r.Faults.Select(tableNames, func(faultKind fault.Kind) bool {
		switch faultKind {
		case fault.TransactionConflict:
			return kind == schema.Write || strings.Contains(r.Faults.Operation, "Transact")
		case fault.ErrorAfterWrite:
			return kind == schema.Write
		case fault.ShortPage:
			return pageEntryCount > 1
		case fault.UnprocessedItems, fault.UnprocessedKeys:
			// DynamoDB processes at least one item of a batch that succeeds.
			return len(tableNames) > 1
		default:
			return true
		}
	})
}

// CheckFault returns the error with which the request's fault rejects a read or a write of ix, if it does so. r.Faults
// must not be nil.
func (r *Request) CheckFault(ix *Index, kind schema.CapacityKind) error {
	r.SelectFault([]string{ix.Table.Name()}, kind, 0)
	f := r.Faults.Fault
	if f == nil || !f.MatchesTable(ix.Table.Name()) {
		return r.abortErr
	}
	var err error
	ix = ix.CapacityOwner()
	switch {
	case f.Error == fault.InternalServerError:
		// This error and the next fail a whole batch or transaction, not one of its items.
		r.abortErr = fault.NewInternalError()
		err = r.abortErr
	case f.Error == fault.RequestLimitExceeded:
		r.abortErr = newThrottlingError(ix, kind, ix.DescribeThrottle(kind, partition.AccountLimit), false)
		err = r.abortErr
	case f.Error == fault.ThrottlingException || f.Error == fault.Throttling && ix.Table.Definition.OnDemand:
		err = newThrottlingError(ix, kind, ix.DescribeThrottle(kind, partition.KeyRangeLimit), true)
	case f.Error == fault.ProvisionedThroughput || f.Error == fault.Throttling:
		err = newThrottlingError(ix, kind, ix.DescribeThrottle(kind, partition.ProvisionedLimit), false)
	case f.Error == fault.TransactionConflict && !r.Faults.HasFired:
		err = apierror.New(string(f.Error), "Transaction is ongoing for the item")
	default:
		return nil
	}
	r.Faults.HasFired = true
	return err
}

// shortenPage selects the fault of a request that is about to read spec into page. For a ShortPage, it lowers spec.Limit so
// that half of the entries are read.
func (r *Request) shortenPage(spec *ReadSpec, page *Page) {
	entryCount := r.countPageEntries(spec, *page)
	r.SelectFault([]string{spec.Index.Table.Name()}, schema.Read, entryCount)
	if f := r.Faults.Fault; f != nil && f.Error == fault.ShortPage && !r.Faults.HasFired {
		spec.Limit = page.ScannedCount + entryCount/2
		r.Faults.HasFired = true
	}
}

// countPageEntries returns the number of entries that a read of spec would add to page. It consumes no capacity.
func (r *Request) countPageEntries(spec *ReadSpec, page Page) int {
	dryRun := Request{Database: r.Database}
	dryRunSpec := *spec
	dryRunSpec.Accept = func(attr.Item) bool { return false }
	page.Stop = trace.StopAtEnd
	return dryRun.readPartition(&dryRunSpec, spec.Range, &page).count
}
