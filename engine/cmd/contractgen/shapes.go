package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// declareShapes returns the run-time table behind CLI options, completion and code generation. A structure or an
// enumeration is a constant, so that it is written once.
func declareShapes(operations []operation) []declaration {
	var declarations []declaration
	var entries strings.Builder
	for _, op := range operations {
		for _, member := range op.input.members {
			walkShapes(member.shape, func(part *shape) {
				if d, ok := declareShapeConstant(part); ok && !slices.Contains(declarations, d) {
					declarations = append(declarations, d)
				}
			})
		}
		fmt.Fprintf(&entries, "defineOperation(%q, %q, %s),\n", op.service, op.input.name, renderShapeMembers(op.input))
	}
	return append(declarations, declaration{
		module: "shapes",
		name:   "operations",
		code: renderComment("The operations by name, the most used first.") +
			"export const operations: Map<string, Operation> = new Map([\n" + entries.String() + "]);",
	})
}

// declareUnsupportedOperations returns the set of the operation names that the engine rejects by name.
func declareUnsupportedOperations(names []string) declaration {
	return declaration{
		module: "shapes",
		name:   "UNSUPPORTED_OPERATIONS",
		code: renderComment("DynamoDB's other operations. They are sent unchecked, so that the engine rejects them by name.") +
			"export const UNSUPPORTED_OPERATIONS: ReadonlySet<string> = /* @__PURE__ */ new Set([" + joinQuoted(names, ", ") + "]);",
	}
}

// declareShapeConstant returns the constant for s, if s is a structure or an enumeration.
func declareShapeConstant(s *shape) (constant declaration, ok bool) {
	var value string
	switch {
	case s.kind == "structure":
		value = fmt.Sprintf("defineStructure(%q, %s)", s.name, renderShapeMembers(s))
	case s.choices != nil:
		value = "defineEnum(" + joinQuoted(s.choices, ", ") + ")"
	default:
		return declaration{}, false
	}
	name := renderShape(s)
	return declaration{module: "shapes", name: name, isPrivate: true, code: "const " + name + " = " + value + ";"}, true
}

// renderShape returns an expression whose value is the Shape for s.
func renderShape(s *shape) string {
	switch {
	case s.kind == "structure":
		return s.name + "Shape"
	case s.choices != nil:
		return s.name + "Enum"
	case s.kind == "list":
		return "defineList(" + renderShape(s.element) + ")"
	case s.kind == "map":
		return "defineMap(" + renderShape(s.element) + ")"
	case s.kind == "any":
		return "anyShape"
	case s.kind == "item" || s.kind == "attributeValue":
		return s.kind
	default:
		return s.kind + "Shape"
	}
}

// renderShapeMembers returns the last arguments of defineStructure: the members, and the names of the required ones.
func renderShapeMembers(structure *shape) string {
	var members, required []string
	for _, member := range structure.members {
		members = append(members, member.name+": "+renderShape(member.shape))
		if member.requiredByClients {
			required = append(required, member.name)
		}
	}
	arguments := "{" + strings.Join(members, ", ") + "}"
	if required != nil {
		arguments += ", [" + joinQuoted(required, ", ") + "]"
	}
	return arguments
}

func joinQuoted(values []string, separator string) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, strconv.Quote(value))
	}
	return strings.Join(quoted, separator)
}
