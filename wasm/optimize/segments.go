package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// Go's linker omits every run of eight or more zero bytes by starting a new data segment, which gives the engine about
// 50,000 segments. That makes the file smaller, but the segment headers compress far worse than the zeros they replace.

// maxGapBytes is the longest run of zeros within a segment.
const maxGapBytes = 4096

// activeSegmentKind marks a segment that is copied into memory 0 when the module is instantiated.
const activeSegmentKind = 0

// A segment holds the initial content of memory at address.
type segment struct {
	address int
	data    []byte
}

func (s segment) endAddress() int { return s.address + len(s.data) }

// decodeSegments decodes a data section. It supports the one form that Go emits: active, at a constant address.
func decodeSegments(in *reader) ([]segment, error) {
	var segments []segment
	for remaining := in.readUint(); remaining > 0 && in.err == nil; remaining-- {
		address := readSegmentAddress(in)
		data := in.readBytes(in.readUint())
		segments = append(segments, segment{address, data})
	}
	return segments, in.checkEnd()
}

// readSegmentAddress reads a segment's kind and its address expression, (i32.const address) end.
func readSegmentAddress(in *reader) int {
	start := in.offset
	if !bytes.Equal(in.readBytes(2), []byte{activeSegmentKind, opI32Const}) {
		in.failAt(start, "unsupported data segment (not active in memory 0 at a constant address)")
	}
	address := in.readUint()
	isNegative := in.err == nil && in.data[in.offset-1]&signBit != 0
	if end := in.readByte(); end != opEnd || isNegative {
		in.failAt(start, "unsupported data segment (its address is not one constant below 2 GiB)")
	}
	return address
}

// buildMemoryImage returns the initial content of memory, from address 0 to the end of the last of segments.
func buildMemoryImage(segments []segment) ([]byte, error) {
	sorted := slices.Clone(segments)
	slices.SortFunc(sorted, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	var memory []byte
	for _, s := range sorted {
		if s.address < len(memory) {
			return nil, fmt.Errorf("data segments overlap at address %d", s.address)
		}
		memory = append(memory, make([]byte, s.address-len(memory))...)
		memory = append(memory, s.data...)
	}
	return memory, nil
}

// splitMemoryImage returns segments that initialize memory. They omit its leading and trailing zeros, and each run of
// more than maxGapBytes zeros.
func splitMemoryImage(memory []byte) []segment {
	var segments []segment
	for address, value := range memory {
		if value == 0 {
			continue
		}
		if len(segments) == 0 || address > segments[len(segments)-1].endAddress()+maxGapBytes {
			segments = append(segments, segment{address: address})
		}
		last := &segments[len(segments)-1]
		last.data = memory[last.address : address+1]
	}
	return segments
}

// encodeSegments returns the content of a data section.
func encodeSegments(segments []segment) []byte {
	out := appendUint(nil, len(segments))
	for _, s := range segments {
		out = append(out, activeSegmentKind)
		out = append(out, newI32Const(s.address)...)
		out = append(out, opEnd)
		out = appendSized(out, s.data)
	}
	return out
}
