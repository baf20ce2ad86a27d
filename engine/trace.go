package engine

// Trace and Report are decoded from the JSON that JavaScript receives, because the internal types hold encoded keys and have
// methods that only the engine may call. TestPublicTypesMatchInternalTypes checks that both have the same members.

// Trace is the record of one request's execution.
type Trace struct {
	Operation string `json:"operation"`
	// Method is how items were accessed: "none", "lookup", "query", "scan", "search" or "write".
	Method     string  `json:"method"`
	ReadUnits  float64 `json:"readUnits"`
	WriteUnits float64 `json:"writeUnits"`
	// VectorBytes is what vector indexes metered, in place of units.
	VectorBytes int `json:"vectorBytes,omitzero"`
	// ItemsRead counts the items that were evaluated, before any filter, like DynamoDB's ScannedCount.
	ItemsRead int `json:"itemsRead"`
	// Partitions lists the partitions that were accessed, in order of first access.
	Partitions []Visit `json:"partitions"`
	// Charges add up to ReadUnits + WriteUnits, and VectorCharges to VectorBytes.
	Charges       []Charge       `json:"charges"`
	VectorCharges []VectorCharge `json:"vectorCharges,omitzero"`
	// Writes describes the first 100 items that were written.
	Writes []Write `json:"writes"`
	// Returned locates the items of the response, in order.
	Returned []ReturnedItem `json:"returned"`
	// Stop is why a Query, Scan or SELECT ended its page: "end", "limit", "size" or "fault".
	Stop string `json:"stop,omitzero"`
	// Lagging is set if an eventually consistent read was served by a replica that had writes pending.
	Lagging   bool       `json:"lagging,omitzero"`
	Splits    []Split    `json:"splits"`
	Throttles []Throttle `json:"throttles"`
	// Fault is the injected fault that affected the request, or nil.
	Fault *FaultEffect `json:"fault,omitzero"`
	// Problem locates the error in an expression or a statement. It is nil if there is none.
	Problem *Problem `json:"problem,omitzero"`
}

// Source names a table or one of its indexes.
type Source struct {
	Table string `json:"table"`
	// Index is "" for the table itself.
	Index string `json:"index"`
}

// Position is a key's position in the order of its table or index. Positions compare as strings.
type Position string

// Visit is a request's activity in one partition.
type Visit struct {
	// ID identifies the partition: "P1" in a table or an LSI, "G1" in a GSI, "V1" in a vector index.
	ID string `json:"id"`
	Source
	ItemsRead     int     `json:"itemsRead"`
	ItemsReturned int     `json:"itemsReturned"`
	Bytes         int     `json:"bytes"`
	Units         float64 `json:"units"`
	// Ranges are the key ranges that were read.
	Ranges []KeyRange `json:"ranges"`
	// Outcomes has one character for each item read: '1' if it was returned, '0' if the filter discarded it.
	Outcomes string `json:"outcomes"`
}

// KeyRange is a range of keys that includes both ends.
type KeyRange struct {
	From Position `json:"from"`
	To   Position `json:"to"`
}

// ReturnedItem locates an item of the response.
type ReturnedItem struct {
	// Visit is an index into [Trace.Partitions].
	Visit    int      `json:"visit"`
	Position Position `json:"position"`
	// Bytes is the size that was read, before any ProjectionExpression.
	Bytes int `json:"bytes"`
	// Expired is set if the item is waiting for deletion by time to live.
	Expired bool `json:"expired,omitzero"`
}

