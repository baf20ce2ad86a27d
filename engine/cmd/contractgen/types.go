package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// translator converts Go types to TypeScript, and collects a declaration for each named type that it meets.
type translator struct {
	*goSource
	mappings map[types.Object]typeMapping
	declared map[types.Object]declaration
	errors   []error
}

// translateSource returns the declarations of the bridge's methods, of the types they use, and of the named mappings.
func translateSource(source *goSource, mappings []typeMapping) ([]declaration, error) {
	t := &translator{goSource: source, mappings: map[types.Object]typeMapping{}, declared: map[types.Object]declaration{}}
	for _, mapping := range mappings {
		t.mappings[source.packages[mapping.goType.PkgPath()].Types.Scope().Lookup(mapping.goType.Name())] = mapping
	}
	for typeName := range t.mappings {
		t.translateType(typeName.Type(), typeName.Pos())
	}
	declarations := t.declareMethods()
	for _, typeName := range slices.SortedFunc(maps.Keys(t.declared), t.compareSourceOrder) {
		declarations = append(declarations, t.declared[typeName])
	}
	return declarations, errors.Join(t.errors...)
}

func (t *translator) reportError(pos token.Pos, format string, arguments ...any) {
	t.errors = append(t.errors, fmt.Errorf("%s: %s", t.position(pos), fmt.Sprintf(format, arguments...)))
}

// translateType returns the TypeScript type of goType's JSON, and reports errors at pos. It ignores that a pointer can
// be nil, since that means null for a result, absence for an omitzero field, and does not occur in a list.
func (t *translator) translateType(goType types.Type, pos token.Pos) string {
	switch goType := types.Unalias(goType).(type) {
	case *types.Named:
		return t.translateNamedType(goType.Obj())
	case *types.Pointer:
		return t.translateType(goType.Elem(), pos)
	case *types.Slice:
		element := t.translateType(goType.Elem(), pos)
		if strings.Contains(element, "|") {
			return "(" + element + ")[]"
		}
		return element + "[]"
	case *types.Array:
		return "[" + strings.Join(slices.Repeat([]string{t.translateType(goType.Elem(), pos)}, int(goType.Len())), ", ") + "]"
	case *types.Map:
		if types.IsInterface(goType.Elem()) {
			return "Body"
		}
		return "Record<string, " + t.translateType(goType.Elem(), pos) + ">"
	case *types.Struct:
		return t.readStruct(goType).renderExpression()
	case *types.Basic:
		switch info := goType.Info(); {
		case info&types.IsBoolean != 0:
			return "boolean"
		case info&types.IsNumeric != 0:
			return "number"
		case info&types.IsString != 0:
			return "string"
		}
	}
	t.reportError(pos, "type %s has no TypeScript equivalent", goType)
	return "unknown"
}

// translateNamedType returns the TypeScript name of typeName, and declares the type on its first use.
func (t *translator) translateNamedType(typeName *types.TypeName) string {
	mapping := t.mappings[typeName]
	if mapping.name == "" && mapping.definition != "" {
		return mapping.definition
	}
	name := cmp.Or(mapping.name, typeName.Name())
	if _, found := t.declared[typeName]; !found {
		// The placeholder ends the recursion of a type that refers to itself.
		t.declared[typeName] = declaration{}
		t.declared[typeName] = declaration{module: typeName.Pkg().Name(), name: name, isType: true, code: t.renderNamedType(typeName, name)}
	}
	return name
}

// renderNamedType returns the declaration of typeName under the given name.
func (t *translator) renderNamedType(typeName *types.TypeName, name string) string {
	if mapping := t.mappings[typeName]; mapping.definition != "" {
		return renderComment(mapping.comment) + "export type " + name + " = " + mapping.definition + ";"
	}
	if structType, ok := typeName.Type().Underlying().(*types.Struct); ok {
		object := t.readStruct(structType)
		return renderComment(t.translateComment(typeName, object.memberNames)) + object.renderDeclaration(name)
	}
	if types.NewMethodSet(typeName.Type()).Lookup(nil, "AppendJSON") != nil {
		t.reportError(typeName.Pos(), "type %s writes its own JSON, so it needs an entry in typeMappings", typeName.Name())
	}
	commentLines := []string{t.translateComment(typeName, nil)}
	definition := t.translateType(typeName.Type().Underlying(), typeName.Pos())
	var literals []string
	for _, constant := range t.findConstants(typeName) {
		literal := constant.(*types.Const).Val().ExactString()
		literals = append(literals, literal)
		if meaning := t.translateComment(constant, nil); meaning != "" {
			commentLines = append(commentLines, "- "+literal+": "+meaning)
		}
	}
	if literals != nil {
		definition = strings.Join(literals, " | ")
	}
	return renderComment(strings.Join(commentLines, "\n")) + "export type " + name + " = " + definition + ";"
}
