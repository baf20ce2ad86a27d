package main

import "slices"

// Go's runtime grows its memory by 512 KB at a time, and V8 runs a full garbage collection after every few
// growths of a large memory. This pass redirects memory.grow to a function that grows the memory by an extra quarter,
// and serves the next requests from those spare pages. They cost nothing until they are used. The runtime tracks the
// end of its memory itself, and only tests whether the result is negative.

// amortizeMemoryGrowth replaces each memory.grow in the module with a call to buildMemoryGrower's function.
func (p *program) amortizeMemoryGrowth() {
	call, isCalled := newInstruction(opCall, p.importCount+len(p.bodies)), false
	for _, body := range p.bodies {
		for position, instr := range body.code {
			if instr.opcode() == opMemoryGrow {
				body.code[position], isCalled = call, true
			}
		}
	}
	if isCalled {
		const mutable = 1
		sparePages := p.appendToSection(globalSectionID, slices.Concat([]byte{typeI32, mutable}, newI32Const(0), []byte{opEnd}))
		// The type of a Go function is also (i32) -> i32.
		p.typeIndexes = append(p.typeIndexes, goFunctionType)
		p.bodies = append(p.bodies, buildMemoryGrower(sparePages))
	}
}

// buildMemoryGrower returns a function that takes a number of pages from the global sparePages, and returns 0. If there
// are too few and the memory cannot grow, it returns -1.
func buildMemoryGrower(sparePages int) functionBody {
	const requestedPages, addedPages = 0, 1
	getRequested, getSpare, setSpare := newInstruction(opLocalGet, requestedPages), newInstruction(opGlobalGet, sparePages), newInstruction(opGlobalSet, sparePages)
	minusOne := instruction{opI32Const, 0x7f}
	// growUnlessSufficient tries to add the missing pages, and the number of pages that extra computes.
	growUnlessSufficient := func(extra ...instruction) []instruction {
		return slices.Concat([]instruction{getRequested, getSpare, {opI32LeU}, newInstruction(opBrIf, 0)}, extra, []instruction{
			getRequested, {opI32Add}, getSpare, {opI32Sub}, newInstruction(opLocalTee, addedPages),
			{opMemoryGrow, 0}, minusOne, {opI32Ne},
			{opIf, emptyBlockType},
			getSpare, newInstruction(opLocalGet, addedPages), {opI32Add}, setSpare, newInstruction(opBr, 1),
			{opEnd},
		})
	}
	return functionBody{localDeclarations: []byte{1, 1, typeI32}, code: slices.Concat(
		[]instruction{{opBlock, emptyBlockType}},
		growUnlessSufficient(instruction{opMemorySize, 0}, newI32Const(2), instruction{opI32ShrU}),
		growUnlessSufficient(newI32Const(0)),
		[]instruction{
			minusOne, {opReturn},
			{opEnd},
			getSpare, getRequested, {opI32Sub}, setSpare, newI32Const(0),
			{opEnd},
		},
	)}
}
