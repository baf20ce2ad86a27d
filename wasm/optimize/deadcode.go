package main

import (
	"bytes"
	"math/bits"
	"regexp"
	"strings"
)

// Go's linker keeps code that runs only if GODEBUG or the program switches it on. The engine has an empty environment,
// starts no execution trace or profile, and uses no cryptography but MD5, which links the FIPS module's self-tests.
var (
	deadFunctions = regexp.MustCompile(`^(` + strings.Join([]string{
		`crypto/internal/fips140/(aes|drbg|hmac|sha256|sha3|sha512|subtle)\.`,
		// Bisection of a GODEBUG setting.
		`internal/bisect\.`,
		// The execution tracer.
		`runtime\.trace(Locker|Writer|EventWriter)\.`,
		`runtime\.\(\*trace\w+\)\.`,
		`runtime\.trace(AcquireEnabled|Advance|BufFlush|CPUFlush|ReadCPU|RegisterLabelsAndReasons|Stack|StopReadCPU|SyncBatch)\b`,
		`runtime\.(dumpStacksRec|dumpTypesRec|makeTraceFrames?|startPCForTrace)$`,
		// Metrics, profiles and testing/synctest.
		`runtime\.(initMetrics|doRecordGoroutineProfile|\(\*profBuf\)|\(\*synctestBubble\))`,
		// The runtime's debugging options.
		`runtime\.(schedtrace|checkFinalizersAndCleanups|(start|end|set|run)Checkmarks?|dumpScanStats|printScavTrace|printAncestorTraceback)`,
	}, "|") + `)`)
	// liveFunctions are the exceptions to deadFunctions: package initializers, and the test of whether tracing is on.
	liveFunctions = regexp.MustCompile(`\.init(\.\d+)?$|^runtime\.traceLocker\.ok$`)
)

func isDeadFunction(name string) bool {
	return deadFunctions.MatchString(name) && !liveFunctions.MatchString(name)
}

// removeFunction returns a body that traps, and removes from f what only a running function needs.
func removeFunction(f *function) functionBody {
	*f = function{name: f.name, funcID: f.funcID, flags: f.flags}
	return functionBody{localDeclarations: []byte{0}, code: []instruction{{opUnreachable}, {opEnd}}}
}

// aesTableStarts holds the first two words of te0 and td0, the tables of the dead AES code. Each has aesTableWords words,
// and three variants whose words are rotated by one, two and three bytes. They are 8 KB that do not compress.
var aesTableStarts = [][2]uint32{{0xc66363a5, 0xf87c7c84}, {0x51f4a750, 0x7e416553}}

const aesTableWords = 256

// clearDeadTables zeroes those tables in memory.
func clearDeadTables(memory []byte) {
	for _, start := range aesTableStarts {
		for rotation := 0; rotation < 32; rotation += 8 {
			prefix := appendFixed(nil, []uint32{bits.RotateLeft32(start[0], rotation), bits.RotateLeft32(start[1], rotation)})
			if address := bytes.Index(memory, prefix); address >= 0 {
				clear(memory[address:][:aesTableWords*uint32Bytes])
			}
		}
	}
}
