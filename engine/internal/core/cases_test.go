package core_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// TestCases runs each file of testdata/cases on a new database. The directives are:
//
//	table                 creates a table for each line, in the notation of enginetest.ExpandDefinition
//	put TABLE             puts the item on each line
//	Operation [trace]     sends the input, in the notation of enginetest.ExpandNotation, and prints the response
//	  [raw] [only=A,B]    raw sends it unexpanded; only prints just those members; @Name is that response member's last value
//	  [short]             the input is a table in the notation of enginetest.ExpandDefinition
//	  [region=R]          signs it for the Region R
//	each Operation        the same for each line of the input
//	open FILE             reads a store from testdata
//	set                   changes settings
//	inject                injects the fault on each line, and prints the errors
//	wait MS               moves the clock
//	release [COUNT]       delivers pending writes
//	layout TABLE          prints the partitions
//
// `go test -rewrite` records the engine's current output, so check the diff against DynamoDB's known behaviour.
func TestCases(t *testing.T) {
	datadriven.Walk(t, "testdata/cases", func(t *testing.T, path string) {
		s := caseRunner{DB: enginetest.Open(t), lastMembers: map[string]json.RawMessage{}}
		datadriven.RunTest(t, path, s.runDirective)
	})
}

// backupARNMember matches the first BackupArn at any depth of a response.
var backupARNMember = regexp.MustCompile(`"BackupArn":("[^"]*")`)

// caseRunner executes the directives of one case file.
type caseRunner struct {
	enginetest.DB
	// lastMembers has the latest value of each member of any response.
	lastMembers map[string]json.RawMessage
}

func (s *caseRunner) runDirective(t *testing.T, d *datadriven.TestData) string {
	var out strings.Builder
	var argument string
	if len(d.CmdArgs) > 0 {
		argument = d.CmdArgs[0].Key
	}
	switch d.Cmd {
	case "table":
		for line := range strings.Lines(d.Input) {
			s.CreateTable(line)
		}
	case "put":
		for line := range strings.Lines(d.Input) {
			s.MustSend("PutItem", fmt.Sprintf("{TableName: %q, Item: %s}", argument, line))
		}
	case "each":
		for line := range strings.Lines(d.Input) {
			out.WriteString(s.sendRequest(d, argument, line))
		}
	case "open":
		stored, err := os.ReadFile(filepath.Join("testdata", argument))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := memoryStore(stored).open(s.DB.DB, 1000); err != nil {
			t.Fatal(err)
		}
	case "set":
		s.MustConfigure(d.Input)
	case "inject":
		for line := range strings.Lines(d.Input) {
			out.WriteString(injectFault(s.DB.DB, line))
		}
	case "wait":
		s.AdvanceClock(enginetest.ParseArgument[float64](argument))
	case "release":
		if _, err := s.FlushPendingWrites(core.FlushRequest{Count: enginetest.ParseArgument[int](cmp.Or(argument, "0"))}); err != nil {
			t.Fatal(err)
		}
	case "layout":
		layout, err := s.Layout(core.TableName{Table: argument})
		if err != nil {
			t.Fatal(err)
		}
		printLayout(&out, layout)
	default:
		return s.sendRequest(d, d.Cmd, d.Input)
	}
	return out.String()
}

