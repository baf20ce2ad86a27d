package generate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// generateItems generates the items of spec atomically, in batches of batchSize.
func generateItems(db enginetest.DB, spec core.GeneratorSpec, batchSize int) error {
	err := db.Begin()
	for from := 0; err == nil && from < int(spec.Count); from += batchSize {
		err = db.Generate(core.GenerateRequest{Recipe: spec, From: from, Count: batchSize})
	}
	if err != nil {
		db.Rollback()
	}
	db.Commit()
	return err
}

func openWithItems(t enginetest.T, table, notation string, batchSize int) enginetest.DB {
	t.Helper()
	db, spec := enginetest.Open(t), enginetest.ParseArgument[core.GeneratorSpec](notation)
	db.CreateTable("Things " + table)
	spec.Table = "Things"
	if err := generateItems(db, spec, batchSize); err != nil {
		t.Fatalf("%s: %v", notation, err)
	}
	return db
}

func getTableSummary(db enginetest.DB) core.TableSummary {
	tables, _ := db.Tables()
	return tables[0]
}

// countValues counts the items by their value of the attribute name.
func countValues(db enginetest.DB, name string) map[string]int {
	var page struct{ Items []map[string]map[string]any }
	if err := json.Unmarshal(db.MustSend("Scan", `{TableName: "Things"}`), &page); err != nil {
		panic(err)
	}
	counts := map[string]int{}
	for _, item := range page.Items {
		for _, value := range item[name] {
			counts[fmt.Sprint(value)]++
		}
	}
	return counts
}

func TestDefaultTemplatesProduceExactItemSizes(t *testing.T) {
	for _, table := range []string{"p", "p:N", "p:B s:N", "p s:B lsi=Local,a:N gsi=Global,b+c:N,d:B+s:B gsi=Inverted,s:B,p:S"} {
		actual := getTableSummary(openWithItems(t, table, "{count: 500, itemBytes: 300}", 64))
		if actual.ItemCount != 500 || actual.Bytes != 500*300 {
			t.Errorf("%s: %d items of %d bytes", table, actual.ItemCount, actual.Bytes)
		}
		for _, index := range actual.Indexes {
			if index.ItemCount != 500 {
				t.Errorf("%s: %s has %d entries", table, index.Name, index.ItemCount)
			}
		}
	}
}

func TestItemsDependOnSeedButNotBatchSize(t *testing.T) {
	scan := func(seed, batchSize int) string {
		spec := fmt.Sprintf(`{count: 300, seed: %d, skewed: true, attributes: [{name: "s", template: "{1..40}"}, {name: "u", type: "S", template: "{uuid}"}]}`, seed)
		return string(openWithItems(t, "p s", spec, batchSize).MustSend("Scan", `{TableName: "Things"}`))
	}
	if first := scan(1, 300); first != scan(1, 7) || first == scan(2, 300) {
		t.Error("the batch size changed the items, or the seed did not")
	}
}

func TestKeysAreUniformOrSkewed(t *testing.T) {
	even := countValues(openWithItems(t, "p s", "{count: 2000, partitionKeys: 100}", 500), "p")
	for key, count := range even {
		if count != 20 {
			t.Errorf("%s has %d items", key, count)
		}
	}
	// Zipf's law gives the first of 100 keys about a sixth.
	db := openWithItems(t, "p s gsi=Global,g", "{count: 2000, partitionKeys: 100, skewed: true}", 500)
	if table, index := countValues(db, "p")["p#0000001"], countValues(db, "g")["g#0000001"]; min(table, index) < 200 || max(table, index) > 400 {
		t.Errorf("the first keys have %d and %d items", table, index)
	}
}

func TestEveryKeyOfABoundedTemplateCanBeUsed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := rapid.IntRange(1, 9).Draw(t, "a"), rapid.IntRange(1, 9).Draw(t, "b"), rapid.IntRange(1, 9).Draw(t, "c")
		spec := func(count int) string {
			return fmt.Sprintf(`{table: "Things", count: %d, seed: %d, attributes: [{name: "p", template: "{1..%d}-{x|y}"}, {name: "s", template: "{1..%d}-{1..%d}"}]}`, count, a+b, a, b, c)
		}
		maxKeys := a * 2 * b * c
		db := openWithItems(t, "p s", spec(maxKeys), 50)
		if actual := getTableSummary(db).ItemCount; actual != maxKeys {
			t.Fatalf("%d items of %d", actual, maxKeys)
		}
		for count, expectedError := range map[int]string{maxKeys + 1: fmt.Sprint("only ", maxKeys, " distinct"), 1: "ran out of free keys"} {
			if err := generateItems(db, enginetest.ParseArgument[core.GeneratorSpec](spec(count)), 50); err == nil || !strings.Contains(err.Error(), expectedError) {
				t.Fatalf("%d more: %v", count, err)
			}
		}
	})
}

