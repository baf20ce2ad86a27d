package attr

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/dynascope/dynascope/engine/internal/number"
)

// containerOverhead is the number of bytes that DynamoDB counts for a list or map, excluding its elements.
const containerOverhead = 3

// Field is an attribute of an item or a field of a map.
type Field struct {
	Name  string
	Value Value
}

// String returns a value of type S.
//
//go:noinline
func String(text string) Value { return wrapBuffer(AppendString(make([]byte, 0, 1+len(text)), text)) }

// Number returns a value of type N.
func Number(n number.Number) Value { return Value(rune(N)) + Value(n) }

// Binary returns a value of type B.
//
//go:noinline
func Binary(bytes string) Value { return Value(rune(B)) + Value(bytes) }

// Bool returns a value of type BOOL.
func Bool(value bool) Value {
	if value {
		return True
	}
	return False
}

// List returns a value of type L.
func List(elements ...Value) Value { return wrapBuffer(AppendList(nil, elements)) }

// Set returns a set of type t (SS, NS or BS) with duplicates removed. It modifies the members slice.
func Set(t Type, members ...Value) Value { return wrapBuffer(AppendSet(nil, t, members)) }

// NewItem returns an item, which can be converted to a Value of type M. If several fields have the same name, the last
// is used. It modifies the fields slice.
func NewItem(fields ...Field) Item { return Item(wrapBuffer(AppendMap(nil, fields))) }

// wrapBuffer converts encoded to a Value without copying. The caller must not modify encoded afterwards.
func wrapBuffer(encoded []byte) Value {
	return Value(unsafe.String(unsafe.SliceData(encoded), len(encoded)))
}

// AppendString appends the encoding of String(text) to dst.
func AppendString(dst []byte, text string) []byte {
	return append(append(dst, computeStringTag(text)), text...)
}

func computeStringTag(text string) byte {
	if needsEscapes(text) {
		return byte(S) | needsEscapesFlag
	}
	return byte(S)
}

// AppendVerbatimString is like AppendString, but does not scan text. The caller guarantees that text needs no JSON
// escapes, for example because it was parsed from a JSON string that had none.
func AppendVerbatimString(dst []byte, text string) []byte {
	return append(append(dst, byte(S)), text...)
}

// AppendList appends the encoding of List(elements...) to dst.
func AppendList(dst []byte, elements []Value) []byte {
	return appendElements(dst, L, containerOverhead+len(elements), elements)
}

// AppendSet appends the encoding of Set(t, members...) to dst. It modifies the members slice.
func AppendSet(dst []byte, t Type, members []Value) []byte {
	slices.SortStableFunc(members, CompareBytes)
	return appendElements(dst, t, 0, slices.Compact(members))
}

// appendElements appends a list or set of type t. overhead is the size that DynamoDB counts in addition to the elements.
func appendElements(dst []byte, t Type, overhead int, elements []Value) []byte {
	size, length := overhead, headerBytes
	for _, element := range elements {
		size += element.Size()
		length += measurePart(len(element))
	}
	dst = appendHeader(slices.Grow(dst, length), t, size)
	for _, element := range elements {
		dst = appendPart(dst, string(element))
	}
	return dst
}

// AppendMap appends the encoding of NewItem(fields...) to dst. It modifies the fields slice.
func AppendMap(dst []byte, fields []Field) []byte {
	fields = sortFields(fields)
	size, length := containerOverhead, headerBytes
	for _, field := range fields {
		size += 1 + len(field.Name) + field.Value.Size()
		length += measurePart(len(field.Name)) + measurePart(len(field.Value))
	}
	dst = appendHeader(slices.Grow(dst, length), M, size)
	for _, field := range fields {
		dst = appendPart(appendPart(dst, field.Name), string(field.Value))
	}
	return dst
}

// sortFields sorts fields by name in place, keeps only the last field of each name, and returns the shortened slice.
func sortFields(fields []Field) []Field {
	ascending := true
	for i := 1; ascending && i < len(fields); i++ {
		ascending = fields[i-1].Name < fields[i].Name
	}
	if ascending {
		return fields
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	distinct := fields[:0]
	for i, field := range fields {
		if i == len(fields)-1 || field.Name != fields[i+1].Name {
			distinct = append(distinct, field)
		}
	}
	return distinct
}

func appendHeader(dst []byte, t Type, size int) []byte {
	return binary.LittleEndian.AppendUint32(append(dst, byte(t)), uint32(size))
}

func appendPart(dst []byte, part string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(part))), part...)
}

// measurePart returns the number of bytes that appendPart writes for content of the given length.
func measurePart(length int) int { return length + (bits.Len(uint(length|1))+6)/7 }
