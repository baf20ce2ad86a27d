package attr

import "encoding/binary"

// The codes of packed items, besides a value's Type and the code of a name that has been used before.
const (
	packedEnd     = 0
	packedNewName = 1
	// packedFirstName is the code of the first of a Packer's names. Each code is one ASCII character.
	packedFirstName = 2
	maxPackedNames  = 128 - packedFirstName
)

// Packer writes items in the form that jsbridge/client/common/packed-items.ts reads. JavaScript builds objects from that
// form about three times as fast as from JSON, because it has no objects to scan for and few names to look up.
//
//	group   the length in four bytes, little-endian, then the fields of each item as UTF-8 text
//	fields  (name value)… packedEnd
//	name    packedNewName string, or the code that an earlier packedNewName assigned
//	value   a Type, then a string, "t" or "f" for BOOL, nothing for NULL, fields for M, or else value… packedEnd
//	string  a JSON string. If it has an escape, a backslash precedes it and packedEnd follows it
//
// A string that JavaScript slices from a text retains all of it, so a page is several groups.
type Packer struct {
	// groupStart is the offset of the last group's text in the output, or 0 before the first item.
	groupStart int
	names      []string
	// nextIndex is where the search for a name starts, since items usually have the same names in the same order.
	nextIndex int
}

// Reset starts a new sequence of items.
func (p *Packer) Reset() {
	clear(p.names)
	p.names = p.names[:0]
	p.groupStart = 0
}

// AppendItem appends item to dst, which must be the result of the previous call in this sequence, if any.
func (p *Packer) AppendItem(dst []byte, item Item) []byte {
	const fullGroupBytes = 2048
	if p.groupStart == 0 || len(dst)-p.groupStart >= fullGroupBytes {
		dst = append(dst, 0, 0, 0, 0)
		p.groupStart = len(dst)
	}
	dst = p.appendFields(dst, item)
	binary.LittleEndian.PutUint32(dst[p.groupStart-4:], uint32(len(dst)-p.groupStart))
	return dst
}

func (p *Packer) appendFields(dst []byte, item Item) []byte {
	for name, value := range item.Fields() {
		dst = p.appendValue(p.appendName(dst, name), value)
	}
	return append(dst, packedEnd)
}

func (p *Packer) appendName(dst []byte, name string) []byte {
	for range p.names {
		if p.nextIndex >= len(p.names) {
			p.nextIndex = 0
		}
		index := p.nextIndex
		p.nextIndex++
		if p.names[index] == name {
			return append(dst, byte(packedFirstName+index))
		}
	}
	if len(p.names) < maxPackedNames {
		p.names = append(p.names, name)
	}
	dst = append(dst, packedNewName)
	if needsEscapes(name) {
		return appendEscaped(dst, name)
	}
	return AppendQuoted(dst, name)
}

func appendEscaped(dst []byte, text string) []byte {
	return append(AppendQuoted(append(dst, '\\'), text), packedEnd)
}

func (p *Packer) appendValue(dst []byte, v Value) []byte {
	t := v.Type()
	dst = append(dst, byte(t))
	switch {
	case t <= B && v[0] == byte(t):
		return v.appendScalar(dst)
	case t == S:
		return appendEscaped(dst, v.Bytes())
	case t == BOOL && v == True:
		return append(dst, 't')
	case t == BOOL:
		return append(dst, 'f')
	case t == NULL:
		return dst
	case t == M:
		return p.appendFields(dst, Item(v))
	}
	for element := range v.Elements() {
		dst = p.appendValue(dst, element)
	}
	return append(dst, packedEnd)
}
