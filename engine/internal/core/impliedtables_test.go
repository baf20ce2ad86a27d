package core_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// summarizeDefinition formats a CreateTable request as "Table key:type … Index=key:type …".
func summarizeDefinition(t *testing.T, body []byte) string {
	type element struct{ AttributeName, AttributeType string }
	var definition struct {
		TableName                       string
		KeySchema, AttributeDefinitions []element
		GlobalSecondaryIndexes          []struct {
			IndexName string
			KeySchema []element
		}
	}
	if err := json.Unmarshal(body, &definition); err != nil {
		t.Fatal(err)
	}
	types := map[string]string{}
	for _, attribute := range definition.AttributeDefinitions {
		types[attribute.AttributeName] = attribute.AttributeType
	}
	formatKey := func(key []element) (text string) {
		for _, attribute := range key {
			text += " " + attribute.AttributeName + ":" + types[attribute.AttributeName]
		}
		return text
	}
	summary := definition.TableName + formatKey(definition.KeySchema)
	for _, index := range definition.GlobalSecondaryIndexes {
		summary += " " + index.IndexName + "=" + formatKey(index.KeySchema)[1:]
	}
	return summary
}

func TestInferTables(t *testing.T) {
	const s, n = `{"S":"a"}`, `{"N":"1"}`
	for _, test := range []struct{ operation, request, expected string }{
		{"GetItem", `{"TableName":"New","Key":{"year":` + n + `,"title":` + s + `}}`, "New year:N title:S"},
		{"DeleteItem", `{"TableName":"New","Key":{"SK":` + s + `,"PK":{"B":"AQ=="}}}`, "New PK:B SK:S"},
		{"PutItem", `{"TableName":"New","Item":{"ok":{"BOOL":true},"user":` + s + `,"age":` + n + `}}`, "New user:S"},
		{"PutItem", `{"TableName":"New","Item":{"name":` + s + `,"Id":` + n + `}}`, "New Id:N"},
		{"PutItem", `{"TableName":"New","Item":{"id":` + s + `,"sk":` + n + `,"pk":` + s + `}}`, "New pk:S sk:N"},
		{"PutItem", `{"TableName":"New","Item":{"a":` + s + `,"b":` + n + `},"ConditionExpression":"attribute_not_exists(b)"}`, "New b:N"},
		{
			"Query",
			`{"TableName":"New","KeyConditionExpression":"#d > :n AND u = :s","ExpressionAttributeNames":{"#d":"day"},
			"ExpressionAttributeValues":{":n":` + n + `,":s":` + s + `}}`,
			"New u:S day:N",
		},
		{
			"Query",
			`{"TableName":"New","IndexName":"ByTeam","KeyConditions":{"team":{"ComparisonOperator":"EQ","AttributeValueList":[` + n + `]}}}`,
			"New id:S ByTeam=team:N",
		},
		{"ExecuteStatement", `{"Statement":"SELECT * FROM \"New\" WHERE begins_with(t, 'x') AND u = ?","Parameters":[` + n + `]}`, "New u:N t:S"},
		{"ExecuteStatement", `{"Statement":"INSERT INTO \"New\" VALUE {'z': 1, 'a': 'x'}"}`, "New z:N"},
		{"BatchExecuteStatement", `{"Statements":[{"Statement":"DELETE FROM \"New\" WHERE u = 1 AND v > 2"}]}`, "New u:N"},
		{"BatchGetItem", `{"RequestItems":{"Old":{"Keys":[{"pk":` + s + `}]},"New":{"Keys":[{"k":` + n + `}]}}}`, "New k:N"},
		{
			"BatchWriteItem",
			`{"RequestItems":{"New":[{"PutRequest":{"Item":{"u":` + s + `,"v":` + s + `,"w":` + n + `}}},
			{"PutRequest":{"Item":{"u":` + s + `,"v":` + s + `,"w":{"N":"2"}}}}]}}`,
			"New u:S w:N",
		},
		{
			"TransactWriteItems",
			`{"TransactItems":[{"Put":{"TableName":"One","Item":{"a":` + s + `,"b":` + s + `}}},
			{"Delete":{"TableName":"One","Key":{"b":{"S":"c"}}}},{"Delete":{"TableName":"Two","Key":{"k":` + n + `}}}]}`,
			"One b:S; Two k:N",
		},
		{"Scan", `{"TableName":"New"}`, ""},
		{"ExecuteStatement", `{"Statement":"SELECT * FROM \"New\""}`, ""},
		{"GetItem", `{"TableName":"New","Key":{"id":1}}`, ""},
	} {
		db := enginetest.Open(t)
		db.CreateTable("Old pk")
		requests, _ := db.InferTables(core.PrintRequest{Operation: test.operation, Request: wire.Raw(test.request)})
		var summaries []string
		for _, request := range requests {
			body := wire.Marshal(nil, request)
			db.MustCall("CreateTable", body)
			summaries = append(summaries, summarizeDefinition(t, body))
		}
		if actual := strings.Join(summaries, "; "); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", test.request, actual, test.expected)
		} else if requests != nil {
			db.MustCall(test.operation, []byte(test.request))
		}
	}
}
