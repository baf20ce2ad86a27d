package main

import "slices"

// Three parts of Go's function table are sequences that only count upwards, which no compressor can predict:
//
//   - the lookup table (findfunctab), which maps a PC to its function's index
//   - the index of the records, which holds each function's number and the offset of its record
//   - the number at the start of each record
//
// This pass removes them from the data section, and adds a start function that computes them at instantiation.

const (
	// lookupBytesPerFunction is the size of the 16 buckets that cover one function's PCs. On wasm, runtime.findfunc reads
	// only the first bucket: the function's index as a uint32, and then a byte that is 0.
	lookupBytesPerFunction = 320

	// The size of record, and the byte offsets of its fields PCDataCount and FuncDataCount.
	recordBytes         = 44
	recordPCDataCount   = 28
	recordFuncDataCount = 43

	// emptyFunctionType is the encoding of the type () -> ().
	emptyFunctionType = "\x60\x00\x00"
)

// clearSequences zeroes the parts of the table that the function from buildSequenceWriter writes.
func (t *functionTable) clearSequences() {
	for index := range t.functionCount {
		recordOffset := readUint32(t.records, index*indexEntryBytes+indexRecordOffset)
		clear(t.records[recordOffset:][:uint32Bytes])
	}
	clear(t.records[:t.functionCount*indexEntryBytes])
	clear(t.lookupTable)
}

// buildSequenceWriter returns a function that restores what clearSequences removes. The records must be consecutive,
// as replaceFunctions leaves them.
func (t *functionTable) buildSequenceWriter() functionBody {
	// The function's locals: the index of a Go function, and the offset of its record.
	const index, recordOffset = 0, 1
	get := func(local int) []instruction { return []instruction{newInstruction(opLocalGet, local)} }
	set := func(local int, value []instruction) []instruction {
		return append(value, newInstruction(opLocalSet, local))
	}
	constant := func(value int) []instruction { return []instruction{newI32Const(value)} }
	compute := func(left []instruction, opcode byte, right []instruction) []instruction {
		return slices.Concat(left, right, []instruction{{opcode}})
	}
	store := func(baseAddress int, offset, value []instruction) []instruction {
		return slices.Concat(offset, value, []instruction{newInstruction(opI32Store, 0, baseAddress)})
	}
	loadCount := func(field int) []instruction {
		return append(get(recordOffset), newInstruction(opI32Load8U, 0, t.recordsAddress+field))
	}

	number := compute(get(index), opI32Add, constant(firstFunctionNumber))
	entryOffset := compute(get(index), opI32Mul, constant(indexEntryBytes))
	offsetCount := compute(loadCount(recordPCDataCount), opI32Add, loadCount(recordFuncDataCount))
	recordSize := compute(compute(offsetCount, opI32Mul, constant(uint32Bytes)), opI32Add, constant(recordBytes))
	return functionBody{localDeclarations: []byte{1, 2, typeI32}, code: slices.Concat(
		set(recordOffset, constant(getIndexBytes(t.functionCount))),
		[]instruction{{opLoop, emptyBlockType}},
		store(t.lookupTableAddress, compute(get(index), opI32Mul, constant(lookupBytesPerFunction)), get(index)),
		store(t.recordsAddress, entryOffset, number),
		store(t.recordsAddress+indexRecordOffset, entryOffset, get(recordOffset)),
		store(t.recordsAddress, get(recordOffset), number),
		set(recordOffset, compute(get(recordOffset), opI32Add, recordSize)),
		set(index, compute(get(index), opI32Add, constant(1))),
		compute(get(index), opI32Ne, constant(t.functionCount)),
		[]instruction{newInstruction(opBrIf, 0), {opEnd}, {opEnd}},
	)}
}

// addStartFunction appends body, of type () -> (), to the module's functions and makes it the start function.
func (p *program) addStartFunction(body functionBody) {
	typeIndex := p.appendToSection(typeSectionID, []byte(emptyFunctionType))
	start := section{startSectionID, appendUint(nil, p.importCount+len(p.bodies))}
	p.sections = slices.Insert(p.sections, p.findSection(elementSectionID), start)
	p.typeIndexes = append(p.typeIndexes, typeIndex)
	p.bodies = append(p.bodies, body)
}
