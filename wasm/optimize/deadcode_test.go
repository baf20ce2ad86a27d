package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestIsDeadFunction(t *testing.T) {
	for name, expected := range map[string]bool{
		"crypto/internal/fips140/aes.init.0.func1": true,
		"crypto/internal/fips140/aes.init.0":       false,
		"crypto/md5.blockGeneric":                  false,
		"runtime.traceLocker.GCStart":              true,
		"runtime.traceLocker.ok":                   false,
		"runtime.traceAcquire":                     false,
		"runtime.traceback2":                       false,
	} {
		if actual := isDeadFunction(name); actual != expected {
			t.Errorf("isDeadFunction(%q) is %v, expected %v", name, actual, expected)
		}
	}
}

func TestClearDeadTablesZeroesOnlyTheAESTables(t *testing.T) {
	buildMemory := func(table []byte) []byte { return slices.Concat([]byte("before"), table, []byte("after")) }
	// The start of te1, in little-endian order.
	memory := buildMemory(append(parseHex(t, "63 63 c6 a5  7c 7c f8 84"), bytes.Repeat([]byte{1}, 1016)...))
	clearDeadTables(memory)
	expectBytes(t, memory, buildMemory(make([]byte, 1024)))
}
