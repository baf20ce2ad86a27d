package wire

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
)

// Parser parses request bodies. It reuses its buffers between requests, and its results never refer to them. The zero
// Parser is ready to use.
type Parser struct {
	// CheckNodeCount, if not nil, is called after every nodeCheckInterval nodes, which can take many times the memory of
	// their JSON. If it returns an error, Parse stops and returns it.
	CheckNodeCount func(nodeCount int) error

	body    []byte
	input   bytes.Buffer
	decoder jsontext.Decoder
	// next is the kind of the lookahead token. end is the byte offset at which that token ends, and start is the offset
	// at which the previous token ended.
	next       jsontext.Kind
	start, end int

	// nodes is a stack, as are fields and values. They hold the children of the containers being parsed.
	nodes  []Node
	fields []attr.Field
	values []attr.Value
	// nodeCount is the number of nodes in the current request so far.
	nodeCount int
	// arena holds the encoded parts of the attribute value being parsed.
	arena []byte
	// rewriteNumberError is that of the shape being parsed.
	rewriteNumberError func(text string, err error) error
	// typeErr is the error for the first member of the wrong JSON type, and valueErr for the first invalid attribute
	// value. Parsing continues after both, because DynamoDB gives other errors precedence.
	typeErr  error
	valueErr error
	// defersValueErrors is set if the request's shape has it, and isTooDeep if a value exceeds maxNewerValidatorDepth.
	defersValueErrors, isTooDeep bool
	// hasOlderValueErrors is set inside a shape that has it.
	hasOlderValueErrors bool
}

// nodeCheckInterval is the number of nodes that a Parser creates between two calls to CheckNodeCount.
const nodeCheckInterval = 4096

// NodeCheckBytes is the memory of nodeCheckInterval nodes.
const NodeCheckBytes = nodeCheckInterval * int(unsafe.Sizeof(Node{}))

// limitExceeded is the panic value that aborts parsing with the error of CheckNodeCount. Parse recovers it.
type limitExceeded struct{ err error }

// malformedJSON is the panic value that aborts parsing when the body is not a valid JSON object. Parse recovers it.
type malformedJSON struct{}

var decoderOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true)}

// Parse parses body as a request of the given shape and validates it. The error is the one that DynamoDB reports first.
// A request whose members have the right JSON types is returned even if it is invalid.
func (p *Parser) Parse(body []byte, shape *Shape) (request *Node, err error) {
	defer func() {
		p.resetBuffers()
		switch recovered := recover().(type) {
		case nil:
		case malformedJSON:
			err = apierror.Serialization("")
		case limitExceeded:
			err = recovered.err
		default:
			panic(recovered)
		}
	}()
	p.body = body
	p.input = *bytes.NewBuffer(body)
	p.end = 0
	p.defersValueErrors = shape.defersValueErrors
	p.isTooDeep = false
	p.hasOlderValueErrors = false
	p.decoder.Reset(&p.input, decoderOptions...)
	p.advanceToken()
	if p.next != '{' {
		panic(malformedJSON{})
	}
	root := p.readNode(shape)
	if p.next != endOfBody {
		panic(malformedJSON{})
	}
	if p.typeErr != nil {
		return nil, p.typeErr
	}
	if err := checkConstraints(&root, p.isTooDeep); err != nil {
		return &root, err
	}
	if p.valueErr != nil && shape.defersFirstValueError {
		root.valueErr = apierror.From(p.valueErr)
		return &root, nil
	}
	return &root, p.valueErr
}

// IsTooDeep reports whether the last request had a value that DynamoDB's newer validator cannot deserialize.
func (p *Parser) IsTooDeep() bool { return p.isTooDeep }

// resetBuffers clears the state of the last request. After a large request it also frees the buffers.
func (p *Parser) resetBuffers() {
	const maxRetainedBytes = 1 << 20
	if len(p.body) > maxRetainedBytes {
		*p = Parser{CheckNodeCount: p.CheckNodeCount, isTooDeep: p.isTooDeep}
	}
	p.nodes = p.nodes[:0]
	p.nodeCount = 0
	p.fields = p.fields[:0]
	p.values = p.values[:0]
	p.typeErr = nil
	p.valueErr = nil
}

