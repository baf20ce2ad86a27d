package core_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

func TestTraceDescribesThrottles(t *testing.T) {
	const (
		provisionedTable = "Orders pk sk provisioned=1/1 lsi=Local,team gsi=Global,team"
		largePut         = `{TableName: "Orders", Item: {pk: "a", sk: "a", v: "x*400000"}}`
	)
	tests := []struct {
		name, table, settings, tableUpdate string
		// The request is repeated until it is throttled. Each $ in it is replaced by the attempt number.
		operation, request string
		expectedIndex      string
		expected           trace.ThrottleDetails
	}{
		{
			name: "table write", table: provisionedTable, operation: "PutItem", request: largePut,
			expected: trace.ThrottleDetails{Cause: "Provisioned", Kind: "write", Reason: "TableWriteProvisionedThroughputExceeded"},
		},
		{
			name: "GSI write", table: "Orders pk sk provisioned=1/1 gsi=Global,team", expectedIndex: "Global",
			operation: "PutItem", request: `{TableName: "Orders", Item: {pk: "a", sk: "a", team: "$", v: "x*50000"}}`,
			expected: trace.ThrottleDetails{
				Cause: "Provisioned", Kind: "write", BackPressure: true, Reason: "IndexWriteProvisionedThroughputExceeded",
			},
		},
		{
			name: "LSI write", table: "Orders pk sk provisioned=1/1 lsi=Local,team",
			operation: "PutItem", request: `{TableName: "Orders", Item: {pk: "a", sk: "a", team: "$", v: "x*50000"}}`,
			expected: trace.ThrottleDetails{Cause: "Provisioned", Kind: "write", Reason: "TableWriteProvisionedThroughputExceeded"},
		},
		{
			name: "GSI read", table: provisionedTable, expectedIndex: "Global",
			operation: "Scan", request: `{TableName: "Orders", IndexName: "Global"}`,
			expected: trace.ThrottleDetails{Cause: "Provisioned", Kind: "read", Reason: "IndexReadProvisionedThroughputExceeded"},
		},
		{
			name: "LSI read", table: provisionedTable, operation: "Scan", request: `{TableName: "Orders", IndexName: "Local"}`,
			expected: trace.ThrottleDetails{Cause: "Provisioned", Kind: "read", Reason: "TableReadProvisionedThroughputExceeded"},
		},
		{
			name: "hot partition", table: "Orders pk sk", operation: "PutItem", request: largePut,
			expected: trace.ThrottleDetails{Cause: "KeyRange", Kind: "write", Reason: "TableWriteKeyRangeThroughputExceeded"},
		},
		{
			name: "on-demand maximum", table: "Orders pk sk", operation: "PutItem", request: largePut,
			tableUpdate: `{TableName: "Orders", OnDemandThroughput: {MaxWriteRequestUnits: 1}}`,
			expected:    trace.ThrottleDetails{Cause: "MaxOnDemand", Kind: "write", Reason: "TableWriteMaxOnDemandThroughputExceeded"},
		},
		{
			name: "account limit", table: "Orders pk sk", settings: ", limits: {initialPartitions: 1000}",
			operation: "PutItem", request: `{TableName: "Orders", Item: {pk: "$", sk: "a", v: "x*400000"}}`,
			expected: trace.ThrottleDetails{Cause: "AccountLimit", Kind: "write", Reason: "TableWriteAccountLimitExceeded"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			db := enginetest.Open(t)
			db.MustConfigure("{throttle: true" + test.settings + "}")
			db.CreateTable(test.table)
			if test.tableUpdate != "" {
				db.MustSend("UpdateTable", test.tableUpdate)
			}
			throttle := repeatUntilThrottled(t, db, test.operation, test.request)
			if throttle.ThrottleDetails != test.expected || string(throttle.Index) != test.expectedIndex {
				t.Errorf("throttle = %+v, expected %+v in index %q", throttle, test.expected, test.expectedIndex)
			}
		})
	}
}

// repeatUntilThrottled sends request, with each $ replaced by the attempt number, and returns the first throttle traced.
func repeatUntilThrottled(t *testing.T, db enginetest.DB, operation, request string) trace.Throttle {
	t.Helper()
	const maxAttempts = 1000
	template := string(enginetest.ExpandNotation(request))
	for attempt := range maxAttempts {
		response := db.Call(operation, []byte(strings.ReplaceAll(template, "$", strconv.Itoa(attempt))), true)
		var decoded struct{ Throttles []trace.Throttle }
		if err := json.Unmarshal(response.Trace, &decoded); err != nil {
			t.Fatal(err)
		}
		if len(decoded.Throttles) > 0 {
			return decoded.Throttles[0]
		}
	}
	t.Fatalf("%s was not throttled in %d attempts", operation, maxAttempts)
	return trace.Throttle{}
}

func TestWarmThroughputRisesWithTrafficAndSplits(t *testing.T) {
	db := enginetest.Open(t)
	assertWarmWriteUnits := func(table, expected string) {
		t.Helper()
		description := string(db.MustSend("DescribeTable", `{TableName: "`+table+`"}`))
		if !strings.Contains(description, `"WriteUnitsPerSecond":`+expected+"}") {
			t.Errorf("expected %s warm write units in %s", expected, description)
		}
	}
	putLargeItem := func(table string, index int) {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: %q, Item: {pk: "%d", pad: "x*409000"}}`, table, index))
	}

	db.CreateTable("Served pk")
	// Each write of this item consumes 400 units, so the minute averages 3,000 a second.
	putLargeItem("Served", 1)
	for range 449 {
		db.MustSend("UpdateItem", `{TableName: "Served", Key: {pk: "1"}, UpdateExpression: "REMOVE absent"}`)
	}
	db.AdvanceClock(29 * 60_000)
	putLargeItem("Served", 1)
	assertWarmWriteUnits("Served", "4000")
	db.AdvanceClock(60_000)
	putLargeItem("Served", 1)
	assertWarmWriteUnits("Served", "6000")

	db.MustConfigure(`{limits: {partitionBytes: 500000}}`)
	db.CreateTable("Split pk provisioned=5/5")
	for index := range 3 {
		putLargeItem("Split", index)
	}
	assertWarmWriteUnits("Split", "3000")
	db.MustAudit()
}
