package advice_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/dynascope/dynascope/engine/internal/advice"
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// TestCases runs each file of testdata on a new database. The directives are:
//
//	table              creates a table for each line, in the notation of enginetest.ExpandDefinition
//	put TABLE          puts the item on each line
//	generate           generates items from the GeneratorSpec on each line
//	set                changes settings
//	advise             prints the advice for the request on each line: an operation, then its body in notation
//	review TABLE       prints the findings, given the request on each line
//	plan               prints the plan for the QuerySpec on each line
//	question           prints the QuerySpec of the request on each line
func TestCases(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		db := enginetest.Open(t)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var out strings.Builder
			var calls []core.CallText
			for line := range strings.Lines(d.Input) {
				switch d.Cmd {
				case "table":
					db.CreateTable(line)
				case "put":
					db.MustSend("PutItem", fmt.Sprintf("{TableName: %q, Item: %s}", d.CmdArgs[0].Key, line))
				case "generate":
					generateItems(t, db, enginetest.ParseArgument[core.GeneratorSpec](line))
				case "set":
					db.MustConfigure(line)
				case "advise":
					out.WriteString(formatAdvice(must(db.Advise(parseCall(line)))))
				case "plan":
					out.WriteString(formatValue(must(db.PlanQuery(core.PlanRequest{Question: string(enginetest.ExpandNotation(line))}))))
				case "question":
					out.WriteString(formatValue(must(db.ExtractQuerySpec(parseCall(line)))))
				default:
					calls = append(calls, parseCall(line))
				}
			}
			if d.Cmd == "review" {
				for _, finding := range must(db.Review(core.ReviewRequest{Table: d.CmdArgs[0].Key, Calls: calls})) {
					out.WriteString(formatAdvice(finding))
				}
			}
			return out.String()
		})
	})
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func generateItems(t *testing.T, db enginetest.DB, spec core.GeneratorSpec) {
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	if err := db.Generate(core.GenerateRequest{Recipe: spec, Count: int(spec.Count)}); err != nil {
		t.Fatal(err)
	}
	db.Commit()
}

func parseCall(line string) core.CallText {
	operation, request, _ := strings.Cut(line, " ")
	return core.CallText{Operation: operation, Request: string(enginetest.ExpandNotation(request))}
}

// formatValue formats value on one line.
func formatValue(value any) string {
	line := enginetest.FormatNotation(core.AppendJSON(nil, []any{value}))
	return line[1:len(line)-2] + "\n"
}

func formatCost(c advice.Cost) string {
	return fmt.Sprintf("%s of %v RCU (%d read, %d returned, pages: %d)", c.Method, c.Units, c.ItemsRead, c.ItemsReturned, c.Pages)
}

func formatAdvice(a *core.Advice) string {
	if a == nil {
		return "nothing\n"
	}
	out := strings.TrimSpace(string(a.Kind)+" "+a.Index) + "\n"
	for _, part := range []any{a.Rewrite, a.Change, a.Maintenance, a.Distribution, a.Inversion} {
		if text := formatValue(part); text != "null\n" {
			out += "  " + text
		}
	}
	if p := a.Proof; p != nil {
		out += fmt.Sprintf("  %s becomes %s%s\n", formatCost(p.Before), formatCost(p.After), map[bool]string{true: ", cut"}[p.BeforeTruncated]+map[bool]string{true: " on both sides"}[p.AfterTruncated])
	}
	return out
}
