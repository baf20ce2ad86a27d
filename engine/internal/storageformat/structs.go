package storageformat

import (
	"reflect"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
)

// Pack encodes plain data as an attribute value: a struct as a map keyed by its fields' `store` tags, a slice as a
// list. Zero fields are omitted, so data written before a field was added reads as its zero value.
// It panics if a field has no `store` tag.
func Pack(data any) attr.Value { return packValue(reflect.ValueOf(data)) }

func packValue(v reflect.Value) attr.Value {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return attr.Binary(v.String())
	case kind == reflect.Bool:
		return attr.Bool(v.Bool())
	case v.CanInt():
		return attr.Number(number.FromInt(v.Int()))
	case v.CanUint():
		return attr.Number(number.FromInt(int64(v.Uint())))
	case kind == reflect.Struct:
		var fields []attr.Field
		for i := range v.NumField() {
			name := getStoredFieldName(v.Type(), i)
			if !v.Field(i).IsZero() {
				fields = append(fields, attr.Field{Name: name, Value: packValue(v.Field(i))})
			}
		}
		return attr.Value(attr.NewItem(fields...))
	}
	elements := make([]attr.Value, v.Len())
	for i := range elements {
		elements[i] = packValue(v.Index(i))
	}
	return attr.List(elements...)
}

// Unpack decodes a value that Pack produced into the variable that target points to. It reports whether packed is well
// formed and matches target's type. If not, target may be partly overwritten.
func Unpack(packed attr.Value, target any) bool {
	return packed.IsWellFormed() && unpackValue(packed, reflect.ValueOf(target).Elem())
}

func unpackValue(packed attr.Value, v reflect.Value) bool {
	switch kind, t := v.Kind(), packed.Type(); {
	case t == attr.None:
		// Pack omitted a zero field.
	case t == attr.B && kind == reflect.String:
		v.SetString(packed.Bytes())
	case t == attr.BOOL && kind == reflect.Bool:
		v.SetBool(packed == attr.True)
	case t == attr.N && (v.CanInt() || v.CanUint()):
		integer, _ := packed.Number().Int()
		v.Set(reflect.ValueOf(integer).Convert(v.Type()))
	case t == attr.M && kind == reflect.Struct:
		for i := range v.NumField() {
			if !unpackValue(packed.Field(getStoredFieldName(v.Type(), i)), v.Field(i)) {
				return false
			}
		}
	case t == attr.L && (kind == reflect.Slice || kind == reflect.Array && v.Len() == packed.Len()):
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), packed.Len(), packed.Len()))
		}
		i := 0
		for element := range packed.Elements() {
			if !unpackValue(element, v.Index(i)) {
				return false
			}
			i++
		}
	default:
		return false
	}
	return true
}

// getStoredFieldName returns the `store` tag of the field at fieldIndex. The tag is part of the storage format.
func getStoredFieldName(structType reflect.Type, fieldIndex int) string {
	field := structType.Field(fieldIndex)
	name := field.Tag.Get("store")
	if name == "" {
		panic("storageformat: field " + field.Name + " of " + structType.String() + " has no store tag")
	}
	return name
}
