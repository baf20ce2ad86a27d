package wire

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/attr"
)

type embeddedArgument struct {
	Label string `json:"label"`
}

type testArgument struct {
	embeddedArgument
	Count   int                   `json:"count"`
	Budget  *float64              `json:"budget,omitzero"`
	Ordered bool                  `json:"ordered"`
	Items   []attr.Item           `json:"items"`
	Values  map[string]attr.Value `json:"values"`
	Request Raw                   `json:"request,omitzero"`
}

func TestUnmarshalReversesMarshal(t *testing.T) {
	const defaults = `{"label":"","count":0,"ordered":false,"items":[],"values":{}}`
	const complete = `{"label":"\"é","count":-3,"budget":0.5,"ordered":true,"items":[{"a":{"L":[{"S":"x"}]}},{}],` +
		`"values":{"n":{"N":"1.5"}},"request":{"Limit": [1e400]}}`
	for input, expected := range map[string]string{
		complete: complete,
		strings.Replace(complete, "1.5", "1.50", 1): complete,
		`{"unknown":[{}],"budget":null}`:            defaults,
		`null`:                                      defaults,
	} {
		var argument testArgument
		if err := Unmarshal([]byte(input), &argument); err != nil {
			t.Errorf("Unmarshal(%s) failed: %v", input, err)
		} else if actual := string(Marshal(nil, argument)); actual != expected {
			t.Errorf("Unmarshal(%s) = %s, expected %s", input, actual, expected)
		}
	}
}

func TestUnmarshalRejectsInvalidInput(t *testing.T) {
	for input, expected := range map[string]string{
		`[]`:                         "argument has the wrong type",
		`{"count":1.5}`:              "argument/count has the wrong type",
		`{"count":"1"}`:              "argument/count has the wrong type",
		`{"budget":true}`:            "argument/budget has the wrong type",
		`{"label":1}`:                "argument/label has the wrong type",
		`{"items":[{},"text"]}`:      "argument/items/1 has the wrong type",
		`{"values":{"n":{"N":"x"}}}`: "numeric value",
		`{"items":[{"a":{}}]}`:       "Supplied AttributeValue is empty",
		`{"items":[{},`:              "not valid JSON",
		`{"count":1`:                 "not valid JSON",
	} {
		if err := Unmarshal([]byte(input), new(testArgument)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("Unmarshal(%s) returned %v, expected an error with %q", input, err, expected)
		}
	}
}
