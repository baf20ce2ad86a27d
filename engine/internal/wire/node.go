package wire

import (
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
)

// Node is a value in a parsed request. A nil Node represents an absent member: its accessors return zero values, so
// calls to Get can be chained.
type Node struct {
	// Key is the member's name in a structure, or its key in a map.
	Key      string
	shape    *Shape
	text     string
	number   int64
	children []Node
	valueErr *apierror.Error
}

// ValueError returns the error for the first invalid attribute value in n, if the request's shape defers such errors.
func (n *Node) ValueError() error {
	if n == nil || n.valueErr == nil {
		return nil
	}
	return n.valueErr
}

// Get returns the structure member or map entry named key, or nil if there is none.
func (n *Node) Get(key string) *Node {
	children := n.Children()
	for i := range children {
		if children[i].Key == key {
			return &children[i]
		}
	}
	return nil
}

// Has reports whether the member named key is present and not null.
func (n *Node) Has(key string) bool { return n.Get(key) != nil }

// IsEmpty reports whether n is absent, or is a string or a collection of length 0.
func (n *Node) IsEmpty() bool {
	return n == nil || n.text == "" && len(n.children) == 0 && n.shape.kind != kindBoolean && !n.shape.isNumeric()
}

// IsString reports whether n, which must not be nil, is a String node.
func (n *Node) IsString() bool { return n.shape.kind == kindString }

// TrimKeySuffix returns a copy of the structure n in which suffix is removed from the names of the members.
func (n *Node) TrimKeySuffix(suffix string) *Node {
	trimmed := &Node{shape: n.shape}
	for _, child := range n.children {
		child.Key = strings.TrimSuffix(child.Key, suffix)
		trimmed.children = append(trimmed.children, child)
	}
	return trimmed
}

// Children returns a list's elements, a map's entries or a structure's members, in request order.
func (n *Node) Children() []Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Text returns the value of a String node.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Texts returns the values of a list of String nodes, or the encoded values of a list of Item or Value nodes.
func (n *Node) Texts() []string {
	var texts []string
	for _, child := range n.Children() {
		texts = append(texts, child.text)
	}
	return texts
}

// Int returns the value of an Integer, Long or Timestamp node.
func (n *Node) Int() int64 {
	if n == nil {
		return 0
	}
	return n.number
}

// Bool returns the value of a Boolean node.
func (n *Node) Bool() bool { return n.Int() != 0 }

// Value returns the attribute value of a Value node.
func (n *Node) Value() attr.Value { return attr.Value(n.Text()) }

// Item returns the attributes of an Item node.
func (n *Node) Item() attr.Item { return attr.Item(n.Text()) }

// writeDescription writes n to out for an error message, in the format of Java's toString. It truncates collections
// once out exceeds maxLength bytes.
func (n *Node) writeDescription(out *strings.Builder) {
	const maxLength = 2000
	switch n.shape.kind {
	case kindString:
		out.WriteString(n.text)
	case kindInteger, kindLong:
		out.WriteString(strconv.FormatInt(n.number, 10))
	case kindBoolean:
		out.WriteString(strconv.FormatBool(n.Bool()))
	case kindValue, kindItem:
		out.WriteString("AttributeValue")
	default:
		opening, closing := "{", "}"
		if n.shape.kind == kindList {
			opening = "["
			closing = "]"
		} else if n.shape.typeName != "" {
			opening = n.shape.typeName + "("
			closing = ")"
		}
		out.WriteString(opening)
		for i := range n.children {
			if i > 0 {
				out.WriteString(", ")
			}
			if out.Len() > maxLength {
				out.WriteString("...")
				break
			}
			switch n.shape.kind {
			case kindStruct:
				out.WriteString(lowercaseFirstLetter(n.children[i].Key) + "=")
			case kindMap:
				out.WriteString(n.children[i].Key + "=")
			}
			n.children[i].writeDescription(out)
		}
		out.WriteString(closing)
	}
}

func lowercaseFirstLetter(name string) string { return strings.ToLower(name[:1]) + name[1:] }

// AppendJSON appends the JSON encoding of n to dst, for a response that echoes part of the request.
func (n *Node) AppendJSON(dst []byte) []byte {
	switch n.shape.kind {
	case kindString:
		return attr.AppendQuoted(dst, n.text)
	case kindInteger, kindLong:
		return strconv.AppendInt(dst, n.number, 10)
	case kindBoolean:
		return strconv.AppendBool(dst, n.Bool())
	case kindValue:
		return n.Value().AppendJSON(dst)
	case kindItem:
		return n.Item().AppendJSON(dst)
	case kindList:
		dst = append(dst, '[')
		for i := range n.children {
			dst = n.children[i].AppendJSON(appendSeparator(dst))
		}
		return append(dst, ']')
	}
	return Marshal(dst, n.Members())
}

// Members returns a structure's members or a map's entries as a new Object, for a response that echoes them with
// modifications.
func (n *Node) Members() Object {
	members := Object{}
	for i := range n.children {
		members[n.children[i].Key] = &n.children[i]
	}
	return members
}
