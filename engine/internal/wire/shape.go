// Package wire implements DynamoDB's JSON protocol.
//
// A Shape declares the members of a request and their constraints. A Parser turns a request body into a tree of Nodes,
// and reports errors in DynamoDB's order: JSON syntax, member types, member constraints, then attribute values. A
// ResponseWriter serializes a response body, and Marshal serializes any tagged Go value.
package wire

import "slices"

type kind uint8

const (
	kindString kind = iota
	kindInteger
	kindLong
	kindTimestamp
	kindBoolean
	kindStruct
	kindList
	kindMap
	kindValue
	kindItem
)

// Shape declares the type and the constraints of a request or of a value in it. Its builder methods return modified
// copies.
type Shape struct {
	kind           kind
	typeName       string
	members        []Member
	element        *Shape
	key            *Shape
	min, max       *int64
	enum           []string
	pattern        *Pattern
	required       bool
	exclusive      bool
	missingMessage string
	invalidMessage string
	// secondStage has further constraints for a string that satisfies predicate.
	secondStage           *Shape
	predicate             func(text string) bool
	hasNewerValidator     bool
	listsAllViolations    bool
	defersValueErrors     bool
	defersFirstValueError bool
	hasOlderValueErrors   bool
	// extraDepth is the number of levels by which an attribute value may exceed attr.MaxDepth.
	extraDepth         int
	rewriteNumberError func(text string, err error) error
	violationFormat    ViolationFormat
	wrapError          func(key string, err error) error
	// constrained and requiredMemberCount are derived from the other fields, for the fast path of validation.
	constrained         bool
	requiredMemberCount int
}

// Member is a named member of a structure.
type Member struct {
	Name  string
	Shape *Shape
}

// Pattern is a regular expression constraint. Source is the expression that error messages quote, and Matches
// implements it.
type Pattern struct {
	Source  string
	Matches func(text string) bool
}

// ViolationFormat selects the message format of a constraint violation. DynamoDB uses different formats for different
// members.
type ViolationFormat uint8

const (
	// FormatWithValue is the default: Value '0' at 'limit' failed to satisfy constraint.
	FormatWithValue ViolationFormat = iota
	// FormatWithoutValue omits the value and keeps the case of member names: Value at 'Limit' failed to satisfy
	// constraint.
	FormatWithoutValue
	// FormatMapValue reports the map that contains the value: Map value must satisfy constraint: […].
	FormatMapValue
	// formatJSON is like FormatWithValue, with the value as JSON.
	formatJSON
)

// The primitive shapes.
var (
	String  = &Shape{kind: kindString}
	Integer = &Shape{kind: kindInteger}
	Long    = &Shape{kind: kindLong}
	Boolean = &Shape{kind: kindBoolean}
	// Timestamp is a time, which JSON holds as epoch seconds and a Node as epoch milliseconds.
	Timestamp = &Shape{kind: kindTimestamp}
	// Value is an attribute value, and Item a map of them.
	Value = &Shape{kind: kindValue}
	Item  = &Shape{kind: kindItem}
)

// Struct returns the shape of a JSON object with the given members. The parser ignores other members.
func Struct(members ...Member) *Shape { return (&Shape{kind: kindStruct}).With(members...) }

// List returns the shape of a JSON array whose elements have the shape element.
func List(element *Shape) *Shape { return &Shape{kind: kindList, element: element} }

// Map returns the shape of a JSON object whose keys have the shape key and whose values have the shape element.
func Map(key, element *Shape) *Shape { return &Shape{kind: kindMap, key: key, element: element} }

// Enum returns the shape of a string that must be one of values. Pass values in the order of DynamoDB's error message.
func Enum(values ...string) *Shape { return &Shape{kind: kindString, enum: values, constrained: true} }

// clone returns a shallow copy of s. Shapes are passed by pointer, because copying one at every call of a builder method
// would add 4 KB to the download.
//
//go:noinline
func (s *Shape) clone() *Shape { return new(*s) }

// As returns a structure member with the given name and the shape s.
func (s *Shape) As(name string) Member { return Member{name, s} }

// With adds members to a structure. Their names must differ from those of the existing members.
func (s *Shape) With(members ...Member) *Shape {
	s = s.clone()
	s.members = append(slices.Clip(s.members), members...)
	for _, member := range members {
		if member.Shape.required {
			s.requiredMemberCount++
		}
	}
	return s
}