// readNode consumes the next JSON value as a node of the given shape.
func (p *Parser) readNode(shape *Shape) Node {
	n := Node{shape: shape}
	p.rewriteNumberError = shape.rewriteNumberError
	parentHasOlderErrors := p.hasOlderValueErrors
	p.hasOlderValueErrors = parentHasOlderErrors || shape.hasOlderValueErrors
	switch shape.kind {
	case kindString:
		text, _ := p.readString()
		n.text = strings.Clone(text)
	case kindInteger:
		n.number = p.readInteger("Integer", math.MaxInt32)
	case kindLong:
		n.number = p.readInteger("Long", 1<<62)
	case kindTimestamp:
		n.number = p.readTimestamp()
	case kindBoolean:
		if p.readBoolean() {
			n.number = 1
		}
	case kindValue:
		p.arena = p.arena[:0]
		n.text = strings.Clone(string(p.readAttributeValue(1 - shape.extraDepth)))
	case kindItem:
		p.arena = p.arena[:0]
		base := len(p.fields)
		p.readFields(1)
		n.text = string(attr.NewItem(p.fields[base:]...))
		p.fields = p.fields[:base]
	default:
		base := len(p.nodes)
		p.readChildren(shape)
		n.children = slices.Clone(p.nodes[base:])
		p.nodes = p.nodes[:base]
	}
	p.hasOlderValueErrors = parentHasOlderErrors
	return n
}

// readChildren consumes a list, a map or a structure, and pushes its children onto p.nodes. It skips null and unknown
// members.
func (p *Parser) readChildren(shape *Shape) {
	base := len(p.nodes)
	if shape.kind == kindList {
		isArray := p.openContainer('[')
		for isArray && !p.acceptToken(']') {
			p.readChild("", shape.element, shape.wrapError, len(p.nodes)-base+1)
		}
		return
	}
	isObject := p.openContainer('{')
	for isObject && !p.acceptToken('}') {
		key, _ := p.readString()
		if p.acceptToken('n') {
			continue
		}
		if shape.kind == kindMap {
			p.readChild(strings.Clone(key), shape.element, shape.wrapError, 0)
		} else if member := shape.findMember(key); member != nil {
			p.removeDuplicateMember(base, member.Name)
			p.readChild(member.Name, member.Shape, nil, 0)
		} else {
			p.skipValue()
		}
	}
}

// removeDuplicateMember removes an earlier occurrence of the named member from p.nodes[base:], because the last occurrence of a
// repeated member takes effect.
func (p *Parser) removeDuplicateMember(base int, name string) {
	for i := base; i < len(p.nodes); i++ {
		if p.nodes[i].Key == name {
			p.nodes = append(p.nodes[:i], p.nodes[i+1:]...)
		}
	}
}

// readChild consumes one value and pushes it onto p.nodes under key. If it contains the request's first invalid
// attribute value, wrapError (which may be nil) rewrites that error. ordinal is the 1-based position in a list, or 0
// outside a list.
func (p *Parser) readChild(key string, shape *Shape, wrapError func(string, error) error, ordinal int) {
	wasValid := p.valueErr == nil
	child := Node{shape: shape}
	if !p.acceptToken('n') {
		child = p.readNode(shape)
	} else if shape.kind == kindValue {
		p.recordValueError(newEmptyValueError())
	}
	child.Key = key
	if wrapError != nil && wasValid && p.valueErr != nil && (p.hasOlderValueErrors || p.isTooDeep) {
		if ordinal > 0 {
			key = strconv.Itoa(ordinal)
		}
		p.valueErr = wrapError(key, p.valueErr)
	}
	if p.valueErr != nil && p.defersValueErrors && shape.holdsValues() {
		child.valueErr = apierror.From(p.valueErr)
		p.valueErr = nil
	}
	p.nodes = append(p.nodes, child)
	p.nodeCount++
	if p.nodeCount%nodeCheckInterval == 0 && p.CheckNodeCount != nil {
		if err := p.CheckNodeCount(p.nodeCount); err != nil {
			panic(limitExceeded{err})
		}
	}
}

// holdsValues reports whether s is an item, or a list or map of attribute values.
func (s *Shape) holdsValues() bool {
	return s.kind == kindItem || s.element != nil && s.element.kind == kindValue
}

func (s *Shape) findMember(name string) *Member {
	for i := range s.members {
		if s.members[i].Name == name {
			return &s.members[i]
		}
	}
	return nil
}

// unsafeString returns b as a string without copying. The string is valid only while b is not modified.
func unsafeString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
