package main

import (
	"maps"
	"slices"
)

// Go identifies a function by its position in the module's table, not by its index, so the bodies can be in any order.
// An index appears in calls, and in the sections that this file rewrites.

const (
	// exportKindFunction is the kind of an export that is a function.
	exportKindFunction = 0
	// functionNamesID is the id of the part of the custom section "name" that names functions.
	functionNamesID = 1
)

// An indexMap holds the new index of each function, imports included.
type indexMap []int

// reorderFunctions moves the body at order[position] to position, and updates every reference to it.
func (p *program) reorderFunctions(order []int) error {
	newIndexes := make(indexMap, p.importCount+len(order))
	for index := range p.importCount {
		newIndexes[index] = index
	}
	bodies := make([]functionBody, len(order))
	typeIndexes := make([]int, len(order))
	for position, oldPosition := range order {
		newIndexes[p.importCount+oldPosition] = p.importCount + position
		bodies[position] = p.bodies[oldPosition]
		typeIndexes[position] = p.typeIndexes[oldPosition]
	}
	p.bodies = bodies
	p.typeIndexes = typeIndexes
	for _, body := range bodies {
		for position, instr := range body.code {
			if instr.opcode() == opCall {
				body.code[position] = newInstruction(opCall, newIndexes[instr.immediate()])
			}
		}
	}
	for position, s := range p.sections {
		in := &reader{data: s.content}
		switch s.id {
		case exportSectionID:
			s.content = newIndexes.rewriteExports(in)
		case elementSectionID:
			s.content = newIndexes.rewriteElements(in)
		case customSectionID:
			s.content = newIndexes.rewriteNames(in)
		case startSectionID:
			s.content = appendUint(nil, newIndexes[in.readUint()])
		}
		if in.err != nil {
			return in.err
		}
		p.sections[position] = s
	}
	return nil
}

func (m indexMap) rewriteExports(in *reader) []byte {
	count := in.readUint()
	out := appendUint(nil, count)
	for range count {
		out = appendSized(out, in.readBytes(in.readUint()))
		kind := in.readByte()
		index := in.readUint()
		if kind == exportKindFunction {
			index = m[index]
		}
		out = appendUint(append(out, kind), index)
	}
	return out
}

// rewriteElements rewrites the one segment that Go emits: (i32.const offset) end, and then a vector of indexes.
func (m indexMap) rewriteElements(in *reader) []byte {
	if in.readUint() != 1 || in.readUint() != 0 || in.readByte() != opI32Const {
		in.failAt(in.offset, "the element section is not one active segment")
	}
	in.readInteger()
	in.readByte()
	count := in.readUint()
	out := slices.Clone(in.data[:in.offset])
	for range count {
		out = appendUint(out, m[in.readUint()])
	}
	return out
}

// rewriteNames rewrites a custom section if it has the functions' names, which profilers show.
func (m indexMap) rewriteNames(in *reader) []byte {
	if string(in.readBytes(in.readUint())) != "name" {
		return in.data
	}
	if in.readByte() != functionNamesID {
		in.failAt(in.offset, "the name section does not start with the functions' names")
	}
	header := in.data[:in.offset]
	in.readUint()
	names := map[int][]byte{}
	for range in.readUint() {
		index := m[in.readUint()]
		names[index] = in.readBytes(in.readUint())
	}
	content := appendUint(nil, len(names))
	for _, index := range slices.Sorted(maps.Keys(names)) {
		content = appendSized(appendUint(content, index), names[index])
	}
	return appendSized(slices.Clone(header), content)
}
