package pattern_test

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/pattern"
)

// openWork returns a database with entities. No entity belongs to its indexes ByPlan, which has an item, and Unused.
func openWork(t *testing.T) enginetest.DB {
	db := enginetest.Open(t)
	db.CreateTable("Work PK:S SK:S gsi=ByOwner,Owner:S,KEYS_ONLY gsi=ByPlan,plan:S gsi=Unused,unused:S")
	db.MustSend("PutItem", `{TableName: "Work", Item: {PK: "TENANT#a", SK: "META", plan: "free"}}`)
	db.MustSend("PutItem", `{TableName: "Work", Item: {PK: "TENANT#a", SK: "PROJECT#0042", Owner: "USER#u", title: "x"}}`)
	const design = `{"entities": [
		{"name": "Tenant", "table": "Work", "keys": {"PK": "TENANT#{tenantId}", "SK": "META"}},
		{"name": "User", "table": "Work", "keys": {"PK": "TENANT#{tenantId}", "SK": "USER#{userId}"}},
		{"name": "Project", "table": "Work", "keys": {"PK": "TENANT#{tenantId}", "SK": "PROJECT#{serial:4}", "Owner": "USER#{userId}"}}]}`
	if _, err := db.SetDocument(core.Document{Name: "design", Text: design}); err != nil {
		t.Fatal(err)
	}
	return db
}

// summarizeFailures returns the code of each failure, with its nearest template.
func summarizeFailures(failures []pattern.Failure) string {
	var words []string
	for _, failure := range failures {
		words = append(words, string(failure.Code))
		if failure.Mismatch != nil && failure.Mismatch.Nearest != nil {
			words = append(words, failure.Mismatch.Nearest.Template)
		}
	}
	return strings.Join(words, " ")
}

func TestEveryRequestFormIsComparedWithTheEntities(t *testing.T) {
	db := openWork(t)
	const key, goodKey = `{PK: "TENANT#a", SK: "$SK"}`, `{PK: "TENANT#a", SK: "META"}`
	const keyed, where = `{TableName: "Work", Key: ` + key + `}`, `WHERE PK = 'TENANT#a' AND SK = '$SK'`
	const insert = `{Statement: "INSERT INTO \"Work\" VALUE {'PK': 'TENANT#b', 'SK': '$SK'}"}`
	for _, c := range []struct{ operation, request, code string }{
		{"GetItem", keyed, "key"},
		{"Query", `{TableName: "Work", KeyConditionExpression: "PK = :p AND begins_with(SK, :s)", ExpressionAttributeValues: {:p: "TENANT#a", :s: "$SK"}}`, "key"},
		{"Query", `{TableName: "Work", KeyConditions: {PK: {ComparisonOperator: "EQ", AttributeValueList: [{S: "TENANT#a"}]}, SK: {ComparisonOperator: "BETWEEN", AttributeValueList: [{S: "$SK"}, {S: "$SK~"}]}}}`, "key"},
		{"ExecuteStatement", `{Statement: "SELECT * FROM \"Work\" WHERE PK = 'TENANT#a' AND SK IN ['META', '$SK']"}`, "key"},
		{"BatchGetItem", `{RequestItems: {Work: {Keys: [` + goodKey + `, ` + key + `]}}}`, "key"},
		{"TransactGetItems", `{TransactItems: [{Get: ` + keyed + `}]}`, "key"},
		{"BatchExecuteStatement", `{Statements: [{Statement: "SELECT * FROM \"Work\" ` + where + `"}]}`, "key"},
		{"DeleteItem", keyed, "key"},
		{"ExecuteStatement", `{Statement: "DELETE FROM \"Work\" ` + where + `"}`, "key"},
		{"BatchWriteItem", `{RequestItems: {Work: [{DeleteRequest: {Key: ` + key + `}}]}}`, "key"},
		{"TransactWriteItems", `{TransactItems: [{ConditionCheck: {TableName: "Work", Key: ` + key + `, ConditionExpression: "attribute_not_exists(x)"}}]}`, "key"},
		{"PutItem", `{TableName: "Work", Item: ` + key + `}`, "item"},
		{"UpdateItem", `{TableName: "Work", Key: ` + key + `, AttributeUpdates: {title: {Action: "PUT", Value: {S: "y"}}}}`, "item"},
		{"BatchWriteItem", `{RequestItems: {Work: [{PutRequest: {Item: ` + key + `}}]}}`, "item"},
		{"TransactWriteItems", `{TransactItems: [{Put: {TableName: "Work", Item: ` + key + `}}]}`, "item"},
		{"ExecuteStatement", insert, "item"},
		{"ExecuteTransaction", `{TransactStatements: [` + insert + `]}`, "item"},
		{"BatchExecuteStatement", `{Statements: [` + insert + `]}`, "item"},
	} {
		for sortKey, expected := range map[string]string{"PROJECT#0042": "", "PROJCT#0042": c.code + " PROJECT#{serial:4}"} {
			request := strings.ReplaceAll(c.request, "$SK", sortKey)
			if actual := summarizeFailures(runCheck(t, db, c.operation, request, "").Result.Failures); actual != expected {
				t.Errorf("%s %s: failures %q, expected %q", c.operation, request, actual, expected)
			}
		}
	}
}

