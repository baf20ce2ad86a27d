// Package key encodes an item's key attributes as one byte string that sorts in DynamoDB's order, and represents key
// conditions and Scan segments as ranges of such strings. With pk for the partition key and sk for the sort key:
//
//	table   H(pk)  pk  sk
//	LSI     H(pk)  pk  index sk   H(rest)                 table pk  table sk
//	GSI     H(pk…) pk… index sk…  H(rest)                 table pk  table sk
//	        └ collection ┘        └ orders equal keys ┘   └ makes it unique ┘
//
// rest is the table's key attributes that are not in the index's key.
//
// H(x) is MD5("Outliers" ‖ x), the hash that reproduces DynamoDB's Scan order. For example, H("U001") = 8678dd78…, which
// is in the third of four equal partitions. Each value is encoded as its bytes, with 00 escaped as 00 ff, followed by the
// terminator 00 01. A value therefore sorts before any longer value that starts with it, regardless of what follows.
//
// The encoding is part of the storage format.
package key

import (
	"crypto/md5"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
)

// HashBytes is the length of the hash that every key starts with.
const HashBytes = md5.Size

// Key is an encoded key, or a position between two keys, such as a partition boundary. Keys compare as strings.
type Key string

// Start sorts before every key, and End after every key.
const (
	Start Key = ""
	End   Key = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
)

const (
	salt       = "Outliers"
	terminator = "\x00\x01"
)

// AppendHash appends H(values) to dst. Multiple values are concatenated, which is an assumption: how DynamoDB combines
// the attributes of a multi-attribute partition key is not known.
func AppendHash(dst []byte, values ...attr.Value) []byte {
	// The hash input is built at the end of dst and then overwritten by the hash, which avoids a second buffer.
	start := len(dst)
	dst = append(dst, salt...)
	for _, value := range values {
		dst = append(dst, value.Bytes()...)
	}
	sum := md5.Sum(dst[start:])
	return append(dst[:start], sum[:]...)
}

// AppendValues appends each value to dst, escaped and followed by the terminator.
func AppendValues(dst []byte, values ...attr.Value) []byte {
	for _, value := range values {
		dst = append(appendEscaped(dst, value.Bytes()), terminator...)
	}
	return dst
}

func appendEscaped(dst []byte, bytes string) []byte {
	for {
		zeroIndex := strings.IndexByte(bytes, 0)
		if zeroIndex < 0 {
			return append(dst, bytes...)
		}
		dst = append(append(dst, bytes[:zeroIndex+1]...), 0xff)
		bytes = bytes[zeroIndex+1:]
	}
}

// TruncateToCollection returns the prefix of k that identifies its item collection: the hash and the first
// attributeCount values, which form the partition key. If k is shorter than that, it returns k.
func (k Key) TruncateToCollection(attributeCount int) Key {
	end := min(HashBytes, len(k))
	for range attributeCount {
		offset := strings.Index(string(k[end:]), terminator)
		if offset < 0 {
			return k
		}
		end += offset + len(terminator)
	}
	return k[:end]
}

// Next returns the smallest Key that is greater than k.
func (k Key) Next() Key { return k + "\x00" }

// PrefixEnd returns the smallest Key that is greater than every key with the prefix k.
func (k Key) PrefixEnd() Key {
	for last := len(k) - 1; last >= 0; last-- {
		if k[last] != 0xff {
			return k[:last] + Key([]byte{k[last] + 1})
		}
	}
	return End
}

// LeadingUint64 returns the first eight bytes of k, zero-padded, as a big-endian integer: its position in the hash space.
func (k Key) LeadingUint64() uint64 {
	var leading uint64
	// In WebAssembly, copy calls the host, which takes longer than this loop.
	for i := range min(len(k), 8) {
		leading |= uint64(k[i]) << (56 - 8*uint(i))
	}
	return leading
}

// ComputeSegmentStart divides the hash space into n equal segments and returns the inclusive start of segment i, which is
// the smallest hash H with floor(H × n / 2^128) = i. It returns Start for i = 0 and End for i = n.
func ComputeSegmentStart(i, n int) Key {
	switch i {
	case 0:
		return Start
	case n:
		return End
	}
	high, remainder := bits.Div64(uint64(i), 0, uint64(n))
	low, remainder := bits.Div64(remainder, 0, uint64(n))
	low, carry := bits.Add64(low, min(remainder, 1), 0)
	return Key(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, high+carry), low))
}

// AppendJSON appends k to dst as a position: a JSON string of hexadecimal digits, or "g" for End. Positions sort in
// the same order as their keys.
func (k Key) AppendJSON(dst []byte) []byte {
	if k == End {
		return append(dst, `"g"`...)
	}
	return append(hex.AppendEncode(append(dst, '"'), []byte(k)), '"')
}

// ParsePosition decodes a position in the format of AppendJSON, without the quotes, and reports whether it is valid.
func ParsePosition(position string) (Key, bool) {
	if position == "g" {
		return End, true
	}
	bytes, err := hex.DecodeString(position)
	return Key(bytes), err == nil
}
