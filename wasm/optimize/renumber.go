package main

import (
	"cmp"
	"maps"
	"slices"
)

// Go gives a function a new program counter (PC) at each basic block, and also at each nil check and each boundary of
// an inlined call, so that a traceback can tell them apart. This pass numbers only the entries, in the order of their
// blocks, which makes the dispatch tables (see branches.go) short.
//
// A PC leaves its function only as the return address that a call pushes (see calls.go). There are three kinds, and the
// runtime finds the same values for each after renumbering:
//
//   - The call to morestack pushes PC 0, which stays 0.
//   - The call after a failed check never returns, and the runtime reads only the size of such a frame (see
//     checkfailures.go). So any PC with the same frame size will do.
//   - Any other call pushes the PC at which the function resumes. The runtime reads the frame size there, and the stack
//     map at the PC before it.
//
// A function whose PCs have any other use is left as it is.

// checkFailurePC is the return address of every failed check. The frame has its full size at every PC but 0.
const checkFailurePC = 1

// renumberPCs changes the PCs in g, the body at index, and in f, its entry in the function table. It changes neither if
// the function has a PC that it cannot account for.
func (g *flowGraph) renumberPCs(f *function, index int, symbols runtimeSymbols) {
	entryAddress := getEntryAddress(index)
	if !g.canRenumber(f, entryAddress) {
		return
	}
	oldPCs := slices.SortedFunc(maps.Keys(g.entries), func(a, b int) int { return cmp.Or(g.entries[a]-g.entries[b], a-b) })
	entries := map[int]int{}
	var stackMaps valueTable
	for pc, oldPC := range oldPCs {
		entries[pc] = g.entries[oldPC]
		if pc > 0 {
			stackMaps = stackMaps.extend(f.pcData[pcDataStackMap].lookup(oldPC-1), pc)
		}
	}
	for _, b := range g.blocks {
		for position, instr := range b.code {
			oldPC, found := decodeOwnPC(instr, entryAddress)
			if found && isCheckFailureAddress(b.code, position, symbols) {
				b.code[position] = newI64Const(entryAddress + checkFailurePC)
			} else if found {
				b.code[position] = newI64Const(entryAddress + slices.Index(oldPCs, oldPC))
			}
		}
	}
	g.entries = entries
	f.frameSizes = valueTable{{f.frameSizes.lookup(0), 1}}.extend(f.frameSizes[len(f.frameSizes)-1].value, maxEndPC)
	f.pcData[pcDataStackMap] = stackMaps
}

// canRenumber reports whether f's entry in the function table holds no PCs but those of the frame sizes and the stack
// maps, its frame grows at most once, and every PC in g is 0 or the return address of a call with the full frame.
func (g *flowGraph) canRenumber(f *function, entryAddress int) bool {
	for kind, values := range f.pcData {
		if kind != pcDataStackMap && values != nil {
			return false
		}
	}
	if f.deferReturnPC != 0 || f.inlinedCalls != nil || len(f.frameSizes) == 0 || len(f.frameSizes) > 2 {
		return false
	}
	frameSize := f.frameSizes[len(f.frameSizes)-1].value
	for _, b := range g.blocks {
		for position, instr := range b.code {
			pc, found := decodeOwnPC(instr, entryAddress)
			if found && pc != 0 && (!isReturnAddress(b.code, position) || f.frameSizes.lookup(pc) != frameSize) {
				return false
			}
		}
	}
	return true
}
