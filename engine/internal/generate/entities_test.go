package generate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const saasEntities = `
{"name": "Comment", "keys": {"PK": "TENANT#{tenantId}#TASK#{taskId}", "SK": "COMMENT#{createdAt}"}},
{"name": "Tenant", "keys": {"PK": "TENANT#{tenantId}", "SK": "META"}},
{"name": "User", "keys": {"PK": "TENANT#{tenantId}", "SK": "USER#{userId}", "GSI1PK": "EMAIL#{email}", "GSI1SK": "TENANT#{tenantId}"}},
{"name": "Project", "keys": {"PK": "TENANT#{tenantId}", "SK": "PROJECT#{projectId}"}},
{"name": "Task", "keys": {"PK": "TENANT#{tenantId}#PROJECT#{projectId}", "SK": "TASK#{taskId}", "GSI1PK": "TENANT#{tenantId}#USER#{userId}",
	"GSI1SK": "DUE#{dueDate}", "GSI2PK": "TENANT#{tenantId}#STATUS#{status}", "GSI2SK": "{updatedAt}"}},
{"name": "Invoice", "keys": {"PK": "TENANT#{tenantId}", "SK": "INVOICE#{month}", "GSI2PK": "INVOICE#UNPAID", "GSI2SK": "{dueDate}"}}`

const enrolmentEntities = `
{"name": "Student", "keys": {"PK": "S#{studentId}", "SK": "S#{studentId}"}},
{"name": "Course", "keys": {"PK": "C#{courseId}", "SK": "C#{courseId}"}},
{"name": "Enrolment", "keys": {"PK": "S#{studentId}", "SK": "E#{courseId}"}},
{"name": "Settings", "keys": {"PK": "S#{studentId}", "SK": "SETTINGS"}}`

// record is an item with its values as text.
type record = map[string]string

func openDesign(t enginetest.T, entities string) enginetest.DB {
	t.Helper()
	db := enginetest.Open(t)
	db.CreateTable("Things PK SK gsi=GSI1,GSI1PK:S,GSI1SK:S gsi=GSI2,GSI2PK:S,GSI2SK:S")
	design := `{"entities": [` + strings.ReplaceAll(entities, `{"name"`, `{"table": "Things", "name"`) + `]}`
	if _, err := db.SetDocument(core.Document{Name: "design", Text: design}); err != nil {
		t.Fatalf("%v", err)
	}
	return db
}

// generateEntities generates atomically, in batches of batchSize. members is the JSON of the spec without its table.
func generateEntities(db enginetest.DB, members string, batchSize int) error {
	var spec core.EntityGeneratorSpec
	if err := core.DecodeJSON([]byte(`{"table": "Things", `+members+`}`), &spec); err != nil {
		return err
	}
	_ = db.Begin()
	err := db.StartEntityGeneration(spec)
	for isDone := false; err == nil && !isDone; {
		batch, stepError := db.StepEntityGeneration(core.EntityBatchRequest{Count: batchSize})
		isDone, err = batch.IsDone, stepError
	}
	if err != nil {
		db.Rollback()
	}
	db.Commit()
	return err
}

func mustGenerateEntities(t enginetest.T, db enginetest.DB, members string) {
	t.Helper()
	if err := generateEntities(db, members, 100); err != nil {
		t.Fatalf("%s: %v", members, err)
	}
}

// scanRecords returns the items whose sort key starts with prefix.
func scanRecords(db enginetest.DB, prefix string) (records []record) {
	var page struct{ Items []map[string]map[string]any }
	if err := json.Unmarshal(db.MustSend("Scan", `{TableName: "Things"}`), &page); err != nil {
		panic(err)
	}
	for _, item := range page.Items {
		r := record{}
		for name, typed := range item {
			for _, value := range typed {
				r[name] = fmt.Sprint(value)
			}
		}
		if strings.HasPrefix(r["SK"], prefix) {
			records = append(records, r)
		}
	}
	return records
}

// countBy counts records by their values of the attributes names.
func countBy(records []record, names ...string) map[string]int {
	counts := map[string]int{}
	for _, r := range records {
		text := ""
		for _, name := range names {
			text += r[name] + " "
		}
		counts[text]++
	}
	return counts
}

func requireParents(t enginetest.T, db enginetest.DB, childPrefix, parentPrefix string, names ...string) {
	t.Helper()
	parents := countBy(scanRecords(db, parentPrefix), names...)
	for reference := range countBy(scanRecords(db, childPrefix), names...) {
		if parents[reference] != 1 {
			t.Fatalf("%s refers to %d items %s with %s", childPrefix, parents[reference], parentPrefix, reference)
		}
	}
}

