package wire

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
)

func newEmptyValueError() error {
	return apierror.Validation("Supplied AttributeValue is empty, must contain exactly one of the supported datatypes")
}

// recordValueError records err unless an earlier attribute value was invalid. It returns a placeholder value, so that
// parsing can continue.
func (p *Parser) recordValueError(err error) attr.Value {
	if p.valueErr == nil {
		p.valueErr = err
	}
	return attr.Null
}

// getArenaValue returns the value encoded in p.arena[start:], without copying. Values returned earlier stay valid when the
// arena grows.
func (p *Parser) getArenaValue(start int) attr.Value {
	return attr.Value(unsafeString(p.arena[start:]))
}

// readFields consumes a map of attribute values at nesting level depth, and pushes its fields onto p.fields.
func (p *Parser) readFields(depth int) {
	isObject := p.openContainer('{')
	for isObject && !p.acceptToken('}') {
		name, _ := p.readString()
		if err := attr.CheckName(name); err != nil {
			// A transaction checks the names of an item before its values.
			if depth == 1 && p.defersValueErrors {
				p.valueErr = nil
			}
			p.recordValueError(err)
		}
		value := p.readAttributeValue(depth)
		p.fields = append(p.fields, attr.Field{Name: name, Value: value})
	}
}

// readAttributeValue consumes an attribute value, such as {"N": "42"}, at nesting level depth. A top-level attribute
// has depth 1.
func (p *Parser) readAttributeValue(depth int) attr.Value {
	switch tokenKind := p.next; {
	case depth > attr.MaxDepth:
		// Each level of an attribute value is two levels of JSON.
		skippedLevels := p.skipValue() / 2
		// A transaction, whose shape defers value errors, words every such error as the older validator does.
		p.isTooDeep = p.isTooDeep || p.defersValueErrors || depth+skippedLevels > maxNewerValidatorDepth
		return p.recordValueError(attr.NewDepthError())
	case tokenKind == 'n':
		p.advanceToken()
		return p.recordValueError(newEmptyValueError())
	case tokenKind != '{':
		p.rejectValueType("Unexpected value type in payload")
		return attr.Null
	}
	var value attr.Value
	p.advanceToken()
	for !p.acceptToken('}') {
		name, _ := p.readString()
		t := attr.ParseType(name)
		if t == attr.None || p.next == 'n' {
			p.skipValue()
			continue
		}
		if value != "" {
			p.recordValueError(apierror.Validation("Supplied AttributeValue has more than one datatypes set, must contain exactly one of the supported datatypes"))
		}
		value = p.readTypedValue(t, depth)
	}
	if value == "" {
		return p.recordValueError(newEmptyValueError())
	}
	return value
}

// readTypedValue consumes the JSON value that follows the type descriptor t in an attribute value.
func (p *Parser) readTypedValue(t attr.Type, depth int) attr.Value {
	switch t {
	case attr.S, attr.N, attr.B:
		return p.readScalar(t)
	case attr.BOOL:
		return attr.Bool(p.readBoolean())
	case attr.NULL:
		if !p.readBoolean() {
			return p.recordValueError(apierror.InvalidParameter("Null attribute value types must have the value of true"))
		}
		return attr.Null
	case attr.M:
		base := len(p.fields)
		p.readFields(depth + 1)
		start := len(p.arena)
		p.arena = attr.AppendMap(p.arena, p.fields[base:])
		p.fields = p.fields[:base]
		return p.getArenaValue(start)
	case attr.L:
		base := len(p.values)
		isArray := p.openContainer('[')
		for isArray && !p.acceptToken(']') {
			element := p.readAttributeValue(depth + 1)
			p.values = append(p.values, element)
		}
		start := len(p.arena)
		p.arena = attr.AppendList(p.arena, p.values[base:])
		p.values = p.values[:base]
		return p.getArenaValue(start)
	default:
		return p.readSet(t)
	}
}

// readScalar consumes a value of type t, which is S, N or B, and encodes it in the arena.
func (p *Parser) readScalar(t attr.Type) attr.Value {
	if t == attr.B && p.next != '"' {
		p.rejectValueType("only base-64-encoded strings are convertible to bytes")
		return attr.Null
	}
	text, verbatim := p.readString()
	start := len(p.arena)
	var err error
	switch {
	case t == attr.N:
		p.arena, err = number.AppendParsed(append(p.arena, byte(t)), text)
		if err != nil && p.rewriteNumberError != nil {
			err = p.rewriteNumberError(text, err)
		}
		if err != nil {
			return p.recordValueError(err)
		}
	case t == attr.B && len(text)%4 != 0:
		p.recordTypeError("Base64 encoded length is expected a multiple of 4 bytes but found: " + strconv.Itoa(len(text)))
		return attr.Null
	case t == attr.B:
		p.arena, err = base64.StdEncoding.AppendDecode(append(p.arena, byte(t)), []byte(text))
		if err != nil {
			p.recordTypeError("Invalid Base64 character")
		}
	case verbatim:
		p.arena = attr.AppendVerbatimString(p.arena, text)
	default:
		p.arena = attr.AppendString(p.arena, text)
	}
	return p.getArenaValue(start)
}

var emptySetMessages = map[attr.Type]string{
	attr.SS: "An string set  may not be empty",
	attr.NS: "An number set  may not be empty",
	attr.BS: "Binary sets should not be empty",
}

// readSet consumes a set of type t. An empty set or a duplicate member is recorded as a value error.
func (p *Parser) readSet(t attr.Type) attr.Value {
	var members []attr.Value
	isArray := p.openContainer('[')
	for isArray && !p.acceptToken(']') {
		members = append(members, p.readScalar(t.MemberType()))
	}
	if len(members) == 0 {
		return p.recordValueError(apierror.InvalidParameter(emptySetMessages[t]))
	}
	start := len(p.arena)
	p.arena = attr.AppendSet(p.arena, t, slices.Clone(members))
	if set := p.getArenaValue(start); set.Len() == len(members) {
		return set
	}
	return p.recordValueError(newDuplicateMembersError(t, members, p.hasOlderValueErrors))
}

// newDuplicateMembersError returns the error for a set of type t with a repeated member. The older wording lists the
// members as they were sent. The newer one quotes them, and sorts those before the first repeat.
func newDuplicateMembersError(t attr.Type, members []attr.Value, isOlder bool) error {
	switch {
	case t == attr.NS && isOlder:
		return apierror.Validation("Input collection contains duplicates")
	case t == attr.NS:
		return apierror.InvalidParameter("Input collection contains duplicates.")
	}
	quote, separator, suffix := "", ", ", "]"
	if !isOlder {
		quote = `"`
		slices.SortStableFunc(members[:findFirstRepeat(members)], attr.CompareBytes)
	}
	if t == attr.BS {
		suffix = "]of type BS"
	}
	if t == attr.BS && !isOlder {
		separator = ","
	}
	texts := make([]string, len(members))
	for i, member := range members {
		texts[i] = quote + member.Text() + quote
	}
	return apierror.InvalidParameter("Input collection [" + strings.Join(texts, separator) + suffix + " contains duplicates.")
}

// findFirstRepeat returns the index of the first of members that equals an earlier one, or their count.
func findFirstRepeat(members []attr.Value) int {
	seen := map[string]bool{}
	for i, member := range members {
		if seen[string(member)] {
			return i
		}
		seen[string(member)] = true
	}
	return len(members)
}
