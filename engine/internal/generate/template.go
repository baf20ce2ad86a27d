package generate

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/calendar"
)

// unboundedSize is the size of a placeholder that has no upper bound.
const unboundedSize = 1 << 52

const maxDigits = 38

// valueFormat determines how a placeholder's value is converted to text.
type valueFormat uint8

const (
	formatNumber valueFormat = iota
	formatChoice
	formatDate
	formatTime
	formatUUID
)

// placeholder is a parsed {...} expression of a template. It has size possible values, and each item uses one.
//
//	{1..500}  {001..500}  {0.50..9.99}  {1..}    numbers, padded as the first is; with no end, a sequence
//	{new|paid|shipped}                           choices
//	{2025-01-01..2025-12-31}                     days, or with THH:MM:SSZ seconds
//	{uuid}
//	{id}  {id=1..500}                            a name, which has one value throughout an item
type placeholder struct {
	name    string
	format  valueFormat
	first   int64
	size    uint64
	choices []string
	// width is the minimum number of digits. The last decimals of them follow the decimal point.
	width, decimals int
	role            placeholderRole
	// valueIndex is the zero-based index of the current item's value.
	valueIndex uint64
}

// parsePlaceholder parses text, the content between a pair of braces. ok is false if it is invalid.
func parsePlaceholder(text string) (p *placeholder, ok bool) {
	p = &placeholder{size: unboundedSize}
	if name, values, hasName := strings.Cut(text, "="); hasName {
		p.name, text = name, values
	}
	first, last, isRange := strings.Cut(text, "..")
	switch {
	case strings.Contains(text, "|"):
		p.format, p.choices = formatChoice, strings.Split(text, "|")
		p.size = uint64(len(p.choices))
	case text == "uuid":
		p.format = formatUUID
	case isRange:
		p.first, ok = p.parseBound(first)
		if !ok || last == "" {
			return p, ok && p.format == formatNumber
		}
		var other placeholder
		end, ok := other.parseBound(last)
		p.size = uint64(end - p.first + 1)
		return p, ok && end >= p.first && other.format == p.format && other.decimals == p.decimals
	case p.name != "" || !isName(text):
		return p, false
	default:
		// With seven digits, a million values sort correctly as strings.
		p.name, p.first, p.width = text, 1, 7
	}
	return p, true
}

// isName distinguishes a name such as {id} from a mistyped range or choice, such as {1-100} or {a,b}.
func isName(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && !strings.ContainsAny(text, " ,.:;/-{")
}

// parseBound parses one bound of a range, and sets the format, width and decimals of p from it.
func (p *placeholder) parseBound(text string) (int64, bool) {
	if len(text) >= len("2025-01-01") && text[4] == '-' {
		p.format = formatDate
		if len(text) > len("2025-01-01") {
			p.format = formatTime
		}
		return calendar.ParseDateOrTime(text)
	}
	integerPart, fraction, _ := strings.Cut(text, ".")
	p.decimals = len(fraction)
	p.width = 1 + p.decimals
	if strings.HasPrefix(integerPart, "0") {
		p.width = len(integerPart) + p.decimals
	}
	n, err := strconv.ParseInt(integerPart+fraction, 10, 51)
	return n, err == nil && integerPart != "" && p.width <= maxDigits
}

// appendValue appends the text of the current item's value to dst.
func (p *placeholder) appendValue(dst []byte, seed uint64) []byte {
	n := p.first + int64(p.valueIndex)
	switch p.format {
	case formatChoice:
		return append(dst, p.choices[n]...)
	case formatDate:
		return calendar.AppendDate(dst, n)
	case formatTime:
		return calendar.AppendTime(dst, n)
	case formatUUID:
		return appendUUID(dst, splitMix64(seed+splitMix64(p.valueIndex)))
	}
	if n < 0 {
		dst = append(dst, '-')
		n = -n
	}
	dst = calendar.AppendPadded(dst, n, p.width)
	if p.decimals > 0 {
		point := len(dst) - p.decimals
		dst = append(dst[:point+1], dst[point:]...)
		dst[point] = '.'
	}
	return dst
}

// appendUUID appends a version 4 UUID that is derived from random.
func appendUUID(dst []byte, random uint64) []byte {
	var bytes [16]byte
	binary.BigEndian.PutUint64(bytes[:], random)
	binary.BigEndian.PutUint64(bytes[8:], splitMix64(random))
	bytes[6], bytes[8] = bytes[6]&0x0f|0x40, bytes[8]&0x3f|0x80
	dst = hex.AppendEncode(dst, bytes[:4])
	for offset := 4; offset <= 10; offset += 2 {
		dst = hex.AppendEncode(append(dst, '-'), bytes[offset:offset+2])
	}
	return hex.AppendEncode(dst, bytes[12:])
}
