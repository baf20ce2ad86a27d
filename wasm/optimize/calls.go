package main

import (
	"encoding/binary"
	"slices"
)

// A Go function calls another by pushing a return address on Go's stack. Afterwards it reloads the stack pointer (SP),
// and tests whether the callee is unwinding the stack:
//
//	(local.get SP) (i32.const 8) i32.sub (local.tee SP) (global.set SP)
//	(local.get SP) (i64.const function<<16 + pc) i64.store
//	(i32.const 0) call
//	(global.get SP) (local.set SP)  if (i32.const 1) return end
//
// Most of a function's calls do not need all of that, or a block to resume at.

// A directCall is the instructions of that sequence.
type directCall []instruction

var directCallOpcodes = []byte{
	opLocalGet, opI32Const, opI32Sub, opLocalTee, opGlobalSet,
	opLocalGet, opI64Const, opI64Store,
	opI32Const, opCall,
	opGlobalGet, opLocalSet, opIf, opI32Const, opReturn, opEnd,
}

// The positions of two instructions in a directCall.
const (
	returnAddressPosition = 6
	calleePosition        = 9
)

func (c directCall) getCallee() int { return c[calleePosition].immediate() }

// buildFinalCall returns a call like c to callee, which must always unwind the stack.
func (c directCall) buildFinalCall(callee int) []instruction {
	return slices.Concat(c[:calleePosition], []instruction{newInstruction(opCall, callee), {opReturn}})
}

// buildLeafCall returns c for a callee that neither unwinds the stack nor reads its return address.
func (c directCall) buildLeafCall() []instruction {
	getSP, eight, subtract, setGlobalSP := c[0], c[1], c[2], c[4]
	return []instruction{getSP, eight, subtract, setGlobalSP, newI32Const(0), c[calleePosition], {opDrop}}
}

// simplifyCalls shortens the calls to the functions that symbols lists. Nil checks and bounds checks jump to one new
// block (see checkfailures.go).
func (g *flowGraph) simplifyCalls(symbols runtimeSymbols) {
	var failure []instruction
	jumpToFailure := newInstruction(opJump, len(g.blocks))
	for block, b := range g.blocks {
		var out []instruction
		for rest := b.code; len(rest) > 0; {
			if !hasPrefix(rest, directCallOpcodes...) {
				out = append(out, rest[0])
				rest = rest[1:]
				continue
			}
			call := directCall(rest[:len(directCallOpcodes)])
			rest = rest[len(call):]
			switch kind := symbols.calleeKinds[call.getCallee()]; {
			case kind == nilCheckFailure:
				failure = call.buildFinalCall(symbols.sigpanic)
				out = append(out, jumpToFailure)
			case kind == boundsCheckFailure && isBoundsArgumentCode(out):
				failure = call.buildFinalCall(symbols.sigpanic)
				out = []instruction{jumpToFailure}
			case kind.isCheckFailure(), kind == stackGrowth:
				out = append(out, call.buildFinalCall(call.getCallee())...)
			case kind == leafFunction:
				out = append(out, call.buildLeafCall()...)
			default:
				out = append(out, call...)
			}
		}
		g.blocks[block].code = truncateAfterExit(out)
	}
	if failure != nil {
		g.blocks = append(g.blocks, basicBlock{code: failure})
	}
}

// removeUnusedEntries keeps only the entries at which f, the function at index, can start or resume.
func (g *flowGraph) removeUnusedEntries(f *function, index int, symbols runtimeSymbols) {
	entries := map[int]int{0: 0, int(f.deferReturnPC): g.entries[int(f.deferReturnPC)]}
	for _, b := range g.blocks {
		for position, instr := range b.code {
			if pc, found := decodeOwnPC(instr, getEntryAddress(index)); found && !isCheckFailureAddress(b.code, position, symbols) {
				entries[pc] = g.entries[pc]
			}
		}
	}
	g.entries = entries
}

// getEntryAddress returns the address of PC 0 of the body at index.
func getEntryAddress(index int) int { return (firstFunctionNumber + index) << pcBits }

// decodeOwnPC returns the PC that instr denotes, if it is an i64.const of an address in the function at entryAddress.
func decodeOwnPC(instr instruction, entryAddress int) (pc int, found bool) {
	if instr.opcode() != opI64Const {
		return 0, false
	}
	address, _ := binary.Uvarint(instr[1:])
	return int(address) - entryAddress, !instr.isNegative() && address>>pcBits == uint64(entryAddress>>pcBits)
}

// isReturnAddress reports whether the constant at position is pushed on Go's stack for a call. A direct call continues
// with (i32.const 0) call, and an indirect one shifts its target with (i64.const 16) i64.shr_u.
func isReturnAddress(code []instruction, position int) bool {
	before, after := code[:position], code[position+1:]
	return hasSuffix(before, directCallOpcodes[:returnAddressPosition]...) &&
		(hasPrefix(after, opI64Store, opI32Const, opCall) || hasPrefix(after, opI64Store, opI64Const, opI64ShrU))
}
