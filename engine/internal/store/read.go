package store

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// MaxPageBytes is the metered size at which a page ends. The entry that reaches the limit is included in the page.
const MaxPageBytes = 1 << 20

// Get returns the item with key k, or a missing item, and consumes read capacity. The read is eventually consistent if
// factor is EventualFactor, and strongly consistent otherwise. If filter is not nil and returns false, the result is
// a missing item, but the charge is the same.
func (r *Request) Get(t *Table, k key.Key, factor float64, filter func(attr.Item) bool) (attr.Item, error) {
	if err := r.AdmitGet(t, k); err != nil {
		return "", err
	}
	return r.GetAdmitted(t, k, factor, filter), nil
}

// Peek returns the item that Get would return without a filter. It consumes no capacity.
func (r *Request) Peek(t *Table, k key.Key, factor float64) attr.Item {
	return r.selectTree(t.Primary(), factor != EventualFactor).get(k).item()
}

// AdmitGet returns a throttling error unless t has read capacity for k. It is separate from GetAdmitted so that a
// transaction can admit all its reads before it consumes capacity for any.
func (r *Request) AdmitGet(t *Table, k key.Key) error {
	r.Trace.RecordMethod(trace.MethodLookup)
	return r.checkCapacity(t.Primary(), schema.Read, k)
}

// GetAdmitted is like Get for a read that AdmitGet has already admitted.
func (r *Request) GetAdmitted(t *Table, k key.Key, factor float64, filter func(attr.Item) bool) attr.Item {
	ix := t.Primary()
	entry := r.selectTree(ix, factor != EventualFactor).get(k)
	if entry == nil {
		r.charge(ix, k, newCost(schema.Read, trace.ChargeMissing, 0, factor))
		return ""
	}
	r.charge(ix, k, newCost(schema.Read, trace.ChargeItem, entry.Size, factor))
	accepted := filter == nil || filter(entry.Item)
	if visit := r.traceVisit(ix, k); visit != nil {
		r.Trace.RecordRead(visit, k, entry.Size, r.isExpired(t, entry), accepted)
		visit.Ranges = append(visit.Ranges, trace.KeyRange{From: k, To: k})
	}
	if !accepted {
		r.Recording.countItems(1, 0)
		return ""
	}
	r.Recording.countItems(1, 1)
	return entry.Item
}

// selectTree returns the entries of ix that a read with the given consistency sees. If they may be stale, it records
// that in the trace.
func (r *Request) selectTree(ix *Index, consistent bool) tree {
	if r.Trace != nil && !consistent && len(ix.Table.pending) > 0 {
		r.Trace.Lagging = true
	}
	if !consistent && ix.replica.exists() {
		return ix.replica
	}
	return ix.entries
}

// ReadSpec describes a read of one key range for a Query, a Scan or a SELECT.
type ReadSpec struct {
	Index *Index
	Range key.Range
	// Scan rounds the charge up to whole blocks in each partition. Otherwise it is rounded once, as for a Query.
	Scan                bool
	Reverse, Consistent bool
	// Fetch reads the whole item for each LSI entry from the table, which consumes additional capacity.
	Fetch bool
	// Limit is the maximum number of entries that the page may evaluate, or 0 for no limit.
	Limit int
	// Accept is called with each item, projected unless Fetch is set, and reports whether it added the item to the response.
	Accept func(attr.Item) bool
}

// Page accumulates the results of one response page, which may consist of several calls to Request.Read.
type Page struct {
	// ScannedCount is the number of entries evaluated, and Count the number of those that were accepted.
	ScannedCount, Count int
	// Last is the last entry evaluated.
	Last *Entry
	// Stop is the reason why the last read ended.
	Stop trace.StopReason
	// meteredBytes and entryBytes are the sums of meteredBytes and Size over the entries evaluated, and fetchedBlocks is
	// the number of blocks read to fetch their items.
	meteredBytes, entryBytes, fetchedBlocks int
}

// usedBytes returns how much of MaxPageBytes the page has used. If items were fetched, it counts whole blocks.
func (p *Page) usedBytes() int {
	if p.fetchedBlocks == 0 {
		return p.meteredBytes
	}
	return (CountBlocks(schema.Read, p.entryBytes) + p.fetchedBlocks) * blockBytes[schema.Read]
}

// partitionResult summarizes the entries that a read evaluated in one partition.
type partitionResult struct {
	first, last *Entry
	count       int
	bytes       int
	fetchCost   cost
}

