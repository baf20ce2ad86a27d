package main

import "testing"

func TestMarkCheckFailureMarksOnlyFunctionsThatAlwaysPanic(t *testing.T) {
	for name, expected := range map[string]bool{
		"runtime.goPanicIndex":     true,
		"runtime.goPanicSliceAcap": true,
		"runtime.panicdivide":      true,
		"runtime.panicCheck1":      false,
		"runtime.gopanic":          false,
		"runtime.panicwrap":        false,
		"main.goPanicIndex":        false,
	} {
		f := function{name: name}
		markCheckFailure(&f, testSymbols)
		if actual := f.funcID == testSymbols.sigpanicFuncID; actual != expected {
			t.Errorf("%s is marked: %t, expected %t", name, actual, expected)
		}
	}
}