func requireSaasIntegrity(t enginetest.T, db enginetest.DB) {
	t.Helper()
	for _, prefix := range []string{"USER#", "PROJECT#", "TASK#", "INVOICE#"} {
		requireParents(t, db, prefix, "META", "tenantId")
	}
	requireParents(t, db, "TASK#", "PROJECT#", "tenantId", "projectId")
	requireParents(t, db, "TASK#", "USER#", "tenantId", "userId")
	requireParents(t, db, "COMMENT#", "TASK#", "tenantId", "taskId")
	requireParents(t, db, "USER#", "USER#", "GSI1PK")
	for _, r := range scanRecords(db, "") {
		kind, _, _ := strings.Cut(r["SK"], "#")
		if (r["GSI1PK"] != "") != (kind == "USER" || kind == "TASK") || (r["GSI2PK"] != "") != (kind == "TASK" || kind == "INVOICE") {
			t.Fatalf("wrong index keys in %v", r)
		}
	}
}

func TestEntitiesFollowTheDesign(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		db, expectedCount := openDesign(t, saasEntities), 0
		for range 2 {
			counts := map[string]int{}
			for _, name := range []string{"Tenant", "User", "Project", "Task", "Comment", "Invoice"} {
				counts[name] = rapid.IntRange(1, 8).Draw(t, name)
				expectedCount += counts[name]
			}
			text, _ := json.Marshal(counts)
			mustGenerateEntities(t, db, fmt.Sprintf(`"counts": %s, "seed": %d, "skewed": %v`, text, rapid.Int32().Draw(t, "seed"), rapid.Bool().Draw(t, "skewed")))
		}
		requireSaasIntegrity(t, db)
		if actual := len(scanRecords(db, "")); actual != expectedCount {
			t.Fatalf("item count = %d, expected %d", actual, expectedCount)
		}
	})
}

func TestOmittedParentsAreAdded(t *testing.T) {
	db := openDesign(t, saasEntities)
	mustGenerateEntities(t, db, `"counts": {"Tenant": 5, "Task": 400}`)
	requireSaasIntegrity(t, db)
	actual := []int{len(scanRecords(db, "META")), len(scanRecords(db, "TASK#")), len(scanRecords(db, "USER#")), len(scanRecords(db, "INVOICE#"))}
	if expected := []int{5, 400, 40, 0}; !slices.Equal(actual, expected) {
		t.Errorf("counts = %v, expected %v", actual, expected)
	}
}

func TestChildrenAreEvenOrSkewed(t *testing.T) {
	for _, skewed := range []bool{false, true} {
		db := openDesign(t, saasEntities)
		mustGenerateEntities(t, db, fmt.Sprintf(`"counts": {"Tenant": 5, "Project": 20, "User": 40, "Task": 400}, "skewed": %v`, skewed))
		for name, evenCount := range map[string]int{"projectId": 20, "userId": 10} {
			maxCount := slices.Max(slices.Collect(maps.Values(countBy(scanRecords(db, "TASK#"), name))))
			if skewed && maxCount < 2*evenCount || !skewed && maxCount != evenCount {
				t.Errorf("skewed = %v: a %s has %d tasks", skewed, name, maxCount)
			}
		}
	}
}

func TestEntitiesDependOnSeedNotOnBatchSize(t *testing.T) {
	generateRecords := func(seed string, batchSize int) []record {
		db := openDesign(t, saasEntities)
		if err := generateEntities(db, `"counts": {"Comment": 50}, "seed": `+seed, batchSize); err != nil {
			t.Fatal(err)
		}
		return scanRecords(db, "")
	}
	if first := generateRecords("1", 1); !reflect.DeepEqual(first, generateRecords("1", 1000)) || reflect.DeepEqual(first, generateRecords("2", 1)) {
		t.Error("expected the same items for the same seed only")
	}
}

func TestEveryPairOfParentsCanBeUsed(t *testing.T) {
	db := openDesign(t, enrolmentEntities)
	mustGenerateEntities(t, db, `"counts": {"Student": 30, "Course": 20, "Enrolment": 600, "Settings": 30}, "skewed": true`)
	requireParents(t, db, "E#", "S#", "studentId")
	requireParents(t, db, "E#", "C#", "courseId")
	for _, r := range scanRecords(db, "S#") {
		if r["PK"] != r["SK"] {
			t.Errorf("PK differs from SK in %v", r)
		}
	}
}

