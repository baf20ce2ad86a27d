// Package storageformat reads and writes the byte stream in which a database is persisted. The stream is a header
// followed by commits, the first of which is a snapshot. A commit is one or more frames, and a frame holds records:
//
//	stream   header  frame…
//	header   "DYNASCOPE" version(1) committed(8) crc(4)       format version 1 ends after version
//	frame    length(4) last(1) crc(4)  record…  crc(4)        last is 1 in the frame that ends a commit
//	record   kind(1) length(uvarint) bytes
//
// Integers are little-endian and checksums are CRC-32 (IEEE). The frame header has its own checksum, so that a corrupt
// length can be distinguished from a truncated write.
//
// [Writer] and [Reader] handle the framing, and [Pack] and [Unpack] encode structs. Package store defines the record kinds.
package storageformat

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

const (
	frameHeaderBytes = 9
	checksumBytes    = 4
	// maxFrameBytes is the largest frame length that Reader accepts. Writer produces much smaller frames.
	maxFrameBytes = 64 << 20

	// MaxChunkBytes is the maximum number of bytes that are passed to a store in one write.
	MaxChunkBytes = 1_000_000
)

// NewCorruptionError returns the DamagedStoreError for invalid stored data. detail states what failed and where.
func NewCorruptionError(detail string) error {
	return apierror.New("DamagedStoreError", "The stored data is damaged: "+detail+".")
}

// Writer groups records into frames and returns the resulting stream in chunks. The zero value is ready to use.
type Writer struct {
	// records holds the records of the open frame.
	records []byte
	// framed holds the finished output that TakeChunk has not returned yet.
	framed []byte
}

// WriteHeader starts a new stream. Its committed length is 0, because the length of the snapshot is not known yet.
func (w *Writer) WriteHeader() { w.framed = append(w.framed, EncodeHeader(0)...) }

// WriteRecord appends a record to the open frame.
func (w *Writer) WriteRecord(kind byte, content string) {
	w.records = append(binary.AppendUvarint(append(w.records, kind), uint64(len(content))), content...)
}

// IsFrameFull reports whether the open frame should be closed. Until then, it has space for one more item of the maximum
// size without exceeding MaxChunkBytes.
func (w *Writer) IsFrameFull() bool { return len(w.records) >= MaxChunkBytes/2 }

// CloseFrame ends the open frame. If last is true, the frame also ends the commit.
func (w *Writer) CloseFrame(last bool) {
	start := len(w.framed)
	w.framed = append(binary.LittleEndian.AppendUint32(w.framed, uint32(len(w.records))), 0)
	if last {
		w.framed[len(w.framed)-1] = 1
	}
	w.framed = append(appendChecksum(w.framed, w.framed[start:]), w.records...)
	w.framed = appendChecksum(w.framed, w.records)
	w.records = w.records[:0]
}

func appendChecksum(dst, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(data))
}

// TakeChunk removes and returns up to MaxChunkBytes of finished output. The result may be empty, and is valid until the
// next call to CloseFrame.
func (w *Writer) TakeChunk() []byte {
	chunk := w.framed[:min(len(w.framed), MaxChunkBytes)]
	if len(chunk) == len(w.framed) {
		w.framed = w.framed[:0]
	} else {
		w.framed = w.framed[len(chunk):]
	}
	return chunk
}

// Reader verifies a stream and splits it into frames. The zero value is ready to use.
type Reader struct {
	buffer []byte
	// zeroFillError is set once a frame ends in zeros instead of its checksum. That is an interrupted write if only zeros
	// follow. Otherwise it is corruption, and Read returns this error.
	zeroFillError error
	// Header is the zero value until the whole header has been read.
	Header Header
	// Offset is the number of bytes consumed so far: the header and all complete frames.
	Offset int
}

// Frame is a complete frame with valid checksums.
type Frame struct {
	// Last is true if the frame ends a commit.
	Last bool
	// EndOffset is the offset in the stream of the first byte after the frame.
	EndOffset int
	records   []byte
}