// Required makes an absent or null member a constraint violation.
func (s *Shape) Required() *Shape {
	s = s.clone()
	s.required = true
	return s
}

// RequiredWithMessage is like Required, for a top-level member whose absence is reported with message and no other
// violation.
func (s *Shape) RequiredWithMessage(message string) *Shape {
	s = s.clone()
	s.missingMessage = message
	s.required = true
	return s
}

// WithInvalidMessage marks a top-level member whose invalid value is reported with message and no other violation.
func (s *Shape) WithInvalidMessage(message string) *Shape {
	s = s.clone()
	s.invalidMessage = message
	return s
}

// WithSecondStage adds the constraints of secondStage for strings that satisfy predicate and the constraints of s.
func (s *Shape) WithSecondStage(predicate func(text string) bool, secondStage *Shape) *Shape {
	s = s.clone()
	s.predicate = predicate
	s.secondStage = secondStage
	s.constrained = true
	return s
}

// WithNewerValidator marks a top-level member of an operation that has two validators in DynamoDB. The newer one reports
// the member's first violation and nothing else. A request that it cannot deserialize goes to the older one, which lists
// all violations in member order, and checks second stages only if there are none.
func (s *Shape) WithNewerValidator() *Shape {
	s = s.clone()
	s.hasNewerValidator = true
	return s
}

// ListAllViolations makes the newer validator report every violation of the second stage, the last one first.
func (s *Shape) ListAllViolations() *Shape {
	s = s.clone()
	s.listsAllViolations = true
	return s
}

// DeferValueErrors makes Parse accept a request with invalid attribute values. The handler must check Node.ValueError of
// every item, and of every list or map of values, which lets it report errors in its own order.
func (s *Shape) DeferValueErrors() *Shape {
	s = s.clone()
	s.defersValueErrors = true
	return s
}

// DeferFirstValueError is like DeferValueErrors, but the handler checks only Node.ValueError of the request.
func (s *Shape) DeferFirstValueError() *Shape {
	s = s.clone()
	s.defersFirstValueError = true
	return s
}

// WithOlderValueErrors selects the older validator's wording for the invalid attribute values anywhere in s. Otherwise
// only a value that is too deep for the newer validator gets it.
func (s *Shape) WithOlderValueErrors() *Shape {
	s = s.clone()
	s.hasOlderValueErrors = true
	return s
}

// AllowExtraLevel lets a Value be nested one level deeper than an item's attribute.
func (s *Shape) AllowExtraLevel() *Shape {
	s = s.clone()
	s.extraDepth = 1
	return s
}

// WithNumberErrors makes Parse report the result of rewrite for an invalid number in a Value, given its text and error.
func (s *Shape) WithNumberErrors(rewrite func(text string, err error) error) *Shape {
	s = s.clone()
	s.rewriteNumberError = rewrite
	return s
}

// Min sets the inclusive minimum of a number's value, or of the length of a string, a list or a map.
func (s *Shape) Min(minimum int64) *Shape {
	s = s.clone()
	s.min = &minimum
	s.constrained = true
	return s
}

// Max sets the inclusive maximum of a number's value, or of the length of a string, a list or a map.
func (s *Shape) Max(maximum int64) *Shape {
	s = s.clone()
	s.max = &maximum
	s.constrained = true
	return s
}

// WithPattern requires a string to match pattern.
func (s *Shape) WithPattern(pattern Pattern) *Shape {
	s = s.clone()
	s.pattern = &pattern
	s.constrained = true
	return s
}

// ReportExclusively makes the violations of a top-level member suppress all others, as DynamoDB does for TableName.
func (s *Shape) ReportExclusively() *Shape {
	s = s.clone()
	s.exclusive = true
	return s
}

// WithViolationFormat sets the message format of the shape's constraint violations.
func (s *Shape) WithViolationFormat(format ViolationFormat) *Shape {
	s = s.clone()
	s.violationFormat = format
	return s
}

// WithErrorWrapper sets the function that rewrites the error for an invalid attribute value in a map or a list, in the
// older wording. wrapError receives the map key, or the 1-based list index.
func (s *Shape) WithErrorWrapper(wrapError func(key string, err error) error) *Shape {
	s = s.clone()
	s.wrapError = wrapError
	return s
}

// WithTypeName sets the type name that DynamoDB prints when an error message quotes the structure.
func (s *Shape) WithTypeName(name string) *Shape {
	s = s.clone()
	s.typeName = name
	return s
}
