package main

import "slices"

// The opcodes that this command refers to by name, from section 5.4 of the WebAssembly Core Specification.
const (
	opUnreachable   = 0x00
	opNop           = 0x01
	opBlock         = 0x02
	opLoop          = 0x03
	opIf            = 0x04
	opElse          = 0x05
	opEnd           = 0x0b
	opBr            = 0x0c
	opBrIf          = 0x0d
	opBrTable       = 0x0e
	opReturn        = 0x0f
	opCall          = 0x10
	opCallIndirect  = 0x11
	opDrop          = 0x1a
	opSelect        = 0x1b
	opLocalGet      = 0x20
	opLocalSet      = 0x21
	opLocalTee      = 0x22
	opGlobalGet     = 0x23
	opGlobalSet     = 0x24
	opI32Load       = 0x28 // The first load.
	opI64Load       = 0x29
	opI32Load8U     = 0x2d
	opI64Load32U    = 0x35 // The last load.
	opI32Store      = 0x36 // The first store.
	opI64Store      = 0x37
	opI64Store32    = 0x3e // The last store.
	opMemorySize    = 0x3f
	opMemoryGrow    = 0x40
	opI32Const      = 0x41
	opI64Const      = 0x42
	opF32Const      = 0x43
	opF64Const      = 0x44
	opI32Eqz        = 0x45 // The first numeric instruction without immediates.
	opI32Eq         = 0x46
	opI32Ne         = 0x47
	opI32LtU        = 0x49
	opI32LeU        = 0x4d
	opI64Eqz        = 0x50
	opI64Eq         = 0x51
	opI64Ne         = 0x52
	opI64LeU        = 0x58
	opI32Add        = 0x6a
	opI32Sub        = 0x6b
	opI32Mul        = 0x6c
	opI32ShrU       = 0x76
	opI64Add        = 0x7c
	opI64Sub        = 0x7d
	opI64ShrU       = 0x88
	opI32WrapI64    = 0xa7
	opI64ExtendI32U = 0xad
	opI64Extend32S  = 0xc4 // The last numeric instruction without immediates.
	opPrefix        = 0xfc // An integer follows, which selects the instruction.
)

// The integers that follow opPrefix.
const (
	prefixedI64TruncSatF64U = 7 // The last of the saturating conversions, which start at 0.
	prefixedMemoryCopy      = 10
	prefixedMemoryFill      = 11
)

// Type codes. The four number types are consecutive.
const (
	emptyBlockType = 0x40
	typeF64        = 0x7c
	typeI64        = 0x7e
	typeI32        = 0x7f
)

// maxAlignment is the base-2 logarithm of the size of the widest number type. Larger values are invalid, or announce
// a memory index as a further immediate.
const maxAlignment = 3

func isNumberType(code byte) bool { return typeF64 <= code && code <= typeI32 }
func isLoad(opcode byte) bool     { return opI32Load <= opcode && opcode <= opI64Load32U }
func isStore(opcode byte) bool    { return opI32Store <= opcode && opcode <= opI64Store32 }
func isNumeric(opcode byte) bool  { return opI32Eqz <= opcode && opcode <= opI64Extend32S }

// An instruction is an opcode and its immediates, in their binary encoding.
type instruction []byte

// newInstruction encodes an instruction whose immediates are unsigned integers.
func newInstruction(opcode byte, immediates ...int) instruction {
	encoded := []byte{opcode}
	for _, immediate := range immediates {
		encoded = appendUint(encoded, immediate)
	}
	return encoded
}

// newBranchTable encodes br_table. The last of labels is the default.
func newBranchTable(labels []int) instruction {
	return newInstruction(opBrTable, append([]int{len(labels) - 1}, labels...)...)
}

func newI32Const(value int) instruction { return newConstant(opI32Const, value) }
func newI64Const(value int) instruction { return newConstant(opI64Const, value) }

// newConstant encodes i32.const or i64.const for a value that is not negative. The immediate is signed, so if its last
// byte would have signBit set, a zero byte is added.
func newConstant(opcode byte, value int) instruction {
	instr := newInstruction(opcode, value)
	if last := len(instr) - 1; instr[last]&signBit != 0 {
		instr[last] |= continuationBit
		instr = append(instr, 0)
	}
	return instr
}

