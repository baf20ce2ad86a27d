package main

import "slices"

// Every call pushes a return address, (i64.const function<<16 + pc). No two functions have the same constants, so a
// compressor cannot match the code of one call with that of the same call in another function. This pass keeps the
// function's entry address in a new local, which leaves only the PC in each call:
//
//	(i64.const pc) (local.get entry) i64.add
//
// An optimizing compiler folds the sum into a constant again.

// entryLocal is the index of the new local. It follows the one parameter, so that it is the same in every function.
const entryLocal = 1

// makeReturnAddressesRelative returns body, the body at index, with that change. The function must have one parameter.
func makeReturnAddressesRelative(body functionBody, index int) functionBody {
	entryAddress := getEntryAddress(index)
	isOwnAddress := func(instr instruction) bool {
		_, found := decodeOwnPC(instr, entryAddress)
		return found
	}
	if !slices.ContainsFunc(body.code, isOwnAddress) {
		return body
	}
	code := []instruction{newI64Const(entryAddress), newInstruction(opLocalSet, entryLocal)}
	for _, instr := range body.code {
		switch opcode := instr.opcode(); {
		case isOwnAddress(instr):
			pc, _ := decodeOwnPC(instr, entryAddress)
			code = append(code, newI64Const(pc), newInstruction(opLocalGet, entryLocal), instruction{opI64Add})
		case opLocalGet <= opcode && opcode <= opLocalTee && instr.immediate() >= entryLocal:
			code = append(code, newInstruction(opcode, instr.immediate()+1))
		default:
			code = append(code, instr)
		}
	}
	return functionBody{prependLocal(body.localDeclarations, typeI64), code}
}

// prependLocal returns declarations with one local of valueType before the others.
func prependLocal(declarations []byte, valueType byte) []byte {
	in := &reader{data: declarations}
	groupCount := in.readUint()
	return slices.Concat(appendUint(nil, groupCount+1), []byte{1, valueType}, declarations[in.offset:])
}
