package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// formatCaller returns a function of three blocks. The first calls morestack, checks for nil and ends with a call. The
// second ends with a call, and the third returns. Its table maps PCs 0 to 3 to block 0, 4 and 5 to block 1, and 6 to block 2.
func formatCaller(nilCheckPC, firstPC, secondPC int) string {
	return "02 40 02 40 02 40  20 00 0e 06 00 00 00 00 01 01 02  0b" +
		formatCall(0, 6) + formatCall(nilCheckPC, testSymbols.sigpanic) + formatCall(firstPC, 9) + "0b" +
		formatCall(secondPC, 9) + "0b" +
		"41 00 0f 0b"
}

func newCaller() function {
	return function{
		frameSizes: valueTable{{0, 1}, {32, 7}},
		pcData:     [pcDataCount]valueTable{pcDataStackMap: {{-1, 3}, {4, 4}, {9, 5}, {5, 6}, {9, 7}}},
	}
}

func encodeBlocks(g *flowGraph) (code []byte) {
	for _, b := range g.blocks {
		code = append(code, slices.Concat(b.code...)...)
	}
	return code
}

func TestRenumberPCsNumbersEntriesAndKeepsTheStackMapOfEachCall(t *testing.T) {
	actual := newCaller()
	g := parseGraph(t, formatCaller(2, 4, 6))
	g.removeUnusedEntries(&actual, 0, testSymbols)
	g.renumberPCs(&actual, 0, testSymbols)
	expectBytes(t, encodeBlocks(g), encodeBlocks(parseGraph(t, formatCaller(1, 1, 2))))
	if actual, expected := fmt.Sprint(g.entries), "map[0:0 1:1 2:2]"; actual != expected {
		t.Errorf("the entries are %s, expected %s", actual, expected)
	}
	expected := function{
		frameSizes: valueTable{{0, 1}, {32, maxEndPC}},
		pcData:     [pcDataCount]valueTable{pcDataStackMap: {{4, 1}, {5, 2}}},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("the function is %+v, expected %+v", actual, expected)
	}
}

func TestRenumberPCsSkipsFunctionsWithOtherUsesOfPCs(t *testing.T) {
	supported := formatCaller(2, 4, 6)
	for _, test := range []struct {
		name, code string
		change     func(*function)
	}{
		{"defer", supported, func(f *function) { f.deferReturnPC = 5 }},
		{"inline tree", supported, func(f *function) { f.inlinedCalls = []inlinedCall{{}} }},
		{"another PC-value table", supported, func(f *function) { f.pcData[4] = valueTable{{0, 7}} }},
		{"call in a partial frame", supported, func(f *function) { f.frameSizes = valueTable{{0, 5}, {32, 7}} }},
		{"PC that is not a return address", strings.Replace(supported, "41 00 0f 0b", "42 84 80 80 80 01 a7 0f 0b", 1), func(*function) {}},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, expected := newCaller(), newCaller()
			test.change(&actual)
			test.change(&expected)
			g := parseGraph(t, test.code)
			g.renumberPCs(&actual, 0, testSymbols)
			expectBytes(t, encodeBlocks(g), encodeBlocks(parseGraph(t, test.code)))
			if !reflect.DeepEqual(actual, expected) {
				t.Errorf("the function changed to %+v", actual)
			}
		})
	}
}
