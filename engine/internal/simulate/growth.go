package simulate

import (
	"math"

	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// createsNewItems reports whether writes to t with the given key sampling insert new items instead of overwriting
// existing ones.
func createsNewItems(sampling *workload.KeySampling, t *store.Table) bool {
	return sampling.Kind == workload.Increasing && sampling.Seconds == 0 || sampling.Sort != workload.Same && len(t.Primary().SortKey) > 0
}

// hasCollectionLimit reports whether the current sample adds to an item collection that has a size limit.
func (t *target) hasCollectionLimit() bool {
	return t.growthBytes > 0 && t.keyIndex < maxTrackedKeys && t.metrics.ix.Kind == schema.Primary && t.metrics.ix.Table.HasLocalIndex()
}

// countRequestsThatFit returns how many requests fit in the size limit of the item collection of t. It returns count,
// without measuring the collection, if at least that many certainly fit.
func (run *Run) countRequestsThatFit(t *target, count float64) float64 {
	ix, limit := t.metrics.ix, run.request.Settings.Limits.ItemCollectionBytes
	// A collection is no larger than its partition, whose size is known without a tree walk.
	if float64(limit-ix.PartitionMap.Partitions[t.partitionIndex].Bytes()) >= count*t.growthBytes {
		return count
	}
	return math.Floor(float64(limit-ix.Table.MeasureCollection(t.key)) / t.growthBytes)
}

// addGrowth adds the bytes written by served requests to the index of t. It buffers them, and inserts one synthetic
// entry per 1/64 of the applicable size limit. For a partition that exceeds its limit it uses the partition's size,
// which keeps the entries few.
func (run *Run) addGrowth(t *target, served float64) {
	const entriesPerLimit = 64
	if t.growthBytes == 0 || served == 0 {
		return
	}
	limits, partitionMap := &run.request.Settings.Limits, t.metrics.ix.PartitionMap
	buffered, limit := &t.bufferedBytes, max(limits.PartitionBytes, partitionMap.Partitions[t.partitionIndex].Bytes())
	if t.hasCollectionLimit() {
		buffered, limit = &t.bufferedLimitedBytes, min(limit, limits.ItemCollectionBytes)
	}
	*buffered += t.growthBytes * served
	if *buffered*entriesPerLimit >= float64(limit) {
		run.request.AddSyntheticEntry(t.metrics.ix, appendSortKey(t.key, run.nextSerial()), int(*buffered))
		*buffered = 0
		t.metrics.syncPartitionReports()
	}
}
