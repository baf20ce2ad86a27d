package main

import "slices"

// Go's runtime compares strings one byte at a time in WebAssembly. Its two functions for that take two addresses and a
// length, and this maps each one's name to the type of those parameters.
var byteComparers = map[string]byte{"memcmp": typeI32, "memeqbody": typeI64}

// addWordComparison inserts, before the byte loop in the code of one of byteComparers, a loop that skips equal groups of
// eight bytes. It leaves at least one byte, which the byte loop of memcmp expects.
func addWordComparison(code []instruction, parameterType byte) []instruction {
	const firstAddress, secondAddress, length = 0, 1, 2
	wordBytes, add, subtract, isAtMost := newI32Const(8), instruction{opI32Add}, instruction{opI32Sub}, instruction{opI32LeU}
	toAddress := instruction{opNop}
	if parameterType == typeI64 {
		wordBytes, add, subtract, isAtMost = newI64Const(8), instruction{opI64Add}, instruction{opI64Sub}, instruction{opI64LeU}
		toAddress = instruction{opI32WrapI64}
	}
	get := func(local int) instruction { return newInstruction(opLocalGet, local) }
	set := func(local int) instruction { return newInstruction(opLocalSet, local) }
	loadWord, exitIfTrue := newInstruction(opI64Load, 0, 0), newInstruction(opBrIf, 1)
	wordLoop := []instruction{
		{opBlock, emptyBlockType},
		{opLoop, emptyBlockType},
		get(length), wordBytes, isAtMost, exitIfTrue,
		get(firstAddress), toAddress, loadWord, get(secondAddress), toAddress, loadWord, {opI64Ne}, exitIfTrue,
		get(firstAddress), wordBytes, add, set(firstAddress),
		get(secondAddress), wordBytes, add, set(secondAddress),
		get(length), wordBytes, subtract, set(length),
		newInstruction(opBr, 0),
		{opEnd},
		{opEnd},
	}
	byteLoopIndex := slices.IndexFunc(code, func(instr instruction) bool { return instr.opcode() == opLoop })
	return slices.Insert(code, byteLoopIndex, wordLoop...)
}
