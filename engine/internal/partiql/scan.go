package partiql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenKeyword
	// tokenWord is an unquoted name.
	tokenWord
	tokenQuotedName
	tokenString
	tokenNumber
	tokenPunctuation
)

type token struct {
	kind tokenKind
	// text is the token's source text, with quotes removed and unescaped.
	text string
	apierror.Span
}

const (
	digits      = "0123456789"
	punctuation = "()[]{},.:;*?=<>+-/%"
)

var twoCharacterPunctuation = []string{"<>", "!=", "<=", ">=", "<<", ">>", "||"}

// consumeToken returns the lookahead token p.next, and scans the token that follows it. DynamoDB's error for text that
// is not a token has no detail, so only its span and hint identify the cause.
func (p *parser) consumeToken() token {
	p.last = p.next
	start := p.skipWhitespace(p.last.End)
	rest := p.text[start:]
	kind := tokenPunctuation
	length := 1
	switch {
	case rest == "":
		kind = tokenEnd
		length = 0
	case rest[0] == '\'' || rest[0] == '"':
		p.next = p.scanQuoted(start)
		return p.last
	case countLeadingBytes(strings.TrimPrefix(rest, "."), digits) > 0:
		kind = tokenNumber
		length = measureNumber(rest)
		if _, isValid := parseDecimalScale(rest[:length]); !isValid {
			p.rejectSyntax("", apierror.Span{Start: start, End: start + length})
		}
	case isWordByte(rest[0]):
		kind = tokenWord
		for length < len(rest) && isWordByte(rest[length]) {
			length++
		}
		if isKeyword(rest[:length]) {
			kind = tokenKeyword
		}
	case len(rest) > 1 && slices.Contains(twoCharacterPunctuation, rest[:2]):
		length = 2
	case strings.IndexByte(punctuation, rest[0]) < 0:
		character := string([]rune(rest)[0])
		span := apierror.Span{Start: start, End: start + min(len(character), len(rest))}
		panic(p.source.NewError(malformedPrefix, span, apierror.HintCharacter))
	}
	p.next = token{kind, rest[:length], apierror.Span{Start: start, End: start + length}}
	return p.last
}

// skipWhitespace returns the first byte offset at or after offset that is not in white space or a comment.
func (p *parser) skipWhitespace(offset int) int {
	for {
		offset += countLeadingBytes(p.text[offset:], " \t\r\n")
		switch rest := p.text[offset:]; {
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			offset += len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				p.rejectSyntax("", apierror.Span{Start: offset, End: len(p.text)})
			}
			offset += len(comment) + len("/**/")
		default:
			return offset
		}
	}
}

// scanQuoted scans the string or quoted name at the byte offset start. A doubled quote inside it is an escaped quote.
func (p *parser) scanQuoted(start int) token {
	quote := p.text[start : start+1]
	kind := tokenQuotedName
	if quote == "'" {
		kind = tokenString
	}
	length, isClosed := measureQuoted(p.text[start:])
	span := apierror.Span{Start: start, End: start + length}
	if !isClosed {
		p.rejectSyntax("", span)
	}
	return token{kind, strings.ReplaceAll(p.text[start+1:span.End-1], quote+quote, quote), span}
}

// measureQuoted returns the length in bytes of the string or quoted name at the start of text, with its quotes. One that is
// not closed extends to the end of text.
func measureQuoted(text string) (length int, isClosed bool) {
	for {
		offset := strings.IndexByte(text[length+1:], text[0])
		if offset < 0 {
			return len(text), false
		}
		length += offset + 2
		if length == len(text) || text[length] != text[0] {
			return length, true
		}
	}
}

// measureNumber returns the length in bytes of the number literal at the start of text.
func measureNumber(text string) int {
	length := countLeadingBytes(text, digits)
	if strings.HasPrefix(text[length:], ".") {
		length += 1 + countLeadingBytes(text[length+1:], digits)
	}
	if countLeadingBytes(text[length:], "eE") == 1 {
		length += 1 + countLeadingBytes(text[length+1:], "+-")
		length += countLeadingBytes(text[length:], digits)
	}
	return length
}

// countLeadingBytes returns the number of consecutive bytes at the start of text that are in set.
func countLeadingBytes(text, set string) (count int) {
	for count < len(text) && strings.IndexByte(set, text[count]) >= 0 {
		count++
	}
	return count
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$'
}

// matches reports whether t is the punctuation text, or the unquoted word text in any letter case.
func (t token) matches(text string) bool {
	return (t.kind == tokenKeyword || t.kind == tokenWord || t.kind == tokenPunctuation) && len(t.text) == len(text) && strings.EqualFold(t.text, text)
}

// matchesAny reports whether t matches one of the space-separated alternatives.
func (t token) matchesAny(alternatives string) bool {
	for alternatives != "" {
		var text string
		text, alternatives, _ = strings.Cut(alternatives, " ")
		if t.matches(text) {
			return true
		}
	}
	return false
}

// formatLocation formats span as DynamoDB's error messages do: " at line:column:length".
func (p *parser) formatLocation(span apierror.Span) string {
	before := p.text[:span.Start]
	column := apierror.UTF16Len(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return " at " + strconv.Itoa(strings.Count(before, "\n")+1) + ":" + strconv.Itoa(column) + ":" +
		strconv.Itoa(apierror.UTF16Len(p.text[span.Start:span.End]))
}
