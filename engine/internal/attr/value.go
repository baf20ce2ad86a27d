// Package attr encodes items and attribute values as immutable byte strings, which are read without decoding or
// copying. Every value starts with a one-byte tag that holds its [Type]:
//
//	S, B      tag  bytes
//	N         tag  the encoding of package number
//	BOOL      tag  0 or 1
//	NULL      tag  0
//	L, sets   tag  size  (length value)…
//	M         tag  size  (length name length value)…
//
// Each length is a uvarint, and a length with the bytes after it is called a part. The size (four bytes, little-endian)
// is the size that DynamoDB counts for the container, so measuring a value never traverses it. A scalar's size is the
// number of bytes after its tag. Map fields and set members are sorted, which makes the encoding canonical: two values
// are equal in DynamoDB if and only if their strings are equal. The empty string represents a missing value or item.
//
// An item's size is the sum of its names and values: {pk: "U001", age: 42, tags: SS["a", "bc"], ok: true} is
// (2+4) + (3+2) + (4+3) + (2+1) = 21 bytes. A nested list or map adds 3 bytes, plus 1 for each element.
//
// The encoding is part of the storage format. Accessors assume that it is valid, so check bytes from an external source
// with [Value.IsWellFormed] first.
package attr

import (
	"encoding/base64"
	"iter"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/number"
)

// Type is one of DynamoDB's ten attribute types, or None for a missing value.
type Type byte

// These values are part of the storage format. The set types are in the same order as their member types.
const (
	None Type = 0
	S    Type = 1
	N    Type = 2
	B    Type = 3
	SS   Type = 4
	NS   Type = 5
	BS   Type = 6
	BOOL Type = 7
	NULL Type = 8
	L    Type = 9
	M    Type = 10
)

var typeNames = [...]string{"", "S", "N", "B", "SS", "NS", "BS", "BOOL", "NULL", "L", "M"}

func (t Type) String() string { return typeNames[t] }

// ParseType returns the type that has the given name in DynamoDB JSON, or None if there is no such type.
func ParseType(name string) Type {
	for t := S; t <= M; t++ {
		if typeNames[t] == name {
			return t
		}
	}
	return None
}

// IsOrdered reports whether t is S, N or B: the types that can be keys and can be compared with < and >.
func (t Type) IsOrdered() bool { return S <= t && t <= B }

// IsSet reports whether t is SS, NS or BS.
func (t Type) IsSet() bool { return SS <= t && t <= BS }

// MemberType returns the type of the members of t, which must be a set type.
func (t Type) MemberType() Type { return t - SS + S }

// SetType returns the type of a set whose members have type t, which must be S, N or B.
func (t Type) SetType() Type { return t - S + SS }

const (
	typeMask = 0x0f
	// needsEscapesFlag is set in the tag of a string that must be escaped in JSON. Other strings are copied unscanned.
	needsEscapesFlag = 0x10
	// headerBytes is the length of a container's tag and size.
	headerBytes = 5
)

// Value is an encoded attribute value. The empty string represents a missing value.
type Value string

// The encoded BOOL and NULL values.
const (
	True  = Value(rune(BOOL)) + "\x01"
	False = Value(rune(BOOL)) + "\x00"
	Null  = Value(rune(NULL)) + "\x00"
)

// Type returns the type of v, or None if v is missing.
func (v Value) Type() Type {
	if v == "" {
		return None
	}
	return Type(v[0] & typeMask)
}

// Bytes returns the content of an S, N or B value. Values of the same type sort in the order of these bytes.
func (v Value) Bytes() string { return string(v[1:]) }

// Number returns the content of an N value.
func (v Value) Number() number.Number { return number.Number(v[1:]) }

// Size returns the number of bytes that DynamoDB counts for v, or 0 if v is missing.
func (v Value) Size() int {
	if t := v.Type(); t < L && !t.IsSet() {
		return max(len(v)-1, 0)
	}
	return int(v[1]) | int(v[2])<<8 | int(v[3])<<16 | int(v[4])<<24
}

// Text formats an S, N or B value for display: the string itself, decimal digits or base64, respectively.
func (v Value) Text() string {
	switch v.Type() {
	case N:
		return v.Number().String()
	case B:
		return base64.StdEncoding.EncodeToString([]byte(v.Bytes()))
	default:
		return v.Bytes()
	}
}

// Compare returns -1, 0 or +1 as a is less than, equal to or greater than b. ok is false unless a and b have the same
// type and that type is S, N or B.
func Compare(a, b Value) (order int, ok bool) {
	if t := a.Type(); t != b.Type() || !t.IsOrdered() {
		return 0, false
	}
	return CompareBytes(a, b), true
}

// CompareBytes orders two scalars of one type as DynamoDB does.
func CompareBytes(a, b Value) int { return strings.Compare(a.Bytes(), b.Bytes()) }

// Elements yields the elements of a list or the members of a set.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest := string(v[headerBytes:]); rest != ""; {
			var element string
			element, rest = splitPart(rest)
			if !yield(Value(element)) {
				return
			}
		}
	}
}

// Len returns the number of elements in a list, members in a set or fields in a map. It takes linear time.
func (v Value) Len() int {
	count := 0
	for range v.Elements() {
		count++
	}
	if v.Type() == M {
		return count / 2
	}
	return count
}

// Index returns element i of a list, or a missing value if v is not a list or has too few elements.
func (v Value) Index(i int) Value {
	if v.Type() == L {
		for element := range v.Elements() {
			i--
			if i < 0 {
				return element
			}
		}
	}
	return ""
}

// Field returns the named field of a map, or a missing value if v is not a map or has no such field.
func (v Value) Field(name string) Value {
	if v.Type() != M {
		return ""
	}
	return Item(v).Get(name)
}

// Depth returns the nesting depth of v: 1 for a scalar, a set or an empty container, plus 1 for each enclosing list or map.
func (v Value) Depth() int {
	maxChildDepth := 0
	switch v.Type() {
	case L:
		for element := range v.Elements() {
			maxChildDepth = max(maxChildDepth, element.Depth())
		}
	case M:
		for _, field := range Item(v).Fields() {
			maxChildDepth = max(maxChildDepth, field.Depth())
		}
	}
	return maxChildDepth + 1
}

// splitPart returns the content of the first length-prefixed part of encoded, and the bytes that follow it.
func splitPart(encoded string) (part, rest string) {
	length, offset := int(encoded[0]&0x7f), 1
	for ; encoded[offset-1] >= 0x80; offset++ {
		length |= int(encoded[offset]&0x7f) << (7 * offset)
	}
	return encoded[offset : offset+length], encoded[offset+length:]
}
