package core_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// sortIndexes calls SortValues with values, each of which is an attribute value in DynamoDB JSON or "null".
func sortIndexes(t *testing.T, values []string, descending bool) []int {
	t.Helper()
	var request core.SortValuesRequest
	text := fmt.Appendf(nil, `{"values": [%s], "descending": %t}`, strings.Join(values, ","), descending)
	if err := core.DecodeJSON(text, &request); err != nil {
		t.Fatal(err)
	}
	indexes, err := enginetest.Open(t).SortValues(request)
	if err != nil {
		t.Fatal(err)
	}
	return indexes
}

func TestSortValuesMatchesQueryOrder(t *testing.T) {
	const longNumber = "1234567890123456789012345678901234567"
	textsByType := map[string][]string{
		"S": {"😀", "Ａ", "a", "B", "é", "a\\n", "ab", "10", "9"},
		"N": {longNumber + "2", longNumber + "1", "-" + longNumber + "1", "-" + longNumber + "2", "10", "9", "0", "-0.5", "1E-130"},
		"B": {"/w==", "AA==", "+A==", "0A==", "aA==", "AAA="},
	}
	for valueType, texts := range textsByType {
		db := enginetest.Open(t)
		db.CreateTable("Sorted pk sk:" + valueType)
		var values []string
		for i, text := range texts {
			values = append(values, fmt.Sprintf(`{"%s": "%s"}`, valueType, text))
			db.MustCall("PutItem", fmt.Appendf(nil, `{"TableName": "Sorted", "Item": {"pk": {"S": "a"}, "sk": %s, "index": {"N": "%d"}}}`, values[i], i))
		}
		for _, descending := range []bool{false, true} {
			body := db.MustSend("Query", fmt.Sprintf(
				`{TableName: "Sorted", KeyConditionExpression: "pk = :a", ExpressionAttributeValues: {:a: "a"}, ScanIndexForward: %t}`, !descending))
			var response struct {
				Items []struct {
					Index struct {
						N int `json:",string"`
					}
				}
			}
			if err := json.Unmarshal(body, &response); err != nil {
				t.Fatal(err)
			}
			var expected []int
			for _, item := range response.Items {
				expected = append(expected, item.Index.N)
			}
			if actual := sortIndexes(t, values, descending); !slices.Equal(actual, expected) {
				t.Errorf("type %s, descending %t: indexes = %v, but Query returned %v", valueType, descending, actual, expected)
			}
		}
	}
}

func TestSortValuesOrdersEveryPairOfTypesAndContainers(t *testing.T) {
	ascendingValues := []string{
		`{"N": "20"}`, `{"S": ""}`, `{"S": "10"}`, `{"B": "AA=="}`, `{"BOOL": false}`, `{"BOOL": true}`, `{"NULL": true}`,
		`{"NS": ["30", "9"]}`, `{"NS": ["10"]}`, `{"SS": ["a"]}`, `{"BS": ["AA=="]}`,
		`{"L": []}`, `{"L": [{"N": "9"}]}`, `{"L": [{"N": "9"}, {"NULL": true}]}`, `{"L": [{"N": "10"}]}`, `{"L": [{"S": "1"}]}`,
		`{"M": {}}`, `{"M": {"a": {"S": "long"}}}`, `{"M": {"a": {"S": "z"}}}`, `{"M": {"b": {"N": "1"}}}`,
	}
	for i, lesser := range ascendingValues {
		for _, greater := range ascendingValues[i+1:] {
			if sortIndexes(t, []string{greater, lesser}, false)[0] != 1 || sortIndexes(t, []string{lesser, greater}, true)[0] != 1 {
				t.Errorf("%s does not sort before %s", lesser, greater)
			}
		}
	}
}

func TestSortValuesIsStableAndPutsMissingValuesLast(t *testing.T) {
	// Go sorts short slices by insertion, which is stable anyway, so the input must be long.
	const repeatCount = 50
	values := slices.Repeat([]string{"null", `{"N": "2"}`, `{"N": "1.5"}`, `{"N": "1.50"}`}, repeatCount)
	var missing, greater, lesser []int
	for i := 0; i < len(values); i += 4 {
		missing = append(missing, i)
		greater = append(greater, i+1)
		lesser = append(lesser, i+2, i+3)
	}
	if actual, expected := sortIndexes(t, values, false), slices.Concat(lesser, greater, missing); !slices.Equal(actual, expected) {
		t.Errorf("ascending indexes = %v, expected %v", actual, expected)
	}
	if actual, expected := sortIndexes(t, values, true), slices.Concat(greater, lesser, missing); !slices.Equal(actual, expected) {
		t.Errorf("descending indexes = %v, expected %v", actual, expected)
	}
}
