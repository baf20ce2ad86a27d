package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func TestDefinitionRoundTrips(t *testing.T) {
	request := enginetest.ExpandNotation(`{TableName: "Everything", BillingMode: "PAY_PER_REQUEST",
		AttributeDefinitions: [{AttributeName: "pk", AttributeType: "S"}, {AttributeName: "sk", AttributeType: "N"}, {AttributeName: "b", AttributeType: "B"}],
		KeySchema: [{AttributeName: "pk", KeyType: "HASH"}, {AttributeName: "sk", KeyType: "RANGE"}],
		LocalSecondaryIndexes: [{IndexName: "Local", Projection: {ProjectionType: "INCLUDE", NonKeyAttributes: ["a"]},
			KeySchema: [{AttributeName: "pk", KeyType: "HASH"}, {AttributeName: "b", KeyType: "RANGE"}]}],
		GlobalSecondaryIndexes: [{IndexName: "Global", Projection: {ProjectionType: "ALL"}, OnDemandThroughput: {MaxReadRequestUnits: 7},
			KeySchema: [{AttributeName: "sk", KeyType: "HASH"}, {AttributeName: "b", KeyType: "HASH"}]}],
		WarmThroughput: {ReadUnitsPerSecond: 15000, WriteUnitsPerSecond: 4000},
		TableClass: "STANDARD_INFREQUENT_ACCESS", DeletionProtectionEnabled: true, Tags: [{Key: "team", Value: "a"}],
		StreamSpecification: {StreamEnabled: true, StreamViewType: "OLD_IMAGE"},
		SSESpecification: {Enabled: true, SSEType: "KMS", KMSMasterKeyId: "arn:aws:kms:eu-west-1:111122223333:key/k"}}`)
	db := enginetest.Open(t)
	db.MustCall("CreateTable", request)
	tables, err := db.Tables()
	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := enginetest.FormatNotation(core.AppendJSON(nil, tables[0].Definition)), enginetest.FormatNotation(request); actual != expected {
		t.Errorf("got\n%s\nexpected\n%s", actual, expected)
	}
}

// The 4 MB limit applies to the request, not to the stored items that it accesses.
func TestTransactionSizeLimit(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Large pk")
	transact := func(count int, action string) string {
		actions := make([]string, count)
		for i := range actions {
			actions[i] = fmt.Sprintf(action, i)
		}
		return enginetest.FormatResponse(db.Call("TransactWriteItems", enginetest.ExpandNotation("{TransactItems: ["+strings.Join(actions, ",")+"]}"), false))
	}
	const put = `{Put: {TableName: "Large", Item: {pk: "%d", pad: "x*400000"}}}`
	if actual := transact(11, put); !strings.Contains(actual, "cannot exceed 4MB. Payload Size: 4400067") {
		t.Errorf("4.4 MB of puts: %s", actual)
	}
	db.MustSend("PutItem", `{TableName: "Large", Item: {pk: "10", pad: "x*400000"}}`)
	if actual := transact(10, put) + transact(11, `{Delete: {TableName: "Large", Key: {pk: "%d"}}}`); actual != "{}\n{}\n" {
		t.Errorf("4.0 MB of puts, then deleting 4.4 MB: %s", actual)
	}
}

func TestBulkChangeAcceptsStoredTagsAndHasNoWaitingPeriods(t *testing.T) {
	const definition = `{TableName: "Stored", BillingMode: "PAY_PER_REQUEST", AttributeDefinitions: [{AttributeName: "pk", AttributeType: "S"}],
		KeySchema: [{AttributeName: "pk", KeyType: "HASH"}], Tags: [{Key: "why?", Value: "a"}, {Key: "AWS:share", Value: "50%"}]}`
	const resource = `ResourceArn: "arn:aws:dynamodb:us-east-1:000000000000:table/Stored"`
	db := enginetest.Open(t)
	db.MustConfigure("{lagMs: 1000}")
	setTimeToLive := func(enabled string) {
		db.MustSend("UpdateTimeToLive", `{TableName: "Stored", TimeToLiveSpecification: {Enabled: `+enabled+`, AttributeName: "until"}}`)
	}
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	db.MustSend("CreateTable", definition)
	db.MustSend("Rebuild", `{TableName: "Stored", Definition: `+definition+`}`)
	setTimeToLive("true")
	setTimeToLive("false")
	db.Commit()
	setTimeToLive("true")
	db.MustSend("UntagResource", "{"+resource+`, TagKeys: ["why?"]}`)
	if actual := string(db.MustSend("ListTagsOfResource", "{"+resource+"}")); actual != `{"Tags":[{"Key":"AWS:share","Value":"50%"}]}` {
		t.Errorf("ListTagsOfResource returned %s, expected the stored tag that remains", actual)
	}
}
