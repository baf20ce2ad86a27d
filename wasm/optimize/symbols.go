package main

import (
	"errors"
	"regexp"
	"slices"
)

// A calleeKind says what a pass may assume about a call to a function of Go's runtime.
type calleeKind int

const (
	ordinaryFunction calleeKind = iota
	// A leafFunction neither unwinds the stack nor reads its return address.
	leafFunction
	// stackGrowth always unwinds the stack, and its caller then starts again.
	stackGrowth
	// The compiler calls the others when a check fails. Each always panics.
	nilCheckFailure
	boundsCheckFailure
	otherCheckFailure
)

func (kind calleeKind) isCheckFailure() bool { return kind >= nilCheckFailure }

var calleeNames = map[calleeKind]*regexp.Regexp{
	leafFunction:       regexp.MustCompile(`^runtime\.(memequal|cmpstring|memmove|memclrNoHeapPointers)$`),
	stackGrowth:        regexp.MustCompile(`^runtime\.morestack(_noctxt)?$`),
	nilCheckFailure:    regexp.MustCompile(`^runtime\.sigpanic$`),
	boundsCheckFailure: regexp.MustCompile(`^runtime\.goPanic(Index|Slice)\w*$`),
	otherCheckFailure:  regexp.MustCompile(`^runtime\.panic(divide|shift|dottype[EI]|rangestate|unsafe(slice|string)(len|nilptr))$`),
}

func classifyCallee(name string) calleeKind {
	for kind, pattern := range calleeNames {
		if pattern.MatchString(name) {
			return kind
		}
	}
	return ordinaryFunction
}

// runtimeSymbols identifies the parts of Go's runtime that the passes treat specially.
type runtimeSymbols struct {
	// calleeKinds is indexed by the immediate of a call.
	calleeKinds map[int]calleeKind
	// sigpanic is the immediate of a call to runtime.sigpanic.
	sigpanic int
	// panicwrap is the immediate of a call to runtime.panicwrap, or -1 if the linker omitted it.
	panicwrap int
	// sigpanicFuncID is abi.FuncID_sigpanic.
	sigpanicFuncID uint8
	// wrapperFuncID is abi.FuncIDWrapper, the funcID of the functions that the compiler generates around others.
	wrapperFuncID uint8
}

// findRuntimeSymbols looks the symbols up by name. The indexes of a module's functions start after its imports.
func findRuntimeSymbols(functions []function, importCount int) (runtimeSymbols, error) {
	findFunction := func(name string) int {
		return slices.IndexFunc(functions, func(f function) bool { return f.name == name })
	}
	sigpanic, deferreturn := findFunction("runtime.sigpanic"), findFunction("runtime.deferreturn")
	// The value of FuncIDWrapper changes between releases. The toolchain always gives it to deferreturn.
	if sigpanic < 0 || deferreturn < 0 || functions[deferreturn].funcID == 0 {
		return runtimeSymbols{}, errors.New("the function table lacks runtime.sigpanic or the wrapper runtime.deferreturn")
	}
	symbols := runtimeSymbols{
		calleeKinds: map[int]calleeKind{}, sigpanic: importCount + sigpanic, panicwrap: -1,
		sigpanicFuncID: functions[sigpanic].funcID, wrapperFuncID: functions[deferreturn].funcID,
	}
	if panicwrap := findFunction("runtime.panicwrap"); panicwrap >= 0 {
		symbols.panicwrap = importCount + panicwrap
	}
	for index, f := range functions {
		symbols.calleeKinds[importCount+index] = classifyCallee(f.name)
	}
	return symbols, nil
}
