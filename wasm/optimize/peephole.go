package main

import "slices"

// Go keeps every integer in a 64-bit local, and selects each instruction without regard to its neighbours. This pass
// replaces short sequences with shorter ones that have the same effect.

// simplifyInstructions returns code after those replacements. The result of one can be part of the next.
func simplifyInstructions(code []instruction) []instruction {
	out := make([]instruction, 0, len(code))
	for _, instr := range code {
		out = appendSimplified(out, instr)
	}
	return out
}

// appendSimplified appends next to code, or replaces the end of code with instructions that have the effect of both.
func appendSimplified(code []instruction, next instruction) []instruction {
	if next.opcode() == opNop {
		return code
	}
	if len(code) == 0 {
		return append(code, next)
	}
	rest, last := code[:len(code)-1], code[len(code)-1]
	isPair := func(first, second byte) bool { return last.opcode() == first && next.opcode() == second }
	inverse, isComparison := invertComparison(last.opcode())
	switch {
	case isPair(opI64ExtendI32U, opI32WrapI64), isPair(opLocalGet, opLocalSet) && last.immediate() == next.immediate():
		return rest
	case isPair(opLocalSet, opLocalGet) && last.immediate() == next.immediate():
		return append(rest, newInstruction(opLocalTee, last.immediate()))
	case isPair(opI64ExtendI32U, opI64Eqz):
		return appendSimplified(rest, instruction{opI32Eqz})
	case isComparison && next.opcode() == opI32Eqz:
		return append(rest, instruction{inverse})
	case (next.opcode() == opIf || next.opcode() == opBrIf) && hasSuffix(code, opI32Eqz, opI32Eqz):
		return appendSimplified(code[:len(code)-2], next)
	case next.opcode() == opGlobalSet:
		return mergeStackAdjustments(append(code, next))
	default:
		return append(code, next)
	}
}

// invertComparison returns the opcode with the opposite result, if opcode compares two integers.
func invertComparison(opcode byte) (inverse byte, isComparison bool) {
	// The opcodes of each type are in the order eq, ne, lt_s, lt_u, gt_s, gt_u, le_s, le_u, ge_s, ge_u.
	inverseOffsets := [...]byte{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}
	for _, first := range [...]byte{opI32Eq, opI64Eq} {
		if first <= opcode && int(opcode-first) < len(inverseOffsets) {
			return first + inverseOffsets[opcode-first], true
		}
	}
	return 0, false
}

// mergeStackAdjustments joins the two additions with which a function pops its frame and then its return address, if
// code ends with them. Each is (local.get SP) (i32.const n) i32.add (local.tee SP) (global.set SP).
func mergeStackAdjustments(code []instruction) []instruction {
	if !hasSuffix(code, opI32Const, opI32Add, opLocalTee, opGlobalSet, opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet) {
		return code
	}
	start := len(code) - 9
	first, getSP, second := code[start:start+4], code[start+4], code[start+5:]
	isSameTarget := slices.EqualFunc(first[2:], second[2:], slices.Equal) && getSP.immediate() == first[2].immediate()
	if !isSameTarget || first[0].isNegative() || second[0].isNegative() {
		return code
	}
	first[0] = newI32Const(first[0].immediate() + second[0].immediate())
	return code[:start+len(first)]
}
