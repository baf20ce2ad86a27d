package wire

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

// maxReportedViolations limits the number of violations in one error message, so that a large request cannot produce a
// large message.
const maxReportedViolations = 10

// maxNewerValidatorDepth is the deepest attribute value that DynamoDB's newer validator can deserialize.
const maxNewerValidatorDepth = 62

// validator traverses a request and collects a message for each constraint violation.
type validator struct {
	// path is the path from the root to the node being validated.
	path       []pathStep
	violations []string
	// stopped is set once a member declared with ReportExclusively has a violation. No further members are validated.
	stopped bool
	// isNewer selects the newer of the validators that Shape.WithNewerValidator describes.
	isNewer          bool
	skipsSecondStage bool
}

// pathStep identifies a child of parent: by index in a list, and by name in a map or a structure. A named member may be
// absent.
type pathStep struct {
	parent *Node
	name   string
	index  int
}

// checkConstraints returns the ValidationException that lists the constraint violations in the request root, or nil if
// there are none. isTooDeep reports that the request has a value deeper than maxNewerValidatorDepth.
func checkConstraints(root *Node, isTooDeep bool) error {
	if root.satisfiesConstraints() {
		return nil
	}
	hasNewerValidator := false
	needsOlderValidator := isTooDeep
	for i := range root.shape.members {
		member := &root.shape.members[i]
		child := root.Get(member.Name)
		if child != nil && member.Shape.invalidMessage != "" && !child.satisfiesConstraints() {
			return apierror.Validation(member.Shape.invalidMessage)
		}
		isMissing := member.Shape.required && child == nil
		if isMissing && member.Shape.missingMessage != "" {
			return apierror.Validation(member.Shape.missingMessage)
		}
		hasNewerValidator = hasNewerValidator || member.Shape.hasNewerValidator
		needsOlderValidator = needsOlderValidator || isMissing
	}
	c := validator{isNewer: hasNewerValidator && !needsOlderValidator, skipsSecondStage: hasNewerValidator && needsOlderValidator}
	c.validateNode(root)
	if c.violations == nil {
		c.skipsSecondStage = false
		c.validateNode(root)
	}
	if len(c.violations) == 1 {
		return apierror.Validation("1 validation error detected: " + c.violations[0])
	}
	return apierror.Validation(strconv.Itoa(len(c.violations)) + " validation errors detected: " + strings.Join(c.violations, "; "))
}

// satisfiesConstraints reports whether n and its descendants are valid. It is the fast path: only an invalid request
// needs a validator, which formats the violations in DynamoDB's order.
func (n *Node) satisfiesConstraints() bool {
	shape, requiredCount := n.shape, 0
	for i := range n.children {
		child := &n.children[i]
		if !child.satisfiesConstraints() {
			return false
		}
		if shape.key != nil && !shape.key.accepts(&Node{text: child.Key}) {
			return false
		}
		if shape.kind == kindStruct && child.shape.required {
			requiredCount++
		}
	}
	return requiredCount == shape.requiredMemberCount && shape.accepts(n)
}

// accepts reports whether n satisfies the constraints of s, in both stages. It does not examine n's descendants.
func (s *Shape) accepts(n *Node) bool {
	if !s.constrained {
		return true
	}
	return s.findViolations(n, utf8.RuneCountInString) == nil && (!s.needsSecondStage(n) || s.secondStage.accepts(n))
}

func (s *Shape) needsSecondStage(n *Node) bool { return s.secondStage != nil && s.predicate(n.text) }

// findViolations returns the constraints of n's shape that n violates, as this validator reports them.
func (c *validator) findViolations(n *Node) []string {
	constraints := n.shape.findViolations(n, utf8.RuneCountInString)
	switch {
	case constraints != nil || c.skipsSecondStage || !n.shape.needsSecondStage(n):
		return constraints
	case c.isNewer:
		constraints = n.shape.secondStage.findViolations(n, utf8.RuneCountInString)
		if n.shape.listsAllViolations {
			slices.Reverse(constraints)
			return constraints
		}
		return constraints[:min(len(constraints), 1)]
	}
	return n.shape.secondStage.findViolations(n, apierror.UTF16Len)
}

// validateNode records the violations of n, and then those of its members, elements or entries.
func (c *validator) validateNode(n *Node) {
	shape := n.shape
	constraints := c.findViolations(n)
	if constraints != nil && shape.violationFormat == FormatMapValue {
		c.reportViolation(FormatWithValue, c.path[len(c.path)-1].parent, c.path[:len(c.path)-1], "Map value must satisfy constraint: "+shape.formatConstraints())
	} else {
		for _, constraint := range constraints {
			c.reportViolation(shape.violationFormat, n, c.path, constraint)
		}
	}
	for i := range shape.members {
		if !c.stopped {
			c.validateMember(n, &shape.members[i])
		}
	}
	if shape.key != nil && slices.ContainsFunc(n.children, func(child Node) bool { return !shape.key.accepts(&Node{text: child.Key}) }) {
		c.reportViolation(formatJSON, n, c.path, "Map keys must satisfy constraint: "+cmp.Or(shape.key.secondStage, shape.key).formatConstraints())
	}
	for i := 0; shape.element != nil && i < len(n.children); i++ {
		c.validateChild(pathStep{n, n.children[i].Key, i}, &n.children[i])
	}
}

