package partiql

import "strings"

// AppendOutline appends text to dst without the contents of its string and number literals, much faster than Parse could
// find them. Valid statements with the same outline differ only in their values. It keeps a literal that follows "[", which
// may be part of a path, and all the literals of a text that may have a comment.
func AppendOutline(dst []byte, text string) []byte {
	if strings.Contains(text, "--") || strings.Contains(text, "/*") {
		return append(dst, text...)
	}
	// previous is the last byte of the outline that is not white space.
	var previous byte
	for text != "" {
		first, length := text[0], 1
		isDigit := '0' <= first && first <= '9'
		switch {
		case first == '\'' || first == '"':
			length, _ = measureQuoted(text)
		case isDigit:
			length = countLeadingBytes(text, digits)
		case isWordByte(first):
			for length < len(text) && isWordByte(text[length]) {
				length++
			}
		}
		switch {
		case previous == '[' || !isDigit && first != '\'':
			dst = append(dst, text[:length]...)
		case isDigit:
			dst = append(dst, '0')
		default:
			dst = append(dst, "''"...)
		}
		if first > ' ' {
			previous = first
		}
		text = text[length:]
	}
	return dst
}
