package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// defaultMemoryLimitBytes applies without GOMEMLIMIT. It allows the 2,500 MB of data that `dynascope serve` does.
	defaultMemoryLimitBytes = 4000 << 20
	// maxLiveFraction is the part of the memory limit that live data may use. The rest is for garbage and requests.
	maxLiveFraction = 0.625
)

// limitMemory gives the runtime a memory limit if it has none, and returns the callback for core.Engine.IsMemoryFull.
func limitMemory() (isMemoryFull func() bool) {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(defaultMemoryLimitBytes)
	}
	maxLiveBytes := uint64(float64(debug.SetMemoryLimit(-1)) * maxLiveFraction)
	return func() bool {
		if readHeapBytes() <= maxLiveBytes {
			return false
		}
		runtime.GC()
		return readHeapBytes() > maxLiveBytes
	}
}

// readHeapBytes returns the size of the live objects and of the garbage that has not been collected.
func readHeapBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
