package main

import (
	"fmt"
	"slices"
	"testing"
)

// formatCallStart returns the code with which function 0 calls callee and passes pc as its return address.
func formatCallStart(pc, callee int) string {
	return fmt.Sprintf(" 20 01 41 08 6b 22 01 24 00  20 01 42 %02x 80 80 80 01 37 03 00  41 00 10 %02x ", 0x80|pc, callee)
}

// formatCall returns formatCallStart's code, and then code that returns 1 if the callee unwinds.
func formatCall(pc, callee int) string {
	return formatCallStart(pc, callee) + "23 00 21 01  04 40 41 01 0f 0b\n"
}

func TestSimplifyCalls(t *testing.T) {
	const storeBounds = "20 01 20 02 37 03 00  20 01 20 03 37 03 08 "
	const jumpToFailure, returnZero = "ff 01", " 41 00 0f"
	sharedFailure := formatCallStart(2, testSymbols.sigpanic) + "0f"
	for _, test := range []struct{ name, code, expected, expectedFailure string }{
		{"ordinary function", formatCall(2, 9), formatCall(2, 9) + returnZero, ""},
		{"leaf function", formatCall(2, 3), "20 01 41 08 6b 24 00  41 00 10 03 1a" + returnZero, ""},
		{"stack growth", "04 40" + formatCall(0, 6) + "0b", "04 40" + formatCallStart(0, 6) + "0f 0b" + returnZero, ""},
		{
			"nil checks", "04 40" + formatCall(1, 7) + "0b 04 40" + formatCall(2, 7) + "0b",
			"04 40" + jumpToFailure + "0b 04 40" + jumpToFailure + "0b" + returnZero, sharedFailure,
		},
		{"bounds check", storeBounds + formatCall(2, 5), jumpToFailure, sharedFailure},
		{
			"bounds check after other stores", storeBounds + storeBounds + formatCall(2, 5),
			storeBounds + storeBounds + formatCallStart(2, 5) + "0f", "",
		},
		{"division by zero", formatCall(2, 4), formatCallStart(2, 4) + "0f", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := flowGraph{blocks: []basicBlock{{code: parseInstructions(t, test.code+returnZero)}}}
			g.simplifyCalls(testSymbols)
			expectBytes(t, slices.Concat(g.blocks[0].code...), parseHex(t, test.expected))
			expectBytes(t, encodeBlocks(&flowGraph{blocks: g.blocks[1:]}), parseHex(t, test.expectedFailure))
		})
	}
}

func TestRemoveUnusedEntriesKeepsReturnAddressesAndTheRecoveryPoint(t *testing.T) {
	g := parseGraph(t, formatCaller(2, 4, 6))
	g.removeUnusedEntries(&function{deferReturnPC: 5}, 0, testSymbols)
	if actual, expected := fmt.Sprint(g.entries), "map[0:0 4:1 5:1 6:2]"; actual != expected {
		t.Errorf("the entries are %s, expected %s", actual, expected)
	}
}
