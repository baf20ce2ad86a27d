package attr

import (
	"encoding/base64"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends item to dst as DynamoDB JSON.
func (item Item) AppendJSON(dst []byte) []byte {
	dst = append(dst, '{')
	for name, value := range item.Fields() {
		dst = append(AppendQuoted(dst, name), ':')
		dst = append(value.AppendJSON(dst), ',')
	}
	return appendClosingBracket(dst, '}')
}

// AppendJSON appends v to dst as DynamoDB JSON, such as {"N":"42"}.
func (v Value) AppendJSON(dst []byte) []byte {
	t := v.Type()
	switch t {
	case S:
		dst = v.appendScalar(append(dst, '{', '"', 'S', '"', ':'))
	case N:
		dst = v.appendScalar(append(dst, '{', '"', 'N', '"', ':'))
	case B:
		dst = v.appendScalar(append(dst, '{', '"', 'B', '"', ':'))
	case BOOL:
		if v == True {
			return append(dst, `{"BOOL":true}`...)
		}
		return append(dst, `{"BOOL":false}`...)
	case NULL:
		return append(dst, `{"NULL":true}`...)
	case M:
		dst = Item(v).AppendJSON(append(dst, '{', '"', 'M', '"', ':'))
	default:
		dst = append(append(append(dst, '{', '"'), t.String()...), '"', ':', '[')
		for element := range v.Elements() {
			if t == L {
				dst = append(element.AppendJSON(dst), ',')
			} else {
				dst = append(element.appendScalar(dst), ',')
			}
		}
		dst = appendClosingBracket(dst, ']')
	}
	return append(dst, '}')
}

// appendScalar appends the content of an S, N or B value as a JSON string. A string whose tag has needsEscapesFlag
// takes the default case.
func (v Value) appendScalar(dst []byte) []byte {
	switch v[0] {
	case byte(S):
		dst = append(append(dst, '"'), v.Bytes()...)
	case byte(N):
		dst = v.Number().Append(append(dst, '"'))
	case byte(B):
		dst = base64.StdEncoding.AppendEncode(append(dst, '"'), unsafe.Slice(unsafe.StringData(v.Bytes()), len(v)-1))
	default:
		return AppendQuoted(dst, v.Bytes())
	}
	return append(dst, '"')
}

// appendClosingBracket ends a JSON array or object with bracket, removing the trailing comma if there is one.
func appendClosingBracket(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

// AppendQuoted appends text to dst as a JSON string.
func AppendQuoted(dst []byte, text string) []byte {
	if needsEscapes(text) {
		// The only possible error is invalid UTF-8, which AppendQuote has already replaced with U+FFFD.
		dst, _ = jsontext.AppendQuote(dst, text)
		return dst
	}
	return append(append(append(dst, '"'), text...), '"')
}

// needsEscapes reports whether text contains a character that must be escaped in a JSON string.
func needsEscapes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			return true
		}
	}
	return false
}
