package main

import (
	"slices"
	"strings"
)

// stripTracebackData removes from f what only tracebacks, profiles and execution traces read. A panic keeps its
// message, but the traceback of one that is not recovered lists almost no frames.
//
// These have no other reader in a js/wasm program:
//
//   - The layout and liveness of arguments, which printArgs reads.
//   - The function that a wrapper calls, which the execution tracer reads.
//   - Unsafe points, which only asynchronous preemption and debugger calls read. Both need signals.
//
// Names and inline trees have a few other readers: see stripName and needsInlineTree.
func stripTracebackData(f *function, code []instruction, symbols runtimeSymbols) {
	f.pcData[pcDataUnsafePoint] = nil
	f.pcData[pcDataArgLive] = nil
	f.funcData[funcDataArgInfo] = nil
	f.funcData[funcDataArgLive] = nil
	f.funcData[funcDataWrapInfo] = nil

	if !needsInlineTree(f, symbols) {
		f.pcData[pcDataInlineIndex] = nil
		f.inlinedCalls = nil
	}
	for index := range f.inlinedCalls {
		f.inlinedCalls[index].name = stripName(f.inlinedCalls[index].name)
	}
	// runtime.panicwrap builds the message "value method T.M called using nil *T pointer" from its caller's name.
	if !slices.ContainsFunc(code, func(instr instruction) bool { return instr.matches(opCall, symbols.panicwrap) }) {
		f.name = stripName(f.name)
	}
}

// stripName returns the part of a function's name that can affect the program's behaviour.
func stripName(name string) string {
	switch {
	case isReflectionName(name):
		return name
	case strings.HasPrefix(name, "runtime."):
		// runtime.isSystemGoroutine tests for this prefix, and deadlock detection depends on its result.
		return "runtime.?"
	default:
		return ""
	}
}

// isReflectionName reports whether reflection looks for name on the stack. The runtime recognizes the two stubs by name
// when it scans their arguments, and the message of a ValueError names the method that was called.
func isReflectionName(name string) bool {
	return name == "reflect.makeFuncStub" || name == "reflect.methodValueCall" ||
		strings.HasPrefix(name, "reflect.Value.") || strings.HasPrefix(name, "internal/reflectlite.Value.")
}

// needsInlineTree reports whether the calls that are inlined in f can affect the program's behaviour.
//
// runtime.gorecover recovers only if exactly one frame above the panic is not a wrapper, and it counts inlined frames.
// That one frame is the caller of recover, which is never inlined. Any further function that is not a wrapper makes the
// count too high with or without its inlined frames, so only those of wrappers matter.
func needsInlineTree(f *function, symbols runtimeSymbols) bool {
	return f.funcID == symbols.wrapperFuncID || isReflectionName(f.name) ||
		slices.ContainsFunc(f.inlinedCalls, func(call inlinedCall) bool { return isReflectionName(call.name) })
}
