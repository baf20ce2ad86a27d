package attr

import (
	"encoding/binary"
	"unicode/utf8"
)

// IsWellFormed reports whether v is a valid encoding. Bytes from an external source, such as a store, must pass this
// check before any other method is called on them.
func (v Value) IsWellFormed() bool {
	// The limit exceeds MaxDepth because a stream record nests whole items inside other maps.
	return v.isWellFormed(2 * MaxDepth)
}

func (v Value) isWellFormed(maxDepth int) bool {
	switch t := v.Type(); {
	case t == None || t > M || maxDepth == 0:
		return false
	case t == S:
		return utf8.ValidString(v.Bytes()) && v[0] == computeStringTag(v.Bytes())
	case v[0] != byte(t):
		return false
	case t == B:
		return true
	case t == N:
		return v.Number().IsWellFormed()
	case t == BOOL || t == NULL:
		return v == True || v == False || v == Null
	}
	return len(v) >= headerBytes && v.hasWellFormedParts(maxDepth)
}

// hasWellFormedParts reports whether every part of the container v is valid and their sizes add up to the size in its
// header. In a map, the parts must alternate between names and values.
func (v Value) hasWellFormedParts(maxDepth int) bool {
	t, size, isName := v.Type(), 0, false
	if !t.IsSet() {
		size = containerOverhead
	}
	for rest := string(v[headerBytes:]); rest != ""; {
		length, width := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen32)]))
		if width <= 0 || length > uint64(len(rest)-width) {
			return false
		}
		var part string
		part, rest = splitPart(rest)
		isName = t == M && !isName
		switch {
		case isName:
			size += len(part)
		case !Value(part).isWellFormed(maxDepth-1) || t.IsSet() && Value(part).Type() != t.MemberType():
			return false
		case t.IsSet():
			size += Value(part).Size()
		default:
			size += 1 + Value(part).Size()
		}
	}
	return !isName && size == v.Size()
}