func TestExistingItemsAreNotOverwritten(t *testing.T) {
	for _, table := range []string{"p", "p s"} {
		db := openWithItems(t, table, "{count: 0}", 1)
		db.MustSend("PutItem", `{TableName: "Things", Item: {p: "p#0000001", s: "s#0000001", mine: "kept"}}`)
		for range 5 {
			if err := generateItems(db, core.GeneratorSpec{Table: "Things", Count: 200}, 64); err != nil {
				t.Fatal(err)
			}
		}
		if count, kept := getTableSummary(db).ItemCount, countValues(db, "mine")["kept"]; count != 1001 || kept != 1 {
			t.Errorf("%s: %d items, %d kept", table, count, kept)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for template, expected := range map[string]string{
		"{8..11}":                  "^(8|9|10|11)$",
		"v{008..011}":              "^v0(08|09|10|11)$",
		"{-0.02..0.01}":            `^(-0\.02|-0\.01|0\.00|0\.01)$`,
		"{a|b|c|d|}":               "^[a-d]$",
		"{{{n=1..4}}-{n}":          `^\{(1\}-1|2\}-2|3\}-3|4\}-4)$`,
		"{2024-02-27..2024-03-01}": "^2024-(02-2[789]|03-01)$",
		"{2024-12-31T23:59:58Z..2025-01-01T00:00:01Z}": "^(2024-12-31T23:59:5[89]|2025-01-01T00:00:0[01])Z$",
	} {
		values := countValues(openWithItems(t, "p", fmt.Sprintf(`{count: 100, attributes: [{name: "v", type: "S", template: %q}]}`, template), 100), "v")
		for value := range values {
			if !regexp.MustCompile(expected).MatchString(value) || len(values) != 4 {
				t.Errorf("%s returns %v", template, values)
			}
		}
	}
}

func previewTemplate(db enginetest.DB, valueType, template string) core.Preview {
	spec := core.GeneratorSpec{Table: "Things", Count: 3, Attributes: []core.AttributeTemplate{{Name: "v", Type: valueType, Template: template}}}
	result, err := db.PreviewGeneratedItems(core.PreviewRequest{Recipe: spec, Count: 3})
	if err != nil {
		panic(err)
	}
	return result
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	db := openWithItems(t, "p", "{count: 0}", 1)
	rapid.Check(t, func(t *rapid.T) {
		day := time.Unix(rapid.Int64Range(-2e9, 2e10).Draw(t, "second"), 0).UTC()
		from, to := day.Format(time.DateOnly), day.AddDate(0, 0, 400).Format(time.DateOnly)
		spec := core.GeneratorSpec{Table: "Things", Count: 402, Attributes: []core.AttributeTemplate{{Name: "p", Template: "{" + from + ".." + to + "}"}}}
		tooMany, _ := db.PreviewGeneratedItems(core.PreviewRequest{Recipe: spec})
		spec.Count--
		first, _ := db.PreviewGeneratedItems(core.PreviewRequest{Recipe: spec, Count: 20})
		if tooMany.Diagnostic == nil || first.Items[19].Get("p").Text() != day.AddDate(0, 0, 19).Format(time.DateOnly) {
			t.Fatalf("from %s: %v, %v", from, tooMany, first)
		}
	})
}

func TestDiagnostics(t *testing.T) {
	db := openWithItems(t, "p", "{count: 0}", 1)
	for _, c := range [][3]string{
		{"S", "a{1..", "placeholder"}, {"S", "{}", "placeholder"}, {"S", "{9..1}", "placeholder"}, {"S", "{1..2.5}", "placeholder"},
		{"S", "{2025-02-30..2025-03-05}", "placeholder"}, {"S", "{2025-01-01..}", "placeholder"}, {"S", "{1...5}", "placeholder"},
		{"S", "{1-100}", "placeholder"}, {"S", "{a,b}", "placeholder"},
		{"N", "{a|b}", "wrong-type"}, {"BOOL", "yes", "wrong-type"}, {"L", "a", "attribute"}, {"S", strings.Repeat("{a}", 300), "too-long"},
	} {
		if actual := string(core.AppendJSON(nil, previewTemplate(db, c[0], c[1]).Diagnostic)); !strings.Contains(actual, `"kind":"`+c[2]+`"`) {
			t.Errorf("%s %.20s: %s", c[0], c[1], actual)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"U{001..}#{id}", "{a=x|y}{a}{{", "{-1.50..2.25}", "{2025-01-01T00:00:00Z..2026-01-01T00:00:00Z}", "{uuid}"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, partitionKey, sortKey string) {
		db := openWithItems(t, "p s", "{count: 0}", 1)
		spec := core.GeneratorSpec{Table: "Things", Count: 5, Skewed: true, Attributes: []core.AttributeTemplate{{Name: "p", Template: partitionKey}, {Name: "s", Template: sortKey}}}
		err := generateItems(db, spec, 2)
		if count := getTableSummary(db).ItemCount; err == nil && count != 5 || err != nil && (count != 0 || !strings.HasPrefix(err.Error(), "ValidationException")) {
			t.Fatalf("%d items, and %v", count, err)
		}
	})
}