func (s *caseRunner) sendRequest(d *datadriven.TestData, operation, input string) string {
	for name, value := range s.lastMembers {
		input = strings.ReplaceAll(input, "@"+name, string(value))
	}
	request := []byte(input)
	if d.HasArg("short") {
		request = enginetest.ExpandDefinition(input)
	} else if !d.HasArg("raw") {
		request = enginetest.ExpandNotation(input)
	}
	region := ""
	if argument, found := d.Arg("region"); found {
		region = argument.Vals[0]
	}
	response := s.CallWithOptions(operation, request, core.CallOptions{Region: region, WithTrace: true})
	var members map[string]json.RawMessage
	if json.Unmarshal(response.Body, &members) == nil {
		maps.Copy(s.lastMembers, members)
	}
	if match := backupARNMember.FindSubmatch(response.Body); match != nil {
		s.lastMembers["BackupArn"] = slices.Clone(match[1])
	}
	if only, found := d.Arg("only"); found && response.Status == 200 {
		maps.DeleteFunc(members, func(name string, _ json.RawMessage) bool {
			return !slices.Contains(strings.Split(strings.Join(only.Vals, ","), ","), name)
		})
		response.Body, _ = json.Marshal(members)
	}
	if d.HasArg("trace") {
		return enginetest.FormatResponse(response) + formatTrace(response.Trace)
	}
	return enginetest.FormatResponse(response)
}

func printLayout(out *strings.Builder, layout core.Layout) {
	placements := layout.GlobalIndexes
	maps.Copy(placements, layout.VectorIndexes)
	placements[""] = layout.Placement
	for _, name := range slices.Sorted(maps.Keys(placements)) {
		for _, p := range placements[name].Partitions {
			fmt.Fprintf(out, "%s from %.1x: %d items, %d bytes", strings.TrimSpace(name+" "+p.ID), string(p.From)+"\x00", p.ItemCount, p.Bytes)
			if p.InsideCollection {
				out.WriteString(", starts inside a collection")
			}
			out.WriteString("\n")
		}
	}
}

func formatTrace(encoded []byte) string {
	var trace struct {
		Method, Stop string
		Lagging      bool
		Partitions   []struct {
			ID, Index, Outcomes string
			Units               float64
		}
		Charges []struct {
			Partition, Index, Kind, Reason string
			Bytes, Blocks                  int
			Factor, Units                  float64
		}
		VectorCharges []struct {
			Partition, Index, Reason string
			Bytes, MeteredBytes      int
		}
		Writes []struct {
			Effects []struct{ Index, Effect string }
		}
		Splits    []struct{ Partition, Created, Cause string }
		Throttles []struct{ Partition, Reason string }
		Fault     *struct{ Error, Table string }
		Problem   *struct {
			Parameter, Hint string
			Start, End      int
		}
	}
	if err := json.Unmarshal(encoded, &trace); err != nil {
		panic(err)
	}
	var out strings.Builder
	printLine := func(format string, args ...any) {
		fmt.Fprintln(&out, "|", strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
	}
	printLine("%s %s", trace.Method, trace.Stop)
	if trace.Fault != nil {
		printLine("injected %s in %s", trace.Fault.Error, trace.Fault.Table)
	}
	if trace.Lagging {
		printLine("lagging")
	}
	for _, p := range trace.Partitions {
		printLine("visit %s %s: %v units %s", p.Index, p.ID, p.Units, p.Outcomes)
	}
	for _, c := range trace.Charges {
		printLine("%s %s %s %s: %d bytes, %d × %v = %v", c.Kind, c.Reason, c.Index, c.Partition, c.Bytes, c.Blocks, c.Factor, c.Units)
	}
	for _, c := range trace.VectorCharges {
		printLine("vector %s %s %s: %d bytes, metered as %d", c.Reason, c.Index, c.Partition, c.Bytes, c.MeteredBytes)
	}
	for _, write := range trace.Writes {
		var effects []string
		for _, e := range write.Effects {
			effects = append(effects, e.Index+" "+e.Effect)
		}
		printLine("%s", strings.Join(effects, ", "))
	}
	for _, split := range trace.Splits {
		printLine("split %s for %s, making %s", split.Partition, split.Cause, split.Created)
	}
	for _, throttle := range trace.Throttles {
		printLine("throttled in %s: %s", throttle.Partition, throttle.Reason)
	}
	if p := trace.Problem; p != nil {
		printLine("%s at %s %d-%d", p.Hint, p.Parameter, p.Start, p.End)
	}
	return out.String()
}