// Read consumes the next chunk of the stream, which may end at any byte, and calls visit for each frame that is now
// complete. A Frame is valid only during that call. Read stops at the first corrupt frame or error from visit.
//
// A stream that is truncated, or zero-filled from some byte to its end, is not an error here: Offset stays at the end of
// the last complete frame.
func (r *Reader) Read(chunk []byte, visit func(Frame) error) error {
	if r.zeroFillError != nil {
		return r.skipZeros(chunk)
	}
	r.buffer = append(r.buffer, chunk...)
	rest := r.buffer
	defer func() { r.buffer = append(r.buffer[:0], rest...) }()
	if r.Offset == 0 {
		var err error
		r.Header, r.Offset, err = decodeHeader(rest)
		if r.Offset == 0 {
			return err
		}
		rest = rest[r.Offset:]
	}
	for len(rest) >= frameHeaderBytes {
		length := int(binary.LittleEndian.Uint32(rest))
		if !hasValidChecksum(rest[:frameHeaderBytes]) {
			return r.handleChecksumMismatch("header", rest[:frameHeaderBytes], rest[frameHeaderBytes:])
		}
		if length > maxFrameBytes {
			return r.newFrameError("length " + strconv.Itoa(length) + " exceeds the maximum of " + strconv.Itoa(maxFrameBytes))
		}
		end := frameHeaderBytes + length + checksumBytes
		if len(rest) < end {
			break
		}
		if !hasValidChecksum(rest[frameHeaderBytes:end]) {
			return r.handleChecksumMismatch("records", rest[frameHeaderBytes:end], rest[end:])
		}
		frame := Frame{Last: rest[4] == 1, EndOffset: r.Offset + end, records: rest[frameHeaderBytes : frameHeaderBytes+length]}
		if err := visit(frame); err != nil {
			return err
		}
		rest = rest[end:]
		r.Offset += end
	}
	return nil
}

// HasIncompleteFrame reports whether the input so far has bytes after Offset.
func (r *Reader) HasIncompleteFrame() bool { return len(r.buffer) > 0 }

// handleChecksumMismatch returns the corruption error for section, the part of the current frame that sectionName names,
// unless zero fill explains the mismatch: the stored checksum is a prefix of the expected one followed by zeros, and the
// following bytes are zeros too. A power loss leaves that pattern if the file's size reached the disk before its data.
func (r *Reader) handleChecksumMismatch(sectionName string, section, following []byte) error {
	err := r.newFrameError("the checksum of the " + sectionName + " does not match")
	end := len(section) - checksumBytes
	if !bytes.HasPrefix(appendChecksum(nil, section[:end]), bytes.TrimRight(section[end:], "\x00")) {
		return err
	}
	r.zeroFillError = err
	return r.skipZeros(following)
}

// skipZeros returns r.zeroFillError unless every byte of data is zero.
func (r *Reader) skipZeros(data []byte) error {
	if len(bytes.TrimRight(data, "\x00")) > 0 {
		return r.zeroFillError
	}
	return nil
}

// hasValidChecksum reports whether the last four bytes of data are the checksum of the bytes before them.
func hasValidChecksum(data []byte) bool {
	end := len(data) - checksumBytes
	return crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
}

// newFrameError returns a corruption error for the frame that starts at the current offset.
func (r *Reader) newFrameError(detail string) error {
	return NewCorruptionError("invalid frame at byte offset " + strconv.Itoa(r.Offset) + ": " + detail)
}

// VisitRecords calls visit with the kind and a copy of the content of each record in f. If visit returns an error,
// VisitRecords stops and returns a corruption error that adds the record's kind and byte offset to the message.
func (f Frame) VisitRecords(visit func(kind byte, content string) error) error {
	for rest := f.records; len(rest) > 0; {
		kind, offset := rest[0], f.EndOffset-checksumBytes-len(rest)
		length, width := binary.Uvarint(rest[1:])
		if width <= 0 || length > uint64(len(rest)-1-width) {
			return newRecordError(kind, offset, "its length exceeds the frame")
		}
		start := 1 + width
		if err := visit(kind, string(rest[start:start+int(length)])); err != nil {
			return newRecordError(kind, offset, err.Error())
		}
		rest = rest[start+int(length):]
	}
	return nil
}

// newRecordError returns a corruption error for the record that starts at offset in the stream.
func newRecordError(kind byte, offset int, detail string) error {
	return NewCorruptionError("invalid record of kind " + strconv.QuoteRuneToASCII(rune(kind)) + " at byte offset " + strconv.Itoa(offset) + ": " + detail)
}