func TestDefaultFailures(t *testing.T) {
	db := openWork(t)
	statement := func(text string) string { return `{Statement: "` + text + `"}` }
	const selectAll = "SELECT * FROM \\\"Work\\\" WHERE PK = 'TENANT#a'"
	const countQuery = `{TableName: "Work", Select: "COUNT", KeyConditionExpression: "PK = :p", ExpressionAttributeValues: {:p: "TENANT#z"}}`
	for _, c := range []struct{ operation, request, members, expected string }{
		{"ExecuteStatement", statement(selectAll + " AND begins_with(SK, 'USER#')"), "", "empty"},
		{"ExecuteStatement", statement(selectAll + " AND begins_with(SK, 'USER#')"), `,"expected":[]`, ""},
		{"ExecuteStatement", statement(selectAll + " AND begins_with(SK, 'USR#')"), `,"expected":[]`, "key USER#{userId}"},
		{"ExecuteStatement", statement(selectAll + " AND begins_with(SK, 'PROJ#')"), "", "key PROJECT#{serial:4}"},
		{"ExecuteStatement", statement("SELECT * FROM \\\"Work\\\" WHERE PK = 'tenant#a'"), "", "key TENANT#{tenantId}"},
		{"ExecuteStatement", statement(selectAll + " AND title = 'y'"), "", "empty"},
		{"ExecuteStatement", statement(selectAll + " AND title = '{title}'"), "", "parameter"},
		{"ExecuteStatement", statement(selectAll + " AND title = '{title}'"), `,"parameters":{"title":""}`, "parameter"},
		{"ExecuteStatement", statement(selectAll + " AND title = '{title}'"), `,"parameters":{"title":"{title}"}`, "parameter"},
		{"ExecuteStatement", statement(selectAll + " AND SK = 'PROJECT#{n:4}'"), `,"parameters":{"n":"42"}`, ""},
		{"ExecuteStatement", statement(selectAll + " AND SK = 'PROJECT#{n:4}'"), `,"parameters":{"n":"x"}`, "error"},
		{"ExecuteStatement", statement("SELECT * FROM \\\"Work\\\".ByPlan WHERE plan = 'free'"), "", ""},
		{"ExecuteStatement", statement("SELECT * FROM \\\"Work\\\".Unused WHERE unused = 'x'"), `,"expected":[]`, "key"},
		{"ExecuteStatement", statement("UPDATE \\\"Work\\\" SET Owner = 'USR#u' WHERE PK = 'TENANT#a' AND SK = 'PROJECT#0042'"), "", "item USER#{userId}"},
		{"BatchExecuteStatement", `{Statements: [` + statement("INSERT INTO \\\"Work\\\" VALUE {'PK': 'TENANT#a', 'SK': 'META'}") + `]}`, "", "error"},
		{"Query", countQuery, "", "empty"},
		{"Query", countQuery, `,"expected":[]`, ""},
		{"Query", countQuery, `,"expected":[{"Count":{"N":"0"}}]`, ""},
	} {
		if actual := summarizeFailures(runCheck(t, db, c.operation, c.request, c.members).Result.Failures); actual != c.expected {
			t.Errorf("%s %s: failures %q, expected %q", c.request, c.members, actual, c.expected)
		}
	}
}

func TestStepsDescribeTheirAccesses(t *testing.T) {
	const owned = `{Statement: "SELECT SK FROM \"Work\".ByOwner WHERE Owner = 'USER#u'"}`
	const tenant = `{TableName: "Work", KeyConditionExpression: "#p = :p AND SK <= :s", FilterExpression: "title <> :t", ProjectionExpression: "title",
		ExpressionAttributeNames: {#p: "PK"}, ExpressionAttributeValues: {:p: "TENANT#{blog}", :s: "PROJECT#{step1.serial:4}", :t: "a"}}`
	result := runCheck(t, openWork(t), "ExecuteStatement", owned, formatNextSteps(formatStep("Query", tenant))).Result
	first, second := result.Steps[0], result.Steps[1]
	assertJSON(t, "failures", result.Failures, `[]`)
	assertJSON(t, "step 1", []any{first.Accesses, first.Entities},
		`[[{"table":"Work","index":"ByOwner","keyCondition":"Owner = \"USER#u\""}],[{"table":"Work","name":"Project"}]]`)
	assertJSON(t, "step 2", []any{second.Accesses, second.Entities},
		`[[{"table":"Work","index":null,"keyCondition":"PK = \"TENANT#{blog}\" AND SK <= \"PROJECT#{step1.serial:4}\"","filter":"title <> \"a\""}],`+
			`[{"table":"Work","name":"Tenant"},{"table":"Work","name":"Project"}]]`)
}
