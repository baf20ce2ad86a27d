package core_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/storageformat"
)

type object = map[string]any

func openFuzzDatabase(t *testing.T) enginetest.DB {
	db := enginetest.Open(t)
	for _, table := range []string{"Things pk", "Docs pk", "Pages pk sk lsi=Local,rank:N,KEYS_ONLY gsi=Global,team"} {
		db.CreateTable(table)
		name, _, _ := strings.Cut(table, " ")
		db.MustSend("PutItem", `{TableName: "`+name+`", Item: {pk: "p", sk: "a", rank: 1, team: "t", n: 1, s: "s", l: [1, {k: null}], m: {x: {SS: ["y"]}}}}`)
	}
	// The recorder compiles each request again, so it must tolerate any input too.
	_, _ = db.StartRecording()
	return db
}

// assertValidResponse fails on a panic, which Call reports as status 500, and on a response or trace that is not JSON.
func assertValidResponse(t *testing.T, db enginetest.DB, operation string, request []byte) {
	response := db.Call(operation, request, true)
	if response.Status == 500 || len(response.Body) > 0 && !json.Valid(response.Body) || !json.Valid(response.Trace) {
		t.Fatalf("%s %q returned %d %s", operation, request, response.Status, response.Body)
	}
}

// FuzzRequest starts from the one-line requests of the case files.
func FuzzRequest(f *testing.F) {
	paths, _ := filepath.Glob("testdata/cases/*")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		var directive []string
		for line := range strings.Lines(string(text)) {
			switch {
			case strings.HasPrefix(line, "each "):
				directive = strings.Fields(line)
			case !strings.HasPrefix(line, "{"):
				directive = nil
			case directive != nil && !slices.Contains(directive, "raw") && !strings.ContainsAny(line, "@*"):
				f.Add(directive[1], enginetest.ExpandNotation(line))
			}
		}
	}
	f.Add("CreateTable", enginetest.ExpandDefinition("New pk sk:N provisioned=5/5 lsi=Local,rank:B,a+b gsi=Global,a+b,c:N+d"))
	f.Fuzz(func(t *testing.T, operation string, request []byte) {
		assertValidResponse(t, openFuzzDatabase(t), operation, request)
	})
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"pk = :s AND sk BETWEEN :s AND :s", "NOT (size(l) IN (:n, n) OR contains(m.x, :s))", "l[1].k, #a",
		"SET n = if_not_exists(z, :n) - :n, l = list_append(l, l) REMOVE m.x ADD w :n DELETE m.y :set",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		db := openFuzzDatabase(t)
		values := object{}
		for key, value := range (object{":s": object{"S": "p"}, ":n": object{"N": "1"}, ":set": object{"SS": []string{"y"}}}) {
			if strings.Contains(expression, key) {
				values[key] = value
			}
		}
		for operation, parameter := range map[string]string{
			"Query": "KeyConditionExpression", "Scan": "FilterExpression", "GetItem": "ProjectionExpression", "UpdateItem": "UpdateExpression",
		} {
			request := object{"TableName": "Pages", "Key": object{"pk": object{"S": "p"}, "sk": object{"S": "a"}}, parameter: expression}
			if len(values) > 0 {
				request["ExpressionAttributeValues"] = values
			}
			if strings.Contains(expression, "#a") {
				request["ExpressionAttributeNames"] = object{"#a": "m"}
			}
			body, _ := json.Marshal(request)
			assertValidResponse(t, db, operation, body)
		}
	})
}

// FuzzStore replaces one record of a valid store and recomputes the checksums, so that the mutation reaches the record
// decoders.
func FuzzStore(f *testing.F) {
	type record struct {
		kind    byte
		content string
	}
	var records []record
	stored, _ := buildStoreHistory(f)
	if err := new(storageformat.Reader).Read(stored, func(frame storageformat.Frame) error {
		return frame.VisitRecords(func(kind byte, content string) error {
			f.Add(uint8(len(records)), kind, content)
			records = append(records, record{kind, content})
			return nil
		})
	}); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, recordIndex, kind uint8, content string) {
		var writer storageformat.Writer
		writer.WriteHeader()
		// The later records are omitted, because most would delete what the mutated one created.
		for _, r := range records[:int(recordIndex)%len(records)] {
			writer.WriteRecord(r.kind, r.content)
		}
		writer.WriteRecord(kind, content)
		writer.CloseFrame(true)
		db := enginetest.Open(t)
		if _, err := memoryStore(writer.TakeChunk()).open(db.DB, 1000); err != nil {
			return
		}
		tables, err := db.Tables()
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range tables {
			request, _ := json.Marshal(object{"TableName": table.Name, "Item": object{"pk": object{"S": "a"}, "sk": object{"N": "1"}}})
			for _, operation := range []string{"DescribeTable", "PutItem", "Scan"} {
				assertValidResponse(t, db, operation, request)
			}
		}
	})
}

// Each parser must respond to the deepest input that it accepts, and to far deeper input. In wasm, Go's frames use the
// JavaScript stack, which is small.
func TestDeepNestingDoesNotOverflowStack(t *testing.T) {
	nest := func(open, middle, closing string, depth int) string {
		return strings.Repeat(open, depth) + middle + strings.Repeat(closing, depth)
	}
	buildScan := func(expression string) string {
		return `{"TableName": "Things", "FilterExpression": "` + expression + `"}`
	}
	buildPut := func(value string) string {
		return `{"TableName": "Things", "Item": {"pk": {"S": "p"}, "v": ` + value + `}}`
	}
	db := openFuzzDatabase(t)
	for _, c := range []struct{ operation, request, expected string }{
		{"PutItem", buildPut(nest(`{"M": {"a": `, `{"N": "1"}`, "}}", 31)), "{}"},
		{"PutItem", buildPut(nest(`{"M": {"a": `, `{"N": "1"}`, "}}", 32)), "Nesting Levels have exceeded"},
		{"PutItem", buildPut(nest(`{"L": [`, "", "]}", 4000)), "Nesting Levels have exceeded"},
		{"PutItem", buildPut(nest("[", "", "]", 1_000_000)), "SerializationException"},
		{"Scan", buildScan(nest("NOT (", "n = s", ")", 299)), "Count: 1"},
		{"Scan", buildScan(nest("(", "n = s", ")", 2000)), "redundant parentheses"},
		{"Scan", buildScan(nest("NOT ", "n = s", "", 1000)), "too many operators"},
		{"Scan", buildScan(nest("f(", "n", ")", 1300)), "too many operators"},
	} {
		if actual := enginetest.FormatResponse(db.Call(c.operation, []byte(c.request), true)); !strings.Contains(actual, c.expected) {
			t.Errorf("%.80s returned %.200s", c.request, actual)
		}
	}
}
