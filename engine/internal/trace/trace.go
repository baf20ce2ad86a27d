// Package trace defines the record of a request's execution: the partitions that it accessed, the capacity that it
// consumed and the index entries that it changed. Packages store and api fill it in while they execute the request.
package trace

import (
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/key"
)

// MaxWrites is the maximum number of written items that a trace describes individually.
const MaxWrites = 100

// Trace is the engine's record of one request's execution. The lists of several pages can be concatenated.
type Trace struct {
	Operation string `json:"operation"`
	// Method is the access method. For PartiQL, the engine selects it.
	Method     Method  `json:"method"`
	ReadUnits  float64 `json:"readUnits"`
	WriteUnits float64 `json:"writeUnits"`
	// VectorBytes is what vector indexes metered, which is the sum of `vectorCharges`. It adds nothing to the units.
	VectorBytes int `json:"vectorBytes,omitzero"`
	// ItemsRead counts the items or index entries that were evaluated, before any filter, like DynamoDB's ScannedCount.
	// An LSI entry and the item fetched for it count as one. A key with no item, a write and a condition check count as none.
	ItemsRead int `json:"itemsRead"`
	// Partitions has one element for each partition of each table or index that was accessed, in order of first access.
	Partitions []*Visit `json:"partitions"`
	// Charges itemizes the consumed capacity: their units add up to ReadUnits + WriteUnits.
	Charges []Charge `json:"charges"`
	// VectorCharges itemizes `vectorBytes`.
	VectorCharges []VectorCharge `json:"vectorCharges,omitzero"`
	// Writes are the first 100 items written.
	Writes []Write `json:"writes"`
	// Returned lists the items of the response in order, including those that `Select: COUNT` only counted.
	Returned []ReturnedItem `json:"returned"`
	// Stop is why a Query, Scan or SELECT stopped.
	Stop StopReason `json:"stop,omitzero"`
	// Lagging is set when an eventually consistent read was served from a replica that has changes pending.
	Lagging   bool       `json:"lagging,omitzero"`
	Splits    []Split    `json:"splits"`
	Throttles []Throttle `json:"throttles"`
	// Fault is the injected fault that affected the request, if any. Injected throttling is not listed in `throttles`.
	Fault *fault.Effect `json:"fault,omitzero"`
	// Problem locates the error of a failed request in an expression or statement. Its `parameter` is the request member
	// that holds the text, such as "FilterExpression" or "Statement".
	Problem *apierror.Problem `json:"problem,omitzero"`
}

// Method is the way in which a request accessed items.
type Method string

// The access methods.
const (
	// MethodNone means that no item was accessed.
	MethodNone   Method = "none"
	MethodLookup Method = "lookup"
	MethodQuery  Method = "query"
	MethodScan   Method = "scan"
	MethodSearch Method = "search"
	MethodWrite  Method = "write"
)

// StopReason is the reason why a page ended.
type StopReason string

// The reasons why a page ends: no items remain, Limit was reached, the page reached 1 MB, or a fault was injected.
const (
	StopAtEnd   StopReason = "end"
	StopAtLimit StopReason = "limit"
	StopAtSize  StopReason = "size"
	StopAtFault StopReason = "fault"
)

// IndexName is an index's name, or "" for the table itself, which is null in JSON.
type IndexName string

// AppendJSON implements wire.Appender.
func (name IndexName) AppendJSON(dst []byte) []byte {
	if name == "" {
		return append(dst, "null"...)
	}
	return attr.AppendQuoted(dst, string(name))
}

// Source names a table or one of its indexes.
type Source struct {
	Table string `json:"table" store:"Table"`
	// Index is null in JSON for the table itself.
	Index IndexName `json:"index" store:"Index"`
}

// Visit records a request's activity in one partition of one table or index.
type Visit struct {
	// ID is the partition's ID in the layout: "P1" in a table, "G1" in a GSI, "V1" in a vector index.
	// An LSI is in the table's partitions.
	ID string `json:"id"`
	Source
	// ItemsRead includes the items fetched from this partition for an LSI, so a sum over visits can exceed the trace's.
	ItemsRead     int     `json:"itemsRead"`
	ItemsReturned int     `json:"itemsReturned"`
	Bytes         int     `json:"bytes"`
	Units         float64 `json:"units"`
	// Ranges are the key ranges that were read. It is empty for writes, LSI fetches and reads that found nothing.
	Ranges []KeyRange `json:"ranges"`
	// Outcomes has one character for each item read, in order: "1" if it was returned, "0" if it was filtered out.
	Outcomes Outcomes `json:"outcomes"`
	// ordinal is the visit's index in Trace.Partitions.
	ordinal int
}

