package main

import (
	"fmt"
	"testing"
)

func TestSimplifyInstructions(t *testing.T) {
	for _, test := range []struct{ name, code, expected string }{
		{"nop", "01 20 01 01", "20 01"},
		{"conversion to 64 bits and back", "20 01 ad a7", "20 01"},
		{"conversion to 32 bits and back", "20 02 a7 ad", "20 02 a7 ad"},
		{"assignment to itself", "20 01 21 01  20 01 21 02", "20 01 21 02"},
		{"read after write", "21 01 20 01  21 01 20 02", "22 01  21 01 20 02"},
		{"condition through 64 bits", "20 01 ad 50 45 0d 00", "20 01 0d 00"},
		{"double negation as a value", "20 01 45 45 21 02", "20 01 45 45 21 02"},
		{"negated float comparison", "63 45", "63 45"},
		{"frame and return address", "20 01 41 38 6a 22 01 24 00  20 01 41 08 6a 22 01 24 00", "20 01 41 c0 00 6a 22 01 24 00"},
		{"addition of a negative constant", "41 78 6a 22 01 24 00  20 01 41 08 6a 22 01 24 00", "41 78 6a 22 01 24 00  20 01 41 08 6a 22 01 24 00"},
		{"additions to two globals", "41 08 6a 22 01 24 00  20 01 41 08 6a 22 01 24 01", "41 08 6a 22 01 24 00  20 01 41 08 6a 22 01 24 01"},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectBytes(t, applyPass(t, simplifyInstructions, test.code), parseHex(t, test.expected))
		})
	}
}

func TestSimplifyInstructionsInvertsEveryIntegerComparison(t *testing.T) {
	// The function returns a bit for each negated comparison of its parameters, as i32 and then as i64.
	code := "41 00"
	for offset := range 10 {
		code += fmt.Sprintf(" 41 01 74  20 00 20 01 %02x 45 72", 0x46+offset)
		code += fmt.Sprintf(" 41 01 74  20 00 ac 20 01 ac %02x 45 72", 0x51+offset)
	}
	calls := "[[1, 1], [1, 2], [2, 1], [-1, 1], [1, -1]]"
	expectResults(t, code+" 0b", calls, runModule(t, assembleModule(t, parseHex(t, code+" 0b")), calls))
}
