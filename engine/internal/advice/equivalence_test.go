package advice_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// The domain is small, so that conditions often match: five attributes with three values each.
var attributes = []string{"p", "s", "a", "b", "c"}

func drawOne[Value any](t *rapid.T, label string, values ...Value) Value {
	return rapid.SampledFrom(values).Draw(t, label)
}

func drawTable(t *rapid.T) string {
	definition := "Things p s"
	for i, index := range []string{"lsi=%s,a", "gsi=%s,a", "gsi=%s,a,b:S", "gsi=%s,s,p:S", "gsi=%s,b,a:S+s:S", "gsi=%s,p+b"} {
		if rapid.Bool().Draw(t, "indexed") {
			definition += " " + fmt.Sprintf(index, fmt.Sprint("Index", i)) + drawOne(t, "projection", "", "", ",KEYS_ONLY", ",c")
		}
	}
	return definition
}

// drawValue returns a string, or occasionally a number, which no key attribute accepts.
func drawValue(t *rapid.T) string {
	return drawOne(t, "value", `"x"`, `"y"`, `"xy"`, `"x"`, `"y"`, `"xy"`, `"x"`, "1")
}

// putItems puts random items, each of which has the attributes in requiredNames. Those with a key of the wrong type are
// rejected, as in production.
func putItems(t *rapid.T, db *core.DB, requiredNames []string) {
	for range rapid.IntRange(0, 25).Draw(t, "items") {
		fields := []string{`filler: "x*3000"`}
		for i, name := range attributes {
			if i < 2 || slices.Contains(requiredNames, name) || rapid.IntRange(0, 3).Draw(t, "present") > 0 {
				fields = append(fields, name+": "+drawValue(t))
			}
		}
		db.Call("PutItem", enginetest.ExpandNotation(`{TableName: "Things", Item: {`+strings.Join(fields, ", ")+`}}`), false)
	}
}

type condition struct {
	attribute, operator string
	values              []string
}

func drawConditions(t *rapid.T) (conditions []condition) {
	for range rapid.IntRange(1, 3).Draw(t, "conditions") {
		c := condition{attribute: drawOne(t, "attribute", attributes...), values: []string{drawValue(t)}}
		c.operator = drawOne(t, "operator", "=", "=", "=", "=", "=", "=", "<>", "<", ">=", "<=", "BETWEEN", "begins_with", "contains", "attribute_exists", "attribute_not_exists")
		switch c.operator {
		case "BETWEEN":
			c.values = []string{`"x"`, `"xy"`}
		case "begins_with":
			c.values = []string{`"x"`}
		case "attribute_exists", "attribute_not_exists":
			c.values = nil
		}
		conditions = append(conditions, c)
	}
	return conditions
}

// formatFilter formats the request members for conditions joined by separator. values are additional expression
// attribute values.
func formatFilter(conditions []condition, separator string, values ...string) string {
	var terms []string
	for _, c := range conditions {
		operands := []string{c.attribute}
		for _, value := range c.values {
			name := fmt.Sprint(":v", len(values))
			operands = append(operands, name)
			values = append(values, name+": "+value)
		}
		switch {
		case c.operator == "BETWEEN":
			terms = append(terms, operands[0]+" BETWEEN "+operands[1]+" AND "+operands[2])
		case len(c.operator) > 2:
			terms = append(terms, c.operator+"("+strings.Join(operands, ", ")+")")
		default:
			terms = append(terms, strings.Join(operands, " "+c.operator+" "))
		}
	}
	members := fmt.Sprintf("FilterExpression: %q", strings.Join(terms, separator))
	if values != nil {
		members += ", ExpressionAttributeValues: {" + strings.Join(values, ", ") + "}"
	}
	return members
}

func drawRead(t *rapid.T, table core.TableSummary) core.CallText {
	members, key := `TableName: "Things"`, table.PartitionKey
	if indexPosition := rapid.IntRange(-len(table.Indexes)-1, len(table.Indexes)-1).Draw(t, "index"); indexPosition >= 0 {
		members, key = members+fmt.Sprintf(", IndexName: %q", table.Indexes[indexPosition].Name), table.Indexes[indexPosition].PartitionKey
	}
	members += drawOne(t, "option", "", "", "", "", ", ConsistentRead: true", ", Limit: 2", `, Select: "COUNT"`, `, Select: "ALL_ATTRIBUTES"`,
		`, ProjectionExpression: "p, s"`, `, ProjectionExpression: "s, c"`, `, ProjectionExpression: "filler, b"`)
	conditions, separator := drawConditions(t), drawOne(t, "joint", " AND ", " AND ", " AND ", " AND ", " AND ", " OR ", " AND NOT ")
	if len(key) > 1 || rapid.IntRange(0, 2).Draw(t, "scan") < 2 {
		return parseCall("Scan {" + members + ", " + formatFilter(conditions, separator) + "}")
	}
	members += fmt.Sprintf(`, KeyConditionExpression: "%s = :k", ScanIndexForward: %v`, key[0].Name, rapid.Bool().Draw(t, "forward"))
	return parseCall("Query {" + members + ", " + formatFilter(conditions, separator, `:k: "x"`) + "}")
}

