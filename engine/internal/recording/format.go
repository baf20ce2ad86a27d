package recording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/wire"
)

func formatInt(value int) string { return strconv.Itoa(value) }

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// formatQuantity returns value followed by noun, in the plural unless value is 1.
func formatQuantity(value float64, noun string) string {
	if value != 1 {
		noun += "s"
	}
	return formatNumber(value) + " " + noun
}

func formatCount(count int, noun string) string { return formatQuantity(float64(count), noun) }

// formatSource returns the table of s, with its index if it has one.
func (s *Shape) formatSource() string {
	if s.Index != "" {
		return s.Table + " (index " + string(s.Index) + ")"
	}
	return cmp.Or(s.Table, "no table")
}

// formatLine returns s on one line of a terminal, shortened if it is long.
func (s *Shape) formatLine() string {
	text := s.Operation
	if s.Table != "" {
		text += " on " + s.formatSource()
	}
	if s.Expressions != "" {
		text += ": " + s.Expressions
	}
	return toSingleLine(text)
}

// toSingleLine replaces the control characters of text with spaces, and shortens it to 300 characters.
func toSingleLine(text string) string {
	const maxCharacters = 300
	var characters []rune
	for _, character := range text {
		if len(characters) == maxCharacters {
			return string(characters) + "…"
		}
		if character < ' ' || 0x7f <= character && character < 0xa0 {
			character = ' '
		}
		characters = append(characters, character)
	}
	return string(characters)
}

// formatConsumption returns a phrase such as "3 requests, 1.5 read units and 0 write units".
func (t *Totals) formatConsumption() string {
	return formatCount(t.RequestCount, "request") + ", " + formatQuantity(t.ReadUnits, "read unit") + " and " + formatQuantity(t.WriteUnits, "write unit")
}

// EncodeJSON returns r as the contents of a file. Each group and each finding has its own line, which suits a diff.
func (r *Report) EncodeJSON() []byte {
	totals := wire.Marshal(nil, &r.Totals)
	text := []byte("{\n  \"reportVersion\":" + formatInt(r.ReportVersion) + ",\n  " + string(totals[1:len(totals)-1]))
	text = appendJSONList(text, "groups", len(r.Groups), func(i int) any { return &r.Groups[i] })
	text = appendJSONList(text, "findings", len(r.Findings), func(i int) any { return &r.Findings[i] })
	return append(text, "\n}\n"...)
}

// appendJSONList appends the member name, a list of count elements with one on each line.
func appendJSONList(text []byte, name string, count int, getElement func(index int) any) []byte {
	text = append(text, ",\n  \""+name+"\":["...)
	for i := range count {
		if i > 0 {
			text = append(text, ',')
		}
		text = wire.Marshal(append(text, "\n    "...), getElement(i))
	}
	return append(text, "\n  ]"...)
}

const markdownTitle = "# DynamoDB requests"

// EncodeMarkdown returns r as GitHub Flavored Markdown: its totals, its findings, and its groups with the costliest first.
func (r *Report) EncodeMarkdown() []byte {
	text := []byte(markdownTitle + "\n\n" + r.formatConsumption() + ".\n\n## Findings\n\n")
	for i := range r.Findings {
		finding := &r.Findings[i]
		// A message's only user text is table and index names, whose only markup character is the underscore.
		text = append(text, JoinWords("- **"+string(finding.Kind)+"**:", strings.ReplaceAll(finding.Message, "_", `\_`))+"\n"...)
		if finding.Expressions != "" {
			text = append(text, "  - Expressions: "+formatCodeSpan(finding.Expressions)+"\n"...)
		}
	}
	if len(r.Findings) == 0 {
		text = append(text, "None.\n"...)
	}
	text = append(text, "\n## Shapes\n\n| Operation | Table | Index | Expressions | Requests | Errors | Read units | Write units | Max units per request | Items read | Items returned |\n"+
		"| --- | --- | --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n"...)
	for _, g := range r.rankGroups((*Totals).sumUnits) {
		text = append(text, "| "+strings.Join([]string{
			g.Operation, formatCodeSpan(g.Table), formatCodeSpan(string(g.Index)), strings.ReplaceAll(formatCodeSpan(g.Expressions), "|", `\|`),
			formatInt(g.RequestCount), formatInt(g.ErrorCount), formatNumber(g.ReadUnits), formatNumber(g.WriteUnits),
			formatNumber(g.MaxUnits), formatInt(g.ItemsRead), formatInt(g.ItemsReturned),
		}, " | ")+" |\n"...)
	}
	return text
}

// formatCodeSpan returns text as a Markdown code span on one line, or "" if text is empty.
func formatCodeSpan(text string) string {
	if text == "" {
		return ""
	}
	text = toSingleLine(text)
	delimiter := "`"
	for strings.Contains(text, delimiter) {
		delimiter += "`"
	}
	if delimiter != "`" {
		text = " " + text + " "
	}
	return delimiter + text + delimiter
}

// rankGroups returns the groups of r in descending order of measure. Equal groups are in the order of a report.
func (r *Report) rankGroups(measure func(*Totals) float64) []*Group {
	groups := make([]*Group, len(r.Groups))
	for i := range groups {
		groups[i] = &r.Groups[i]
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		if order := cmp.Compare(measure(&b.Totals), measure(&a.Totals)); order != 0 {
			return order
		}
		return strings.Compare(a.buildSortKey(), b.buildSortKey())
	})
	return groups
}
