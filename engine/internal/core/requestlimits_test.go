package core_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func repeatElement(element string, count int) string {
	return "[" + strings.Repeat(element+",", count-1) + element + "]"
}

func TestBatchGetItemLimitsTheJSONOfItsResponse(t *testing.T) {
	const itemCount = 12
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {initialPartitions: 64}}")
	db.CreateTable("Lists pk:N")
	var keys []string
	for i := range itemCount {
		key := `"pk":{"N":"` + strconv.Itoa(i) + `"}`
		keys = append(keys, "{"+key+"}")
		// The item's size is 44 KB, and its JSON in a response is 2 MB.
		db.MustCall("PutItem", []byte(`{"TableName":"Lists","Item":{`+key+`,"v":{"L":`+repeatElement(`{"N":"1e125"}`, 15_000)+`}}}`))
	}
	requestItems := `{"Lists":{"ConsistentRead":true,"Keys":[` + strings.Join(keys, ",") + `]}}`
	for _, expectedCount := range []int{8, itemCount - 8} {
		body := db.MustCall("BatchGetItem", []byte(`{"ReturnConsumedCapacity":"TOTAL","RequestItems":`+requestItems+`}`))
		var response struct {
			Responses        map[string][]json.RawMessage
			UnprocessedKeys  json.RawMessage
			ConsumedCapacity []struct{ CapacityUnits float64 }
		}
		if err := json.Unmarshal(body, &response); err != nil {
			t.Fatal(err)
		}
		count, units := len(response.Responses["Lists"]), response.ConsumedCapacity[0].CapacityUnits
		if len(body) > 16<<20 || count != expectedCount || units != float64(11*expectedCount) {
			t.Fatalf("the response has %d bytes, %d items and %v units, expected %d items of 11 units", len(body), count, units, expectedCount)
		}
		requestItems = string(response.UnprocessedKeys)
	}
	if requestItems != "{}" {
		t.Errorf("UnprocessedKeys = %s, expected none", requestItems)
	}
}

func TestParsingStopsAtTheNodeLimitAndOnAnExhaustedHeap(t *testing.T) {
	isExhausted := false
	testEngine := core.Engine{IsHeapExhausted: func() bool { return isExhausted }}
	db := enginetest.Open(t)
	db.DB = testEngine.Open(core.Options{})
	expectError := func(keyCount int, expected string) {
		t.Helper()
		request := `{"RequestItems":{"Lists":{"Keys":` + repeatElement("{}", keyCount) + `}}}`
		if actual := enginetest.FormatResponse(db.Call("BatchGetItem", []byte(request), false)); !strings.Contains(actual, expected) {
			t.Errorf("%d keys: the response is %.200s, expected %s", keyCount, actual, expected)
		}
	}
	expectError(600_000, "ValidationException: The request has at least 524288 members")
	expectError(20_000, "Member must have length less than or equal to 100")
	isExhausted = true
	expectError(20_000, "MemoryLimitExceededException")
}
