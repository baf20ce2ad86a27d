package api

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const (
	maxBatchKeys = 100
	// maxBatchResponseBytes and maxBatchPartitionBytes limit the data that BatchGetItem reads in total and from one
	// partition. The remaining keys are returned as UnprocessedKeys.
	maxBatchResponseBytes  = 16 << 20
	maxBatchPartitionBytes = 1 << 20
	// maxConsumedCapacityBytes is an upper bound on the JSON of one table's ConsumedCapacity, and of its name in Responses.
	maxConsumedCapacityBytes = 1 << 10
)

var batchGetItemShape = wire.Struct(
	wire.Map(nameOrARNShape, lookupShape.With(wire.List(wire.Item).Required().Min(1).Max(maxBatchKeys).WithViolationFormat(wire.FormatWithoutValue).As("Keys"))).As("RequestItems"),
	returnCapacityMember,
)

// tableBatchGet is the part of a BatchGetItem request that addresses one table.
type tableBatchGet struct {
	input *wire.Node
	table *store.Table
	expressions
	keys []key.Key
	// isSkipped is nil, or is parallel to keys and marks those that an injected fault leaves unprocessed.
	isSkipped []bool
}

func newDuplicateKeysError() error {
	return apierror.Validation("Provided list of item keys contains duplicates")
}

// checkBatch validates the RequestItems of a batch as a whole: its table names, and itemCount, the number of keys or write
// requests in it.
func (c *call) checkBatch(operation string, itemCount, maxCount int) error {
	requestItems := c.input.Get("RequestItems")
	var tableNames []string
	for _, table := range requestItems.Children() {
		if isARN(table.Key) && c.findARNViolation(table.Key) != "" {
			return newBatchARNError(requestItems)
		}
		tableNames = append(tableNames, table.Key)
	}
	switch {
	case tableNames == nil:
		return apierror.Validation("The requestItems parameter is required for " + operation)
	case itemCount > maxCount:
		return apierror.Validation("Too many items requested for the " + operation + " call")
	}
	return checkSingleAccount(tableNames)
}

func batchGetItem(c *call) error {
	tableReads, err := c.parseBatchGet()
	if err != nil {
		return err
	}
	for i := range tableReads {
		if err := c.resolveTableBatchGet(&tableReads[i]); err != nil {
			return err
		}
	}
	unprocessed := wire.Object{}
	if c.Faults != nil {
		c.skipUnprocessedKeys(tableReads)
	}
	var progress batchProgress
	c.response.BeginObject("Responses")
	for _, reads := range tableReads {
		c.response.BeginItems(reads.input.Key)
		unprocessedKeys := c.writeTableItems(reads, &progress)
		c.response.EndItems()
		if unprocessedKeys != nil {
			retryRequest := reads.input.Members()
			retryRequest["Keys"] = unprocessedKeys
			unprocessed[reads.input.Key] = retryRequest
		}
	}
	if progress.processedKeys == 0 {
		return progress.throttleErr
	}
	c.response.EndObject()
	c.response.WriteMember("UnprocessedKeys", unprocessed)
	c.writeConsumedCapacityList(false)
	return nil
}

// parseBatchGet performs the checks of a BatchGetItem request that need no table, and returns its reads.
func (c *call) parseBatchGet() (tableReads []tableBatchGet, err error) {
	tables := c.input.Get("RequestItems").Children()
	keyCount := 0
	for i := range tables {
		reads := tableBatchGet{input: &tables[i]}
		reads.expressions, err = c.compileExpressions(reads.input, projectionExpression)
		if err != nil {
			return nil, err
		}
		keys := reads.input.Get("Keys").Texts()
		for position, encodedKey := range keys {
			if slices.Contains(keys[:position], encodedKey) {
				return nil, newDuplicateKeysError()
			}
		}
		keyCount += len(keys)
		tableReads = append(tableReads, reads)
	}
	if anyHasMember(tables, projectionExpression) && anyHasMember(tables, attributesToGetMember.Name) {
		return nil, newParameterMixingError([]string{attributesToGetMember.Name}, []string{projectionExpression})
	}
	return tableReads, c.checkBatch("BatchGetItem", keyCount, maxBatchKeys)
}

