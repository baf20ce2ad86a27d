//go:build js && wasm

package jsbridge

import (
	"runtime"
	"runtime/debug"

	"github.com/dynascope/dynascope/engine/jsapi"
)

func init() {
	declareMethod("setHeapCapacity", ownerScope, adaptUnaryMethod(setHeapCapacity))
	declareMethod("reclaimHeap", ownerScope, adaptUnaryMethod(reclaimHeap))
	declareMethod("collectGarbageIfDue", ownerScope, adaptNullaryMethod(collectGarbageIfDue))
	declareMethod("estimateMemoryBytes", localScope, adaptNullaryMethod((*jsapi.DB).EstimateMemoryBytes))
}

const (
	// maxLiveHeapBytes leaves space in wasm's 4 GB for garbage and for exporting the data.
	maxLiveHeapBytes = 2500 << 20
	// A collection starts when garbage reaches minGarbageBytes or garbagePercent of the live heap, whichever is larger.
	minGarbageBytes = 16 << 20
	garbagePercent  = 33
	// A memory that can grow also allows as much garbage as live data, up to maxMatchedGarbageBytes.
	maxMatchedGarbageBytes = 64 << 20
	// While most of what is allocated stays live, as in an import, the heap may grow by up to maxGrowthPercent instead.
	maxGrowthPercent = 75
	// bytesPerYield is how many bytes may cross the bridge between yields to the collector. Each call adds
	// bytesPerCall.
	bytesPerYield = 32 << 10
	bytesPerCall  = 1 << 10
)

// HeapSize is a size of the Go heap.
type HeapSize struct {
	Bytes float64 `js:"bytes"`
}

// HeapCapacity describes the heap in a wasm memory of a fixed size.
type HeapCapacity struct {
	Bytes float64 `js:"bytes"`
	// MaxLiveBytes is the live heap above which writes and restores fail. The rest of `bytes` is for garbage and rollbacks.
	MaxLiveBytes float64 `js:"maxLiveBytes"`
	// BodyBufferBytes is the part of the live heap that is allocated at once, for the bodies of requests and responses.
	BodyBufferBytes float64 `js:"bodyBufferBytes"`
}

// heapCapacityBytes is the space for the heap in a wasm memory of a fixed size, or 0 if the memory can grow.
var heapCapacityBytes uint64

// setHeapCapacity declares that the wasm memory cannot grow, and has `bytes` of space for the heap. The collector then
// runs more often as the heap fills that space. It applies to every database that the instance opens afterwards.
func setHeapCapacity(_ *jsapi.DB, capacity HeapCapacity) (noResult, error) {
	heapCapacityBytes = uint64(capacity.Bytes)
	bodyBuffer = make([]byte, int(capacity.BodyBufferBytes))
	sharedEngine.SetResponseBuffer(bodyBuffer)
	sharedEngine.IsHeapExhausted = func() bool { return isHeapExhausted(uint64(capacity.MaxLiveBytes)) }
	return nil, nil
}

// isHeapExhausted reports whether the spans that hold live objects exceed maxLiveBytes. It collects only once the heap is
// toleranceBytes above that limit, so that a heap just below the limit is not collected on every call.
func isHeapExhausted(maxLiveBytes uint64) bool {
	const toleranceBytes = 1 << 20
	if readHeapStats().HeapInuse <= maxLiveBytes+toleranceBytes {
		return false
	}
	runtime.GC()
	return readHeapStats().HeapInuse > maxLiveBytes
}

// reclaimHeap collects garbage if the instance's heap is larger than `bytes`, and reports whether it now fits in `bytes`.
func reclaimHeap(_ *jsapi.DB, size HeapSize) (bool, error) {
	return shrinkHeap(uint64(size.Bytes)), nil
}

// collectGarbageIfDue collects garbage if a third of what may be allocated before the next collection has been, and reports
// whether it did. A collection that is started when the instance is idle does not delay a request.
func collectGarbageIfDue(*jsapi.DB) (bool, error) {
	stats := readHeapStats()
	isDue := 3*stats.HeapAlloc > 2*lastCycle.usedBytes+stats.NextGC
	if isDue {
		runtime.GC()
	}
	return isDue, nil
}

func readHeapStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

// shrinkHeap reports whether the heap is at most maxBytes, after a collection if that is necessary.
func shrinkHeap(maxBytes uint64) bool {
	if readHeapStats().HeapAlloc <= maxBytes {
		return true
	}
	runtime.GC()
	return readHeapStats().HeapAlloc <= maxBytes
}

// isMemoryFull reports whether the heap is larger than maxLiveHeapBytes even after a collection.
func isMemoryFull() bool { return !shrinkHeap(maxLiveHeapBytes) }

// lastCycle holds the heap's size and running totals at the previous call of tuneCollector.
var lastCycle struct{ usedBytes, allocatedBytes, freedBytes uint64 }

// tuneCollector sets the GC percentage, and schedules itself to run again after each collection. Wasm memory never
// shrinks, so Go's default of doubling wastes memory on a large heap; on a small heap it collects too often.
func tuneCollector(struct{}) {
	stats := readHeapStats()
	used := stats.HeapAlloc
	freed := stats.TotalAlloc - used
	debug.SetGCPercent(computeGCPercent(used, stats.TotalAlloc-lastCycle.allocatedBytes, freed-lastCycle.freedBytes))
	lastCycle.usedBytes = used
	lastCycle.allocatedBytes = stats.TotalAlloc
	lastCycle.freedBytes = freed
	runtime.AddCleanup(new(*byte), tuneCollector, struct{}{})
}

// computeGCPercent returns the growth to allow before the next collection, as a percentage of usedBytes. The last cycle
// allocated allocatedBytes and freed freedBytes. In a memory of a fixed size, the growth is at most a quarter of the free
// space, which leaves contiguous space for large buffers.
func computeGCPercent(usedBytes, allocatedBytes, freedBytes uint64) int {
	const (
		runtimeMinHeapBytes = 4 << 20
		minPercent          = 4
	)
	usedBytes = max(usedBytes, runtimeMinHeapBytes)
	percent := max(garbagePercent, 100*minGarbageBytes/usedBytes)
	if heapCapacityBytes > 0 {
		freeBytes := heapCapacityBytes - min(usedBytes, heapCapacityBytes)
		percent = min(percent, 100*(freeBytes/4)/usedBytes)
	} else if usedBytes < maxLiveHeapBytes/2 {
		percent = max(percent, 100*min(usedBytes, maxMatchedGarbageBytes)/usedBytes)
		percent = max(percent, min(garbagePercent*allocatedBytes/(freedBytes+1), maxGrowthPercent))
	}
	return int(max(percent, minPercent))
}

var bytesSinceYield int

// paceCollector counts bytes that crossed the bridge, and periodically yields to the collector's goroutines, which
// otherwise never run between exported calls.
func paceCollector(bytes int) {
	bytesSinceYield += bytes + bytesPerCall
	if bytesSinceYield >= bytesPerYield {
		bytesSinceYield = 0
		runtime.Gosched()
	}
}
