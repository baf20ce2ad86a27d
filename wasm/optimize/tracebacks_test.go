package main

import (
	"reflect"
	"testing"
)

var testSymbols = runtimeSymbols{
	calleeKinds: map[int]calleeKind{3: leafFunction, 4: otherCheckFailure, 5: boundsCheckFailure, 6: stackGrowth, 7: nilCheckFailure},
	sigpanic:    7, panicwrap: 8, sigpanicFuncID: 19, wrapperFuncID: 23,
}

func TestStripTracebackDataKeepsWhatTheCollectorAndPanicsRead(t *testing.T) {
	values, data := valueTable{{1, 2}}, []byte{1}
	actual := function{
		name:         "main.run",
		frameSizes:   values,
		pcData:       [pcDataCount]valueTable{values, values, values, values, values},
		funcData:     [funcDataCount][]byte{data, data, data, nil, data, data, data, data},
		inlinedCalls: []inlinedCall{{name: "main.helper"}},
	}
	stripTracebackData(&actual, nil, testSymbols)
	expected := function{
		frameSizes: values,
		pcData:     [pcDataCount]valueTable{1: values, 4: values},
		funcData:   [funcDataCount][]byte{0: data, 1: data, 2: data, 4: data},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("the function is %+v, expected %+v", actual, expected)
	}
}

func TestStripTracebackDataKeepsTheNamesThatAreRead(t *testing.T) {
	for _, test := range []struct {
		name     string
		callee   int
		expected string
	}{
		{"main.(*T).M", 9, ""},
		{"main.(*T).M", testSymbols.panicwrap, "main.(*T).M"},
		{"runtime.bgsweep", 9, "runtime.?"},
		{"reflect.methodValueCall", 9, "reflect.methodValueCall"},
		{"reflect.Value.Len", 9, "reflect.Value.Len"},
	} {
		f := function{name: test.name}
		stripTracebackData(&f, []instruction{newInstruction(opCall, test.callee)}, testSymbols)
		if f.name != test.expected {
			t.Errorf("%s, which calls function %d, is named %q, expected %q", test.name, test.callee, f.name, test.expected)
		}
	}
}

func TestStripTracebackDataKeepsTheInlineTreesThatAreRead(t *testing.T) {
	for name, f := range map[string]function{
		"wrapper":                 {funcID: testSymbols.wrapperFuncID, inlinedCalls: []inlinedCall{{name: "main.helper"}}},
		"inlined reflection call": {inlinedCalls: []inlinedCall{{name: "reflect.Value.Len"}}},
	} {
		f.pcData[pcDataInlineIndex] = valueTable{{0, 1}}
		stripTracebackData(&f, nil, testSymbols)
		if len(f.inlinedCalls) != 1 || f.pcData[pcDataInlineIndex] == nil {
			t.Errorf("%s: the inline tree was removed", name)
		}
	}
}