// validateMember records the violations of one member of the structure parent, including the absence of a required
// member.
func (c *validator) validateMember(parent *Node, member *Member) {
	previousCount := len(c.violations)
	if child := parent.Get(member.Name); child != nil {
		c.validateChild(pathStep{parent: parent, name: member.Name}, child)
	} else if member.Shape.required {
		c.reportViolation(member.Shape.violationFormat, nil, append(c.path, pathStep{parent: parent, name: member.Name}), "Member must not be null")
	}
	isExclusive := member.Shape.exclusive || member.Shape.hasNewerValidator && c.isNewer
	if isExclusive && len(c.path) == 0 && len(c.violations) > previousCount {
		c.violations = c.violations[previousCount:]
		c.stopped = true
	}
}

// validateChild validates child with step appended to the current path.
func (c *validator) validateChild(step pathStep, child *Node) {
	c.path = append(c.path, step)
	c.validateNode(child)
	c.path = c.path[:len(c.path)-1]
}

// findViolations returns DynamoDB's description of each constraint of s that n violates, without its second stage.
// measureText returns the length of a string.
func (s *Shape) findViolations(n *Node, measureText func(string) int) (constraints []string) {
	if s.enum != nil && !slices.Contains(s.enum, n.text) {
		constraints = append(constraints, "Member must satisfy enum value set: ["+strings.Join(s.enum, ", ")+"]")
	}
	measure := int64(len(n.children))
	if s.kind == kindString {
		measure = int64(measureText(n.text))
	} else if s.isNumeric() {
		measure = n.number
	}
	if s.min != nil && measure < *s.min {
		constraints = append(constraints, s.formatBoundConstraint("greater", *s.min))
	}
	if s.max != nil && measure > *s.max {
		constraints = append(constraints, s.formatBoundConstraint("less", *s.max))
	}
	if s.pattern != nil && !s.pattern.Matches(n.text) {
		constraints = append(constraints, s.formatPatternConstraint())
	}
	return constraints
}

func (s *Shape) isNumeric() bool { return s.kind == kindInteger || s.kind == kindLong }

func (s *Shape) formatPatternConstraint() string {
	return "Member must satisfy regular expression pattern: " + s.pattern.Source
}

// formatBoundConstraint describes a minimum (direction "greater") or a maximum (direction "less") of a value or a
// length.
func (s *Shape) formatBoundConstraint(direction string, bound int64) string {
	measure := "length "
	if s.isNumeric() {
		measure = "value "
	}
	return "Member must have " + measure + direction + " than or equal to " + strconv.FormatInt(bound, 10)
}

// formatConstraints lists every constraint of s. DynamoDB does so, and does not say which is violated, for a map's keys
// and values.
func (s *Shape) formatConstraints() string {
	var constraints []string
	if s.max != nil {
		constraints = append(constraints, s.formatBoundConstraint("less", *s.max))
	}
	if s.min != nil {
		constraints = append(constraints, s.formatBoundConstraint("greater", *s.min))
	}
	if s.pattern != nil {
		constraints = append(constraints, s.formatPatternConstraint())
	}
	return "[" + strings.Join(constraints, ", ") + "]"
}

// reportViolation records that the node n at path violates constraint. n is nil for an absent member.
func (c *validator) reportViolation(format ViolationFormat, n *Node, path []pathStep, constraint string) {
	if len(c.violations) == maxReportedViolations {
		return
	}
	var out strings.Builder
	out.WriteString("Value ")
	switch {
	case format == FormatWithoutValue:
	case n == nil:
		out.WriteString("null ")
	case format == formatJSON:
		out.WriteString("'" + string(n.AppendJSON(nil)) + "' ")
	default:
		out.WriteString("'")
		n.writeDescription(&out)
		out.WriteString("' ")
	}
	names := make([]string, len(path))
	for i, step := range path {
		names[i] = step.formatSegment(format)
	}
	c.violations = append(c.violations, out.String()+"at '"+strings.Join(names, ".")+"' failed to satisfy constraint: "+constraint)
}

// formatSegment returns the step as it appears in the path of a violation message. List indexes are 1-based there.
func (s pathStep) formatSegment(format ViolationFormat) string {
	switch {
	case s.parent.shape.kind == kindList:
		return strconv.Itoa(s.index+1) + ".member"
	case s.parent.shape.kind == kindMap:
		return s.name + ".member"
	case format == FormatWithoutValue:
		return s.name
	}
	return lowercaseFirstLetter(s.name)
}