// Charge is one term of the consumed capacity: Units = Blocks × Factor.
type Charge struct {
	Source
	Partition string `json:"partition"`
	// Kind is "read" or "write".
	Kind string `json:"kind"`
	// Reason is the work that was charged for: "page", "item", "missing", "fetch", "entry-added", "entry-removed",
	// "entry-changed", "condition-failed", "condition-check" or "replay".
	Reason string `json:"reason"`
	// Count is the number of items or index entries.
	Count int `json:"count"`
	Bytes int `json:"bytes"`
	// Blocks counts each 4 KB read or 1 KB written, rounded up.
	Blocks int `json:"blocks"`
	// Factor is 0.5 for an eventually consistent read, 2 in a transaction, and otherwise 1.
	Factor float64 `json:"factor"`
	Units  float64 `json:"units"`
}

// VectorCharge is one term of the bytes that a vector index metered.
type VectorCharge struct {
	Source
	Partition string `json:"partition"`
	// Reason is "search", or the [Charge.Reason] of a write.
	Reason string `json:"reason"`
	// Count is the number of results returned or of entries written.
	Count int `json:"count"`
	Bytes int `json:"bytes"`
	// MeteredBytes is Bytes, but at least 1,024.
	MeteredBytes int `json:"meteredBytes"`
}

// Write is one written item.
type Write struct {
	Table string `json:"table"`
	// Effects has the change to the table first, then one for each index.
	Effects []IndexChange `json:"effects"`
}

// IndexChange is the effect of a write on the table or on one index.
type IndexChange struct {
	// Index is "" for the table itself.
	Index string `json:"index"`
	// Effect is "added", "removed", "moved", "changed", "unchanged" or "absent".
	Effect string `json:"effect"`
	// Before and After are nil if there was no entry at that time.
	Before      *EntryLocation `json:"before,omitzero"`
	After       *EntryLocation `json:"after,omitzero"`
	Units       float64        `json:"units"`
	VectorBytes int            `json:"vectorBytes,omitzero"`
}

// EntryLocation is where an item or an index entry is stored. A key has one text for each of its attributes: a string, the
// digits of a number, or a binary value in base64.
type EntryLocation struct {
	Partition    string   `json:"partition"`
	Position     Position `json:"position"`
	PartitionKey []string `json:"partitionKey"`
	SortKey      []string `json:"sortKey"`
	// TableKey is set only in a vector index.
	TableKey []string `json:"tableKey,omitzero"`
	Bytes    int      `json:"bytes"`
}

// Split is the division of a partition into two.
type Split struct {
	Source
	// Partition keeps the lower part of its key range, and Created receives the rest.
	Partition string `json:"partition"`
	Created   string `json:"created"`
	// Cause is "size", "capacity" or "heat".
	Cause string `json:"cause"`
	// InsideCollection is set if the items of one partition key were divided.
	InsideCollection bool `json:"insideCollection"`
	// AtUnixMilli is the time of the split on the database's clock.
	AtUnixMilli int64 `json:"at"`
}

// Throttle is a rejection for lack of capacity in one partition.
type Throttle struct {
	Source
	Partition string `json:"partition"`
	// Cause is the limit that was exceeded: "Provisioned", "KeyRange", "MaxOnDemand", "AccountLimit" or "Growth".
	Cause string `json:"cause"`
	// Kind is "read" or "write".
	Kind string `json:"kind"`
	// BackPressure is set if a write to the table was rejected because a GSI had no write capacity.
	BackPressure bool `json:"backPressure"`
	// Reason is DynamoDB's throttling reason, such as "TableReadProvisionedThroughputExceeded".
	Reason string `json:"reason"`
}

// FaultEffect identifies the injected fault that affected a request.
type FaultEffect struct {
	Kind FaultKind `json:"error"`
	// Table is the first table that was affected, or "" if the request names none.
	Table string `json:"table,omitzero"`
}

// Problem locates an error in the text of a request member.
type Problem struct {
	// Parameter is the member's name, such as "FilterExpression".
	Parameter string `json:"parameter"`
	// Start and End delimit a half-open range of UTF-16 code units.
	Start int `json:"start"`
	End   int `json:"end"`
	// Hint classifies the error, for example as "syntax" or "reserved-word".
	Hint string `json:"hint"`
}