func anyHasMember(structures []wire.Node, name string) bool {
	return slices.ContainsFunc(structures, func(structure wire.Node) bool { return structure.Has(name) })
}

// resolveTableBatchGet sets the table of reads and encodes its keys.
func (c *call) resolveTableBatchGet(reads *tableBatchGet) (err error) {
	reads.table, err = c.findTable(reads.input.Key)
	if err != nil {
		return err
	}
	for _, keyNode := range reads.input.Get("Keys").Children() {
		k, err := reads.table.Primary().ParseKey(keyNode.Item())
		if err != nil {
			return err
		}
		reads.keys = append(reads.keys, k)
	}
	return reads.checkKeyPaths(reads.table)
}

// skipUnprocessedKeys selects the fault of the request, and sets isSkipped in each of tableReads if the fault requires that.
func (c *call) skipUnprocessedKeys(tableReads []tableBatchGet) {
	var tableNames []string
	for i := range tableReads {
		for range tableReads[i].keys {
			tableNames = append(tableNames, tableReads[i].table.Name())
		}
	}
	isSkipped := c.selectBatchFault(tableNames, schema.Read)
	for i := 0; len(isSkipped) > 0; i++ {
		keyCount := len(tableReads[i].keys)
		tableReads[i].isSkipped = isSkipped[:keyCount]
		isSkipped = isSkipped[keyCount:]
	}
}

// batchProgress accumulates the results of a BatchGetItem across tables. The request fails only if every key was
// throttled.
type batchProgress struct {
	processedKeys int
	bytes         int
	throttleErr   error
	// scratch is the buffer in which fitsInResponse measures JSON. reservedBytes is 0 until it has first done so.
	scratch       []byte
	reservedBytes int
	// isResponseFull is set once an item has not fitted, after which no other is tried.
	isResponseFull bool
}

// fitsInResponse reports whether the response's JSON stays within maxBatchResponseBytes with the item whose key is k.
// JSON can be many times an item's size, as for a list of nulls.
func (c *call) fitsInResponse(reads *tableBatchGet, k key.Key, factor float64, progress *batchProgress) bool {
	// A small response is not measured, which also ensures that every call returns an item.
	if c.response.Len() < maxBatchPartitionBytes {
		return true
	}
	if progress.isResponseFull {
		return false
	}
	if progress.reservedBytes == 0 {
		// UnprocessedKeys is at most a copy of RequestItems.
		tables := c.input.Get("RequestItems")
		progress.scratch = tables.AppendJSON(nil)
		progress.reservedBytes = len(progress.scratch) + maxConsumedCapacityBytes*len(tables.Children())
	}
	item := c.Peek(reads.table, k, factor)
	if item == "" {
		return true
	}
	progress.scratch = reads.projection.Apply(item).AppendJSON(progress.scratch[:0])
	progress.isResponseFull = c.response.Len()+len(progress.scratch)+progress.reservedBytes > maxBatchResponseBytes
	return !progress.isResponseFull
}

// writeTableItems reads the keys of one table, adds the items that exist to the response and updates progress. It returns
// the keys that were throttled or skipped because of a size limit or an injected fault.
func (c *call) writeTableItems(reads tableBatchGet, progress *batchProgress) (unprocessedKeys []attr.Item) {
	factor := store.SelectReadFactor(reads.input.Get("ConsistentRead").Bool())
	bytesByPartition := map[int]int{}
	for i, k := range reads.keys {
		partition := reads.table.Primary().PartitionMap.FindIndex(k)
		isSkipped := reads.isSkipped != nil && reads.isSkipped[i]
		if !isSkipped && progress.bytes+attr.MaxItemSize <= maxBatchResponseBytes && bytesByPartition[partition] < maxBatchPartitionBytes && c.fitsInResponse(&reads, k, factor, progress) {
			item, err := c.Get(reads.table, k, factor, nil)
			if err == nil {
				size := item.Size()
				progress.processedKeys++
				progress.bytes += size
				bytesByPartition[partition] += size
				if item != "" {
					c.response.AddItem(reads.projection.Apply(item))
				}
				continue
			}
			progress.throttleErr = err
		}
		unprocessedKeys = append(unprocessedKeys, reads.input.Get("Keys").Children()[i].Item())
	}
	return unprocessedKeys
}
