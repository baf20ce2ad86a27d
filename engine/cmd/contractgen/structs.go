package main

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// objectType is the TypeScript form of a Go struct.
type objectType struct {
	// bases are the types of the embedded structs.
	bases   []string
	members []objectMember
	// memberNames maps the Go name of each field to its name in JSON.
	memberNames map[string]string
}

type objectMember struct {
	name, typeExpression, comment string
	optional, discriminant        bool
	// variants are the variants of a union that have this member. It is empty for a member that all of them have.
	variants []string
}

// readStruct translates the serialized fields of structType.
func (t *translator) readStruct(structType *types.Struct) objectType {
	object := objectType{memberNames: map[string]string{}}
	var fields []*types.Var
	for i := range structType.NumFields() {
		if field := structType.Field(i); field.Embedded() {
			object.bases = append(object.bases, t.translateType(field.Type(), field.Pos()))
		} else if field.Exported() {
			member := t.readField(field, reflect.StructTag(structType.Tag(i)))
			object.members = append(object.members, member)
			object.memberNames[field.Name()] = member.name
			fields = append(fields, field)
		}
	}
	for i, field := range fields {
		object.members[i].comment = t.translateComment(field, object.memberNames)
	}
	return object
}

// readField translates one field, apart from its comment. The package comment describes the tags.
func (t *translator) readField(field *types.Var, tag reflect.StructTag) objectMember {
	name, jsonOption, _ := strings.Cut(cmp.Or(tag.Get("json"), tag.Get("js")), ",")
	if name == "" {
		t.reportError(field.Pos(), "field %s has no name in a json or js tag", field.Name())
	}
	typeExpression, option, _ := strings.Cut(tag.Get("ts"), ",")
	member := objectMember{name: name, typeExpression: typeExpression, variants: strings.Fields(tag.Get("variants"))}
	mayBeAbsent := jsonOption == "omitzero" || isPointer(field.Type()) && tag.Get("json") == ""
	switch option {
	case "":
		member.optional = mayBeAbsent && len(member.variants) == 0
	case "optional":
		member.optional = true
	case "discriminant":
		member.discriminant = true
	case "required":
	default:
		t.reportError(field.Pos(), "field %s has the unknown ts option %q", field.Name(), option)
	}
	if typeExpression == "" {
		member.typeExpression = t.translateType(field.Type(), field.Pos())
		if isPointer(field.Type()) && !mayBeAbsent {
			member.typeExpression += " | null"
		}
	}
	return member
}

func isPointer(goType types.Type) bool {
	_, ok := goType.Underlying().(*types.Pointer)
	return ok
}

// renderDeclaration returns an interface, or a type alias if the object is a union.
func (o objectType) renderDeclaration(name string) string {
	if o.listVariants() != nil {
		return "export type " + name + " = " + o.renderExpression() + ";"
	}
	if o.bases != nil {
		name += " extends " + strings.Join(o.bases, ", ")
	}
	return "export interface " + name + " " + renderMembers(o.members)
}

// renderExpression returns the intersection of the bases, the members that every variant has, and the variants' union.
func (o objectType) renderExpression() string {
	variants := o.listVariants()
	parts := slices.Clone(o.bases)
	common := slices.DeleteFunc(slices.Clone(o.members), func(member objectMember) bool {
		return member.discriminant || len(member.variants) > 0
	})
	if len(common) > 0 || variants == nil {
		parts = append(parts, renderMembers(common))
	}
	if variants != nil {
		var alternatives []string
		for _, variant := range variants {
			alternatives = append(alternatives, renderMembers(o.listVariantMembers(variant)))
		}
		parts = append(parts, "("+strings.Join(alternatives, " | ")+")")
	}
	return strings.Join(parts, " & ")
}

// listVariants returns the names of the union's variants in order of first mention, or nil if the object is no union.
func (o objectType) listVariants() []string {
	var variants []string
	for _, member := range o.members {
		for _, variant := range member.variants {
			if !slices.Contains(variants, variant) {
				variants = append(variants, variant)
			}
		}
	}
	return variants
}

// listVariantMembers returns the discriminant and the members that are specific to variant.
func (o objectType) listVariantMembers(variant string) []objectMember {
	var members []objectMember
	for _, member := range o.members {
		if member.discriminant {
			member.typeExpression = strconv.Quote(variant)
		}
		if member.discriminant || slices.Contains(member.variants, variant) {
			members = append(members, member)
		}
	}
	return members
}

// renderMembers returns an object type literal. Biome breaks it into lines if it is long or has comments.
func renderMembers(members []objectMember) string {
	var body strings.Builder
	for _, member := range members {
		if member.comment != "" {
			body.WriteString("\n" + renderComment(member.comment))
		}
		body.WriteString(member.name)
		if member.optional {
			body.WriteString("?")
		}
		body.WriteString(": " + member.typeExpression + ";")
	}
	return "{" + body.String() + "}"
}