func (i instruction) opcode() byte { return i[0] }

// immediates returns a reader that is positioned at the first immediate.
func (i instruction) immediates() *reader { return &reader{data: i, offset: 1} }

// immediate returns the first immediate, which must be an integer that is not negative.
func (i instruction) immediate() int { return i.immediates().readUint() }

// isNegative reports whether the immediate of i32.const or i64.const is negative.
func (i instruction) isNegative() bool { return i[len(i)-1]&signBit != 0 }

// matches reports whether the instruction has the given opcode and first immediate.
func (i instruction) matches(opcode byte, immediate int) bool {
	return i.opcode() == opcode && i.immediate() == immediate
}

// startsBlock reports whether the instruction is block, loop or if.
func (i instruction) startsBlock() bool { return opBlock <= i.opcode() && i.opcode() <= opIf }

// hasSuffix reports whether code ends with instructions that have the given opcodes.
func hasSuffix(code []instruction, opcodes ...byte) bool {
	start := len(code) - len(opcodes)
	return start >= 0 && slices.EqualFunc(code[start:], opcodes, func(instr instruction, opcode byte) bool {
		return instr.opcode() == opcode
	})
}

// hasPrefix reports whether code starts with instructions that have the given opcodes.
func hasPrefix(code []instruction, opcodes ...byte) bool {
	return len(code) >= len(opcodes) && hasSuffix(code[:len(opcodes)], opcodes...)
}

// decodeInstructions splits the rest of in into instructions.
func decodeInstructions(in *reader) ([]instruction, error) {
	var code []instruction
	for in.hasMore() {
		start := in.offset
		skipInstruction(in)
		code = append(code, in.data[start:in.offset])
	}
	return code, in.err
}

// skipInstruction advances in past one instruction. Its cases are the allowlist: the instructions that Go emits.
// Any other is an error, because its length is unknown, and so is its effect on the patterns that the passes match.
func skipInstruction(in *reader) {
	start := in.offset
	switch opcode := in.readByte(); opcode {
	case opUnreachable, opNop, opElse, opEnd, opReturn, opDrop, opSelect:
		// No immediates.
	case opBlock, opLoop, opIf:
		if blockType := in.readByte(); blockType != emptyBlockType && !isNumberType(blockType) {
			in.failAt(start, "unsupported block type 0x%02x for opcode 0x%02x", blockType, opcode)
		}
	case opBr, opBrIf, opCall, opLocalGet, opLocalSet, opLocalTee, opGlobalGet, opGlobalSet, opMemorySize, opMemoryGrow:
		in.readUint() // The index of a label, function, variable or memory.
	case opBrTable:
		readBranchLabels(in)
	case opCallIndirect:
		in.readUint() // The type index.
		in.readUint() // The table index.
	case opI32Const, opI64Const:
		in.readInteger()
	case opF32Const:
		in.readBytes(4)
	case opF64Const:
		in.readBytes(8)
	case opPrefix:
		skipPrefixedInstruction(in, start)
	default:
		if isLoad(opcode) || isStore(opcode) {
			if alignment := in.readUint(); alignment > maxAlignment {
				in.failAt(start, "unsupported alignment %d for opcode 0x%02x", alignment, opcode)
			}
			in.readUint() // The offset.
		} else if !isNumeric(opcode) {
			in.failAt(start, "unsupported opcode 0x%02x", opcode)
		}
	}
}

// skipPrefixedInstruction advances in past the rest of the instruction that has opPrefix at offset start.
func skipPrefixedInstruction(in *reader, start int) {
	switch selector := in.readUint(); {
	case selector <= prefixedI64TruncSatF64U:
		// No immediates.
	case selector == prefixedMemoryCopy:
		in.readUint() // The index of the destination memory.
		in.readUint() // The index of the source memory.
	case selector == prefixedMemoryFill:
		in.readUint() // The memory index.
	default:
		in.failAt(start, "unsupported opcode 0x%02x 0x%02x", opPrefix, selector)
	}
}

// readBranchLabels reads the immediates of br_table. The last label is the default.
func readBranchLabels(in *reader) []int {
	var labels []int
	for remaining := in.readUint() + 1; remaining > 0 && in.err == nil; remaining-- {
		labels = append(labels, in.readUint())
	}
	return labels
}
