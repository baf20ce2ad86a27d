package main

import (
	"slices"
	"testing"
)

func TestValueTableDecodesAndEncodes(t *testing.T) {
	// The first value delta is 0, which terminates a table only in later pairs.
	data := parseHex(t, "00 04  82 01 04  03 80 01  00")
	table := decodeValueTable(append(slices.Clone(data), 0xaa))
	if expected := (valueTable{{-1, 4}, {64, 8}, {62, 136}}); !slices.Equal(table, expected) {
		t.Fatalf("decoded %v, expected %v", table, expected)
	}
	expectBytes(t, table.encode(), data)
	for pc, expected := range map[int]int{3: -1, 4: 64, 7: 64, 8: 62, 136: noValue} {
		if actual := table.lookup(pc); actual != expected {
			t.Errorf("the value at PC %d is %d, expected %d", pc, actual, expected)
		}
	}
}

func TestValueTableExtendMergesEqualValues(t *testing.T) {
	actual := valueTable(nil).extend(5, 1).extend(5, 3).extend(6, 4)
	if expected := (valueTable{{5, 3}, {6, 4}}); !slices.Equal(actual, expected) {
		t.Errorf("the table is %v, expected %v", actual, expected)
	}
}
