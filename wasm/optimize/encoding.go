package main

import (
	"encoding/binary"
	"fmt"
	"math"
)

// WebAssembly encodes integers as LEB128: seven bits to a byte, least significant first.
const (
	// continuationBit is set in every byte of an integer but the last.
	continuationBit = 0x80
	// signBit is set in the last byte of a negative signed integer.
	signBit = 0x40
)

// A reader decodes the values of the WebAssembly binary format. It keeps the first error in err, and from then on
// every read returns a zero value, so a caller can check err once after a series of reads.
type reader struct {
	// data starts where the module starts, so that offset is a file offset, and ends where this reader's input ends.
	data   []byte
	offset int
	err    error
}

// failAt records an error about the input at offset, unless there is an earlier error.
func (r *reader) failAt(offset int, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s at byte offset %d", fmt.Sprintf(format, args...), offset)
	}
}

// hasMore reports whether there is input left and no error has occurred.
func (r *reader) hasMore() bool { return r.err == nil && r.offset < len(r.data) }

// checkEnd returns the reader's error, or an error if there is input left.
func (r *reader) checkEnd() error {
	if r.hasMore() {
		r.failAt(r.offset, "unexpected trailing bytes")
	}
	return r.err
}

// readBytes returns the next count bytes without copying them.
func (r *reader) readBytes(count int) []byte {
	if count > len(r.data)-r.offset {
		r.failAt(len(r.data), "unexpected end of input")
	}
	if r.err != nil {
		return nil
	}
	start := r.offset
	r.offset += count
	return r.data[start:r.offset:r.offset]
}

func (r *reader) readByte() byte {
	if next := r.readBytes(1); next != nil {
		return next[0]
	}
	return 0
}

// readInteger returns the encoded bytes of an integer of any width and sign.
func (r *reader) readInteger() []byte {
	start := r.offset
	for r.readByte()&continuationBit != 0 {
		continue
	}
	return r.data[start:r.offset]
}

// readUint reads an unsigned integer of at most 32 bits.
func (r *reader) readUint() int {
	start := r.offset
	value, width := binary.Uvarint(r.readInteger())
	if width <= 0 || value > math.MaxUint32 {
		r.failAt(start, "integer exceeds 32 bits")
		return 0
	}
	return int(value)
}

// readSized reads a byte count and returns a reader for that many bytes. The new reader inherits any error.
func (r *reader) readSized() *reader {
	content := r.readBytes(r.readUint())
	return &reader{data: r.data[:r.offset], offset: r.offset - len(content), err: r.err}
}

// appendUint appends value as an unsigned integer.
func appendUint(dst []byte, value int) []byte { return binary.AppendUvarint(dst, uint64(value)) }

// appendSized appends the length of content, and then content.
func appendSized(dst, content []byte) []byte {
	return append(appendUint(dst, len(content)), content...)
}