// Read evaluates the entries in spec.Range, one partition at a time, until the range ends or page reaches spec.Limit or
// MaxPageBytes. It updates page and consumes capacity in each partition that it reads. Throttling is checked once, before
// anything is read, in the first partition.
func (r *Request) Read(spec *ReadSpec, page *Page) error {
	ix, factor := spec.Index, SelectReadFactor(spec.Consistent)
	first, last, step := spec.partitionSpan()
	if spec.Scan {
		r.Trace.RecordMethod(trace.MethodScan)
	} else {
		r.Trace.RecordMethod(trace.MethodQuery)
	}
	if r.Faults != nil {
		r.shortenPage(spec, page)
	}
	if r.Recording != nil && spec.Scan {
		r.Recording.HasScanned = true
	}
	startKey := max(spec.Range.From, ix.PartitionMap.Partitions[first].Start)
	if err := r.checkCapacity(ix, schema.Read, startKey); err != nil {
		return err
	}
	queryCost := cost{kind: schema.Read, reason: trace.ChargePage, factor: factor}
	page.Stop = trace.StopAtEnd
	for i := first; page.Stop == trace.StopAtEnd && i != last+step; i += step {
		keyRange := spec.Range.Intersect(ix.PartitionMap.RangeAt(i))
		previousCount := page.Count
		result := r.readPartition(spec, keyRange, page)
		r.Recording.countItems(result.count, page.Count-previousCount)
		chargeKey := keyRange.From
		if result.first != nil {
			chargeKey = result.first.Key
		}
		if spec.Scan {
			r.charge(ix, chargeKey, cost{schema.Read, trace.ChargePage, result.count, result.bytes, CountBlocks(schema.Read, result.bytes), factor})
		} else {
			// A Query is rounded as a whole, so this partition consumes only the increase in the rounded total.
			previousUnits := queryCost.units()
			queryCost.count += result.count
			queryCost.bytes += result.bytes
			queryCost.blocks = CountBlocks(schema.Read, queryCost.bytes)
			r.chargeUnits(ix, chargeKey, schema.Read, queryCost.units()-previousUnits)
		}
		if spec.Scan && spec.Fetch && result.count == 0 {
			// A Scan consumes the minimum in each partition that it reads, in the table as in the index.
			result.fetchCost = cost{kind: schema.Read, reason: trace.ChargeFetch, blocks: 1, factor: factor}
		}
		r.chargeFetches(ix.Table.Primary(), chargeKey, result.fetchCost)
	}
	if !spec.Scan {
		r.traceCharge(ix, startKey, queryCost)
	}
	r.Recording.setLastRead(spec, page)
	if r.Trace != nil {
		r.Trace.Stop = page.Stop
	}
	return nil
}

// partitionSpan returns the positions of the first and last partitions to read, both inclusive, and the step from one
// to the next: 1, or -1 for a reverse read. An empty range spans one partition.
func (spec *ReadSpec) partitionSpan() (first, last, step int) {
	partitionMap := spec.Index.PartitionMap
	low, high := partitionMap.FindIndex(spec.Range.From), partitionMap.FindIndex(spec.Range.To)
	// Range.To is exclusive, so a partition that starts exactly there is not read.
	if high > low && partitionMap.Partitions[high].Start == spec.Range.To {
		high--
	}
	high = max(low, high)
	if spec.Reverse {
		return high, low, -1
	}
	return low, high, 1
}

// readPartition evaluates the entries in keyRange, which must be within one partition, and updates page and the trace.
// It sets page.Stop if the page becomes full. The caller consumes the capacity.
func (r *Request) readPartition(spec *ReadSpec, keyRange key.Range, page *Page) partitionResult {
	ix := spec.Index
	visit := r.traceVisit(ix, keyRange.From)
	var result partitionResult
	r.selectTree(ix, spec.Consistent).walk(keyRange, spec.Reverse, func(entry *Entry) bool {
		if result.first == nil {
			result.first = entry
		}
		result.last = entry
		result.count++
		result.bytes += entry.Size
		page.meteredBytes += entry.meteredBytes
		page.entryBytes += entry.Size
		item := entry.Item
		if spec.Fetch {
			fetchCost := newCost(schema.Read, trace.ChargeFetch, ix.Table.Primary().newEntry("", item).Size, SelectReadFactor(spec.Consistent))
			result.fetchCost = sumCosts(result.fetchCost, fetchCost)
			page.fetchedBlocks += fetchCost.blocks
		} else {
			item = ix.Project(item)
		}
		accepted := spec.Accept(item)
		page.ScannedCount++
		if accepted {
			page.Count++
		}
		if visit != nil {
			r.Trace.RecordRead(visit, entry.Key, entry.Size, r.isExpired(ix.Table, entry), accepted)
		}
		if page.ScannedCount == spec.Limit {
			page.Stop = trace.StopAtLimit
		} else if page.usedBytes() >= MaxPageBytes {
			page.Stop = trace.StopAtSize
		}
		return page.Stop == trace.StopAtEnd
	})
	if result.last != nil {
		page.Last = result.last
		if visit != nil {
			firstKey, lastKey := result.first.Key, result.last.Key
			visit.Ranges = append(visit.Ranges, trace.KeyRange{From: min(firstKey, lastKey), To: max(firstKey, lastKey)})
		}
	}
	return result
}

// chargeFetches charges the primary index for the items that an LSI read fetched from the partition that contains k.
func (r *Request) chargeFetches(primary *Index, k key.Key, fetchCost cost) {
	if fetchCost.blocks == 0 {
		return
	}
	r.charge(primary, k, fetchCost)
	if r.Recording != nil {
		r.Recording.ItemsFetched += fetchCost.count
		r.Recording.FetchUnits += fetchCost.units()
	}
	if visit := r.traceVisit(primary, k); visit != nil {
		visit.ItemsRead += fetchCost.count
		visit.Bytes += fetchCost.bytes
	}
}
