package main

// When a nil check fails, the function calls runtime.sigpanic, which never returns. The runtime recognizes sigpanic by its
// funcID, and then reads no stack map at the return address: the caller's variables are dead, except for those that its
// deferred calls use, which have their own stack map. So all the nil checks of a function can share one call.
//
// The same holds for a failed bounds check. simplifyCalls sends it to that call too, so its message is that of an invalid
// memory address, without the index and the length. A failed division or type assertion keeps its call and its message.
// Its function gets the funcID of sigpanic, so that the call needs neither a block to resume at nor a PC of its own.

// markCheckFailure gives f the funcID of sigpanic if the compiler calls it when a check fails.
func markCheckFailure(f *function, symbols runtimeSymbols) {
	if classifyCallee(f.name).isCheckFailure() {
		f.funcID = symbols.sigpanicFuncID
	}
}

// isCheckFailureAddress reports whether code[position] is the return address of a call to such a function.
func isCheckFailureAddress(code []instruction, position int, symbols runtimeSymbols) bool {
	after := code[position+1:]
	return hasPrefix(after, opI64Store, opI32Const, opCall) && symbols.calleeKinds[after[2].immediate()].isCheckFailure()
}

// isBoundsArgumentCode reports whether code, the part of a basic block before the call for a failed bounds check, has no
// effect but to store that call's two arguments.
func isBoundsArgumentCode(code []instruction) bool {
	storeCount := 0
	for _, instr := range code {
		switch opcode := instr.opcode(); {
		case isStore(opcode):
			storeCount++
		case !isLoad(opcode) && !isNumeric(opcode) && opcode != opLocalGet && opcode != opLocalSet && opcode != opI64Const:
			return false
		}
	}
	return storeCount == 2
}
