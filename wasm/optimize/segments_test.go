package main

import (
	"reflect"
	"slices"
	"testing"
)

func TestSegmentsDecodeAndEncode(t *testing.T) {
	section := parseHex(t, `
		02
		00 41 10 0b     02 aa bb   ;; two bytes at address 16
		00 41 c0 00 0b  01 cc      ;; one byte at address 64, whose encoding needs a sign byte`)
	expected := []segment{{16, []byte{0xaa, 0xbb}}, {64, []byte{0xcc}}}
	segments, err := decodeSegments(&reader{data: section})
	if err != nil || !reflect.DeepEqual(segments, expected) {
		t.Fatalf("decoded %v with error %v, expected %v", segments, err, expected)
	}
	expectBytes(t, encodeSegments(segments), section)
}

func TestDecodeSegmentsRejectsOtherForms(t *testing.T) {
	for _, test := range []struct{ name, section, expected string }{
		{"passive", "01 01 01 aa", "(not active in memory 0 at a constant address) at byte offset 1"},
		{"address in a global", "01 00 23 00 0b 01 aa", "(not active in memory 0 at a constant address) at byte offset 1"},
		{"address is a sum", "01 00 41 01 41 01 6a 0b 01 aa", "not one constant below 2 GiB) at byte offset 1"},
		{"negative address", "01 00 41 7f 0b 01 aa", "not one constant below 2 GiB) at byte offset 1"},
		{"truncated", "01 00 41 00 0b 02 aa", "unexpected end of input at byte offset 7"},
		{"trailing bytes", "00 aa", "unexpected trailing bytes at byte offset 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := decodeSegments(&reader{data: parseHex(t, test.section)})
			expectError(t, err, test.expected)
		})
	}
}

func TestSegmentsOfAMemoryImageAreMerged(t *testing.T) {
	for _, test := range []struct {
		name               string
		segments, expected []segment
	}{
		{"adjacent", []segment{{8, []byte{1}}, {9, []byte{2}}}, []segment{{8, []byte{1, 2}}}},
		{"out of order", []segment{{11, []byte{2}}, {8, []byte{1}}}, []segment{{8, []byte{1, 0, 0, 2}}}},
		{
			"gap of maxGapBytes",
			[]segment{{0, []byte{1}}, {1 + maxGapBytes, []byte{2}}},
			[]segment{{0, slices.Concat([]byte{1}, make([]byte, maxGapBytes), []byte{2})}},
		},
		{
			"longer gap",
			[]segment{{0, []byte{1}}, {2 + maxGapBytes, []byte{2}}},
			[]segment{{0, []byte{1}}, {2 + maxGapBytes, []byte{2}}},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			memory, err := buildMemoryImage(test.segments)
			merged := splitMemoryImage(memory)
			if err != nil || !reflect.DeepEqual(merged, test.expected) {
				t.Errorf("merged to %v with error %v, expected %v", merged, err, test.expected)
			}
		})
	}
}

func TestBuildMemoryImageRejectsOverlap(t *testing.T) {
	_, err := buildMemoryImage([]segment{{8, []byte{1, 2}}, {9, []byte{3}}})
	expectError(t, err, "data segments overlap at address 9")
}