// KeyRange is the keys from one entry to another, inclusive at both ends.
type KeyRange struct {
	From key.Key `json:"from"`
	To   key.Key `json:"to"`
}

// Outcomes has a '1' for each item that was read and returned, and a '0' for each that was filtered out.
type Outcomes []byte

// AppendJSON implements wire.Appender.
func (o Outcomes) AppendJSON(dst []byte) []byte { return append(append(append(dst, '"'), o...), '"') }

// ReturnedItem locates an item of the response.
type ReturnedItem struct {
	// Visit is the zero-based index, in the trace's partitions, of the partition that the item came from.
	Visit    int     `json:"visit"`
	Position key.Key `json:"position"`
	// Bytes is DynamoDB's size of the item or index entry that was read, before any ProjectionExpression.
	Bytes int `json:"bytes"`
	// Expired is set if the time in the item's time to live attribute has passed, but the item has not been deleted yet.
	Expired bool `json:"expired,omitzero"`
}

// AppendJSON implements wire.Appender. A page can return tens of thousands, too many for reflection.
func (r ReturnedItem) AppendJSON(dst []byte) []byte {
	dst = strconv.AppendInt(append(dst, `{"visit":`...), int64(r.Visit), 10)
	dst = strconv.AppendInt(append(dst, `,"bytes":`...), int64(r.Bytes), 10)
	if r.Expired {
		dst = append(dst, `,"expired":true`...)
	}
	return append(r.Position.AppendJSON(append(dst, `,"position":`...)), '}')
}

// ChargeReason identifies the work that a charge is for.
type ChargeReason string

// The reasons for a charge.
const (
	// ChargePage is a Query's whole page, or a Scan's share of one partition, rounded once.
	ChargePage ChargeReason = "page"
	// ChargeItem is one item read or written by key.
	ChargeItem ChargeReason = "item"
	// ChargeMissing is a key with no item, which still costs one block.
	ChargeMissing ChargeReason = "missing"
	// ChargeFetch is the items fetched from the table for an LSI read, each rounded separately.
	ChargeFetch           ChargeReason = "fetch"
	ChargeEntryAdded      ChargeReason = "entry-added"
	ChargeEntryRemoved    ChargeReason = "entry-removed"
	ChargeEntryChanged    ChargeReason = "entry-changed"
	ChargeConditionFailed ChargeReason = "condition-failed"
	ChargeConditionCheck  ChargeReason = "condition-check"
	// ChargeReplay is a transaction that was repeated with the same idempotency token.
	ChargeReplay ChargeReason = "replay"
	// ChargeSearch is a SearchVectors request.
	ChargeSearch ChargeReason = "search"
)

// Charge is one term of the consumed capacity: Units = Blocks × Factor.
type Charge struct {
	Source
	Partition string       `json:"partition"`
	Kind      string       `json:"kind" ts:"'read' | 'write'"`
	Reason    ChargeReason `json:"reason"`
	// Count is the number of items or index entries charged for.
	Count int `json:"count"`
	Bytes int `json:"bytes"`
	// Blocks counts 4 KB read or 1 KB written, rounded up. It is at least 1.
	Blocks int `json:"blocks"`
	// Factor is 0.5 for an eventually consistent read, 2 in a transaction, and otherwise 1.
	Factor float64 `json:"factor"`
	Units  float64 `json:"units"`
}

// VectorCharge is one term of VectorSearchRequestBytes, if its reason is "search", or of VectorWriteRequestBytes.
type VectorCharge struct {
	Source
	Partition string       `json:"partition"`
	Reason    ChargeReason `json:"reason"`
	// Count is the number of results returned or of entries written.
	Count int `json:"count"`
	Bytes int `json:"bytes"`
	// MeteredBytes is `bytes`, but at least 1,024.
	MeteredBytes int `json:"meteredBytes"`
}

// IndexChangeKind classifies how a write changed an item or an index entry.
type IndexChangeKind string

