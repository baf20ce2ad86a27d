package main

import "slices"

// Go computes the address of a field or a stack slot in 64 bits, and then truncates it to 32:
//
//	base (i64.const n) i64.add i32.wrap_i64 (load offset=0)
//
// A load or store can add n itself, as its offset immediate:
//
//	base i32.wrap_i64 (load offset=n)
//
// The two differ only if base + n overflows 32 bits. The first form then accesses an address below n. Go leaves the
// first nilPageBytes of memory unused, so for a smaller n no valid access is affected.
const nilPageBytes = 4096

// foldAddressOffsets returns code with such constants moved into the offsets of their loads and stores.
func foldAddressOffsets(code []instruction) []instruction {
	out := make([]instruction, 0, len(code))
	for _, instr := range code {
		if isLoad(instr.opcode()) {
			out = appendMemoryAccess(out, len(out), instr)
			continue
		}
		if isStore(instr.opcode()) {
			// The value to store is computed between the address and the store.
			if valueStart, found := findSimpleValue(out); found {
				out = appendMemoryAccess(out, valueStart, instr)
				continue
			}
		}
		out = append(out, instr)
	}
	return out
}

// appendMemoryAccess appends the load or store access to code. If its address, which code[:addressEnd] leaves on the
// stack, ends with the addition of a small constant, the addition is removed and the offset of access is increased.
func appendMemoryAccess(code []instruction, addressEnd int, access instruction) []instruction {
	addend, found := findConstantAddend(code[:addressEnd])
	if !found {
		return append(code, access)
	}
	// Remove i64.const and i64.add.
	removeStart, removeEnd := addressEnd-3, addressEnd-1
	if hasSuffix(code[:removeStart], opI64ExtendI32U) {
		// The base is a 32-bit value, so the conversions to 64 bits and back cancel out.
		removeStart--
		removeEnd++
	}
	code = append(code[:removeStart], code[removeEnd:]...)

	immediates := access.immediates()
	alignment := immediates.readUint()
	offset := immediates.readUint()
	return append(code, newInstruction(access.opcode(), alignment, offset+addend))
}

// findConstantAddend returns n if code ends with (i64.const n) i64.add i32.wrap_i64, and 0 <= n < nilPageBytes.
func findConstantAddend(code []instruction) (n int, found bool) {
	if !hasSuffix(code, opI64Const, opI64Add, opI32WrapI64) {
		return 0, false
	}
	constant := code[len(code)-3]
	// Two bytes encode every n in range.
	if encoded := constant[1:]; len(encoded) > 2 || constant.isNegative() {
		return 0, false
	}
	n = constant.immediate()
	return n, n < nilPageBytes
}

// findSimpleValue returns the index at which the value on top of the stack starts to be computed, if code ends with
// local.get or i64.const and then any number of loads and integer conversions. Such a sequence pushes one value and
// does not touch the values below it.
func findSimpleValue(code []instruction) (start int, found bool) {
	for index, instr := range slices.Backward(code) {
		opcode := instr.opcode()
		if opcode == opLocalGet || opcode == opI64Const {
			return index, true
		}
		if opcode != opI32WrapI64 && opcode != opI64ExtendI32U && !isLoad(opcode) {
			break
		}
	}
	return 0, false
}