// executeRead formats the count and the sorted items of a read. The tables are too small for a second page.
func executeRead(t *rapid.T, db *core.DB, operation string, request []byte) string {
	response := db.Call(operation, request, false)
	var body struct {
		Items []json.RawMessage
		Item  json.RawMessage
		Count int
	}
	if err := json.Unmarshal(response.Body, &body); err != nil || response.Status != 200 {
		t.Fatalf("%s %s: %s", operation, request, response.Body)
	}
	if body.Item != nil {
		body.Items, body.Count = append(body.Items, body.Item), 1
	}
	lines := []string{fmt.Sprintln(body.Count)}
	for _, item := range body.Items {
		lines = append(lines, enginetest.FormatNotation(item))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func applyChange(t *rapid.T, db enginetest.DB, advice *core.Advice) {
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	if change := advice.Change; change != nil && change.Rebuild != "" {
		db.MustCall("Rebuild", core.AppendJSON(nil, map[string]any{"TableName": change.Rebuild, "Definition": change.Definition}))
	} else if change != nil {
		db.MustCall(change.Operation, core.AppendJSON(nil, change.Request))
	}
	db.Commit()
}

// Advice is computed on one set of items, often empty, and checked on another, since it must hold for any data.
func TestAdviceHoldsForAnyData(t *testing.T) {
	countByKind := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		db := enginetest.Open(t)
		db.CreateTable(drawTable(t))
		if rapid.Bool().Draw(t, "filled") {
			putItems(t, db.DB, attributes)
		}
		for range 12 {
			call := drawRead(t, must(db.Tables())[0])
			advice := must(db.Advise(call))
			if advice == nil {
				continue
			}
			countByKind[string(advice.Kind)]++
			dbCopy := db
			dbCopy.DB = db.Copy()
			checkAdvice(t, dbCopy, call, advice)
		}
	})
	if kinds := slices.Sorted(maps.Keys(countByKind)); len(kinds) < 3 {
		t.Errorf("the cases reached only %v", kinds)
	}
}

func checkAdvice(t *rapid.T, db enginetest.DB, call core.CallText, advice *core.Advice) {
	operation, request, assumed := call.Operation, []byte(call.Request), []string(nil)
	if rewrite := advice.Rewrite; rewrite != nil {
		operation, request, assumed = rewrite.Call.Operation, core.AppendJSON(nil, rewrite.Call.Request), rewrite.Assumes
	}
	putItems(t, db.DB, assumed)
	expected := executeRead(t, db.DB, call.Operation, []byte(call.Request))
	applyChange(t, db, advice)
	if actual := executeRead(t, db.DB, operation, request); actual != expected {
		t.Fatalf("%s\n%s returns\n%s\nand %s returns\n%s", formatAdvice(advice), call.Request, expected, request, actual)
	}
}

func TestPlanMatchesEquivalentScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		db := enginetest.Open(t)
		db.CreateTable(drawTable(t))
		putItems(t, db.DB, nil)
		for range 12 {
			conditions := drawConditions(t)
			var formatted []string
			for _, c := range conditions {
				values := strings.NewReplacer("1", `{N: "1"}`, `"x"`, `{S: "x"}`, `"y"`, `{S: "y"}`, `"xy"`, `{S: "xy"}`).Replace(strings.Join(c.values, ", "))
				formatted = append(formatted, fmt.Sprintf("{attribute: %q, operator: %q, values: [%s]}", c.attribute, c.operator, values))
			}
			options := drawOne(t, "options", [2]string{}, [2]string{"consistent: true, "}, [2]string{`orderBy: "a", descending: true, `},
				[2]string{`attributes: ["s", "c"], `, `ProjectionExpression: "s, c", `})
			spec := enginetest.ExpandNotation(`{table: "Things", ` + options[0] + `conditions: [` + strings.Join(formatted, ", ") + `]}`)
			plan := must(db.PlanQuery(core.PlanRequest{Question: string(spec)}))
			expected := executeRead(t, db.DB, "Scan", enginetest.ExpandNotation(`{TableName: "Things", `+options[1]+formatFilter(conditions, " AND ")+"}"))
			if actual := executeRead(t, db.DB, plan.Call.Operation, core.AppendJSON(nil, plan.Call.Request)); actual != expected {
				t.Fatalf("%s is planned as %s, which returns\n%s\nand not\n%s", spec, formatValue(plan), actual, expected)
			}
		}
	})
}

func TestAdviceDoesNotModifyDatabase(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Things p s provisioned=1/1")
	generateItems(t, db, core.GeneratorSpec{Table: "Things", Count: 300, ItemBytes: 2000})
	db.MustConfigure("{throttle: true}")
	takeSnapshot := func() string {
		return formatValue([]any{must(db.Status()), must(db.Layout(core.TableName{Table: "Things"}))})
	}
	before := takeSnapshot()
	scan := parseCall(`Scan {TableName: "Things", FilterExpression: "s = :s", ExpressionAttributeValues: {:s: "s#0000007"}}`)
	if advice := must(db.Advise(scan)); advice == nil || advice.Kind != "new-index" {
		t.Fatalf("got %s", formatAdvice(advice))
	}
	must(db.Review(core.ReviewRequest{Table: "Things", Calls: []core.CallText{scan, parseCall(`DeleteTable {TableName: "Things"}`)}}))
	if after := takeSnapshot(); after != before {
		t.Errorf("it was\n%s\nand is\n%s", before, after)
	}
}