// The kinds of index change.
const (
	EntryAdded   IndexChangeKind = "added"
	EntryRemoved IndexChangeKind = "removed"
	// EntryMoved means that the index key changed.
	EntryMoved     IndexChangeKind = "moved"
	EntryChanged   IndexChangeKind = "changed"
	EntryUnchanged IndexChangeKind = "unchanged"
	// EntryAbsent means that there was no entry before the write, and there is none after it.
	EntryAbsent IndexChangeKind = "absent"
)

// EntryLocation is where an item or an index entry is stored. Key values are text: a number's digits, a binary's
// base64.
type EntryLocation struct {
	Partition    string   `json:"partition"`
	Position     key.Key  `json:"position"`
	PartitionKey []string `json:"partitionKey"`
	SortKey      []string `json:"sortKey"`
	// TableKey is set only in a vector index, whose own key may be empty.
	TableKey []string `json:"tableKey,omitzero"`
	Bytes    int      `json:"bytes"`
}

// IndexChange describes the effect of a write on the table or on one index.
type IndexChange struct {
	Index  IndexName       `json:"index"`
	Kind   IndexChangeKind `json:"effect"`
	Before *EntryLocation  `json:"before,omitzero"`
	After  *EntryLocation  `json:"after,omitzero"`
	Units  float64         `json:"units"`
	// VectorBytes is what a vector index metered for the change, in place of units.
	VectorBytes int `json:"vectorBytes,omitzero"`
}

// Write is one written item.
type Write struct {
	Table string `json:"table"`
	// Effects has the table's effect first, then one for each index.
	Effects []IndexChange `json:"effects"`
}

// The causes of a split.
const (
	SplitForSize     = "size"
	SplitForCapacity = "capacity"
	SplitForHeat     = "heat"
)

// Split records the division of one partition into two.
type Split struct {
	Source `store:"Source"`
	// Partition is the partition that was split. It keeps its ID and the lower part of its range.
	Partition        string `json:"partition" store:"Partition"`
	Created          string `json:"created" store:"Created"`
	Cause            string `json:"cause" store:"Cause" ts:"'size' | 'capacity' | 'heat'"`
	InsideCollection bool   `json:"insideCollection" store:"InsideCollection"`
	At               int64  `json:"at" store:"At"`
}

// EnsureVisit returns the Visit of a partition of source, creating it on first access. It returns nil if t is nil.
func (t *Trace) EnsureVisit(source Source, partition string) *Visit {
	if t == nil {
		return nil
	}
	for _, visit := range slices.Backward(t.Partitions) {
		if visit.ID == partition && visit.Source == source {
			return visit
		}
	}
	visit := &Visit{ID: partition, Source: source, ordinal: len(t.Partitions)}
	t.Partitions = append(t.Partitions, visit)
	return visit
}

// RecordRead records that the entry at position was read. returned is false if the filter discarded it, and
// expired is true if its item is waiting for deletion by time to live.
func (t *Trace) RecordRead(visit *Visit, position key.Key, bytes int, expired, returned bool) {
	t.ItemsRead++
	visit.ItemsRead++
	visit.Bytes += bytes
	visit.Outcomes = append(visit.Outcomes, '0')
	if returned {
		t.RecordMatch(visit, len(visit.Outcomes)-1, position, bytes, expired)
	}
}

// RecordCandidate records that a search read the entry at position, which must follow those already recorded in visit.
// The entry counts as not returned until RecordMatch is called for it.
func (t *Trace) RecordCandidate(visit *Visit, position key.Key, bytes int) {
	t.RecordRead(visit, position, bytes, false, false)
	if visit.Ranges == nil {
		visit.Ranges = []KeyRange{{From: position}}
	}
	visit.Ranges[0].To = position
}

// RecordMatch records that the entry that visit read at the zero-based index ordinal was returned.
func (t *Trace) RecordMatch(visit *Visit, ordinal int, position key.Key, bytes int, expired bool) {
	visit.ItemsReturned++
	visit.Outcomes[ordinal] = '1'
	t.Returned = append(t.Returned, ReturnedItem{visit.ordinal, position, bytes, expired})
}

// RecordMethod records an access method. If a request uses several, any other replaces MethodLookup, and MethodWrite
// replaces all. It does nothing if t is nil.
func (t *Trace) RecordMethod(method Method) {
	if t != nil && (t.Method == MethodNone || t.Method == MethodLookup || method == MethodWrite) {
		t.Method = method
	}
}
