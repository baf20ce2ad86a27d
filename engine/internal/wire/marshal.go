package wire

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
)

// Appender is implemented by values that serialize themselves as JSON, such as items and attribute values.
type Appender interface{ AppendJSON(dst []byte) []byte }

// Object is a JSON object. Marshal omits its nil members and writes the others sorted by name.
type Object = map[string]any

// Raw is serialized JSON, which Marshal copies unchanged.
type Raw []byte

// AppendJSON implements Appender.
func (r Raw) AppendJSON(dst []byte) []byte { return append(dst, r...) }

// Marshal appends the JSON encoding of value to dst. It uses reflection, so it is meant for values other than
// items, such as table descriptions, traces and partition layouts. It replaces encoding/json, which would add a tenth to
// the download size.
//
// Each exported struct field is named by its `json` tag, and Marshal panics if the tag has no name. The fields of an
// embedded struct are inlined. A field with the option omitzero is omitted when zero. A nil slice or map is encoded as
// an empty one. A float is formatted as DynamoDB formats capacity units: 1.0 rather than 1.
func Marshal(dst []byte, value any) []byte { return new(Marshaler).Marshal(dst, value) }

// Marshaler caches what it has read from struct tags, which takes longer than encoding a field. The zero Marshaler is
// ready to use. It is not safe for concurrent use.
type Marshaler struct {
	fieldsByType map[reflect.Type][]encodedField
}

// encodedField is a field of a struct that Marshal encodes.
type encodedField struct {
	index int
	// key is the quoted name and a colon, or "" for an embedded struct.
	key        string
	isOmitZero bool
}

// Marshal is like the function Marshal.
func (m *Marshaler) Marshal(dst []byte, value any) []byte {
	return m.marshalValue(dst, reflect.ValueOf(value))
}

func (m *Marshaler) marshalValue(dst []byte, v reflect.Value) []byte {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return append(dst, "null"...)
	}
	if appender, ok := reflect.TypeAssert[Appender](v); ok {
		return appender.AppendJSON(dst)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		return m.marshalValue(dst, v.Elem())
	case kind == reflect.String:
		return attr.AppendQuoted(dst, v.String())
	case kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10)
	case v.CanFloat():
		return appendFloat(dst, v.Float())
	case kind == reflect.Map:
		return append(m.marshalEntries(append(dst, '{'), v), '}')
	case kind == reflect.Struct:
		return append(m.marshalFields(append(dst, '{'), v), '}')
	}
	dst = append(dst, '[')
	for i := range v.Len() {
		dst = m.marshalValue(appendSeparator(dst), v.Index(i))
	}
	return append(dst, ']')
}

// marshalEntries appends the entries of the map v, sorted by key and without braces. It omits nil interface values.
func (m *Marshaler) marshalEntries(dst []byte, v reflect.Value) []byte {
	var keys []string
	for entry := v.MapRange(); entry.Next(); {
		if value := entry.Value(); value.Kind() != reflect.Interface || !value.IsNil() {
			keys = append(keys, entry.Key().String())
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		dst = m.marshalValue(appendKey(dst, key), v.MapIndex(reflect.ValueOf(key)))
	}
	return dst
}

// marshalFields appends the exported fields of the struct v, without braces.
func (m *Marshaler) marshalFields(dst []byte, v reflect.Value) []byte {
	for _, field := range m.listFields(v.Type()) {
		switch value := v.Field(field.index); {
		case field.key == "":
			dst = m.marshalFields(dst, value)
		case !field.isOmitZero || !value.IsZero():
			dst = m.marshalValue(append(appendSeparator(dst), field.key...), value)
		}
	}
	return dst
}

// listFields returns the exported and the embedded fields of structType.
func (m *Marshaler) listFields(structType reflect.Type) []encodedField {
	fields, isCached := m.fieldsByType[structType]
	if isCached {
		return fields
	}
	for i := range structType.NumField() {
		field := structType.Field(i)
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			fields = append(fields, encodedField{index: i})
		case !field.IsExported():
		case name == "":
			panic("wire: field " + field.Name + " of " + structType.String() + " has no name in a json tag")
		default:
			fields = append(fields, encodedField{i, string(attr.AppendQuoted(nil, name)) + ":", option == "omitzero"})
		}
	}
	if m.fieldsByType == nil {
		m.fieldsByType = map[reflect.Type][]encodedField{}
	}
	m.fieldsByType[structType] = fields
	return fields
}

// appendFloat appends value with at least one decimal digit, or null if value is NaN or infinite.
func appendFloat(dst []byte, value float64) []byte {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return append(dst, "null"...)
	case value == math.Trunc(value):
		return strconv.AppendFloat(dst, value, 'f', 1, 64)
	}
	return strconv.AppendFloat(dst, value, 'f', -1, 64)
}

// appendKey appends a comma if one is needed, the quoted key and a colon.
func appendKey(dst []byte, key string) []byte {
	return append(attr.AppendQuoted(appendSeparator(dst), key), ':')
}

// appendSeparator appends a comma, unless dst ends with the opening bracket of an object or an array.
func appendSeparator(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}