func TestCyclicReferencesExist(t *testing.T) {
	db := openDesign(t, `{"name": "User", "keys": {"PK": "{userId}", "SK": "USER"}, "attributes": {"teamId": "S"}},
		{"name": "Team", "keys": {"PK": "{teamId}", "SK": "TEAM"}, "attributes": {"userId": "S"}},
		{"name": "Membership", "keys": {"PK": "{teamId}", "SK": "M#{userId}"}}`)
	mustGenerateEntities(t, db, `"counts": {"User": 40, "Membership": 100}`)
	requireParents(t, db, "M#", "TEAM", "teamId")
	requireParents(t, db, "M#", "USER", "userId")
	requireParents(t, db, "USER", "TEAM", "teamId")
	requireParents(t, db, "TEAM", "USER", "userId")
}

func TestChildrenInheritIdentifiersThatHaveNoEntity(t *testing.T) {
	db := openDesign(t, `{"name": "Invoice", "keys": {"PK": "O#{orderId}", "SK": "I#{invoiceId}"}},
		{"name": "Payment", "keys": {"PK": "O#{orderId}", "SK": "P#{paymentId}", "GSI1PK": "{invoiceId}", "GSI1SK": "P"}}`)
	mustGenerateEntities(t, db, `"counts": {"Invoice": 40, "Payment": 80}`)
	requireParents(t, db, "P#", "I#", "orderId", "invoiceId")
}

func TestValuesRepeatAndOptionalKeysAreSparse(t *testing.T) {
	db := openDesign(t, `{"name": "Order", "identity": ["orderId"], "optional": ["shippedAt"],
		"attributes": {"total": "N", "note": "S", "gift": "BOOL", "lines": "L", "address": "M", "sizes": "NS", "photo": "B"},
		"keys": {"PK": "{orderId}", "SK": "O", "GSI1PK": "C#{customerId}", "GSI1SK": "{total:2}", "GSI2PK": "S#{orderId%4}", "GSI2SK": "{shippedAt}"}}`)
	mustGenerateEntities(t, db, `"counts": {"Order": 200}, "attributeBytes": {"note": 500}`)
	orders := scanRecords(db, "")
	shards := countBy(orders, "GSI2PK")
	if customerCount := len(countBy(orders, "GSI1PK")); customerCount > 25 || len(countBy(orders, "GSI1PK", "GSI1SK")) == 200 {
		t.Errorf("%d customers; expected about 20, with tied totals", customerCount)
	}
	if first := slices.Sorted(maps.Keys(countBy(orders, "shippedAt")))[1]; !strings.HasPrefix(first, "2025-01-") {
		t.Errorf("the first timestamp is %s, expected one in January 2025", first)
	}
	if len(shards) != 5 || shards[" "] != countBy(orders, "shippedAt")[" "] || len(orders[0]["note"]) != 500 {
		t.Errorf("shards = %v, first order = %v", shards, orders[0])
	}
}

func TestInvalidEntityCountsAreRejected(t *testing.T) {
	for counts, expected := range map[string]string{
		`"Studnet": 1`:                              "names the entity Studnet",
		`"Student": 1.5`:                            "The count of Student must be an integer",
		`"Student": null`:                           "The count of Student must be an integer",
		`"Student": 600000, "Course": 600000`:       "The sum of counts",
		`"Course": 0, "Enrolment": 1`:               "Raise the count of Course",
		`"Student": 3, "Settings": 4`:               "Only 3 of 4 items of Settings",
		`"Student": 3, "Course": 2, "Enrolment": 7`: "Only 6 of 7 items of Enrolment",
	} {
		db := openDesign(t, enrolmentEntities)
		err := generateEntities(db, `"counts": {`+counts+`}`, 100)
		if err == nil || !strings.Contains(err.Error(), expected) || len(scanRecords(db, "")) > 0 {
			t.Errorf("%s: error = %v, expected %q and no items", counts, err, expected)
		}
	}
}

func TestMissingCountsAreRejected(t *testing.T) {
	err := generateEntities(openDesign(t, enrolmentEntities), `"count": {"Student": 1}`, 100)
	if err == nil || !strings.Contains(err.Error(), "needs counts") {
		t.Errorf("error = %v, expected one that names counts", err)
	}
}
