package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// preamble is the magic number and the format version that start every module.
const preamble = "\x00asm\x01\x00\x00\x00"

// The ids of the sections that are read or rewritten.
const (
	customSectionID   = 0
	typeSectionID     = 1
	importSectionID   = 2
	functionSectionID = 3
	globalSectionID   = 6
	exportSectionID   = 7
	startSectionID    = 8
	elementSectionID  = 9
	codeSectionID     = 10
	dataSectionID     = 11
)

// A section is one of the top-level parts of a module.
type section struct {
	id      byte
	content []byte
}

// A functionBody is an entry of the code section.
type functionBody struct {
	localDeclarations []byte
	code              []instruction
}

// A program is a module whose code and data are decoded.
type program struct {
	sections    []section
	importCount int
	bodies      []functionBody
	// typeIndexes holds the type of each body.
	typeIndexes []int
	// memory is the initial content of memory, or nil if the module has no data.
	memory []byte
}

// goFunctionType is the index of the type of a function that is compiled from Go: (pc i32) -> (unwind i32).
const goFunctionType = 0

// optimizeModule returns the optimized form of module. isEngine selects the passes of the -engine flag.
func optimizeModule(module []byte, isEngine bool) ([]byte, error) {
	p, err := decodeProgram(module)
	if err != nil {
		return nil, err
	}
	// This comes first, because it matches the instructions as Go emits them.
	if p.memory != nil {
		if err := p.shrinkFunctionTable(isEngine); err != nil {
			return nil, err
		}
	}
	p.amortizeMemoryGrowth()
	encodedBodies := make([][]byte, len(p.bodies))
	for index, body := range p.bodies {
		body.code = simplifyInstructions(foldAddressOffsets(body.code))
		if p.typeIndexes[index] == goFunctionType {
			body = makeReturnAddressesRelative(body, index)
		}
		p.bodies[index] = body
		encodedBodies[index] = slices.Concat(body.code...)
	}
	if isEngine {
		clearDeadTables(p.memory)
		if err := p.reorderFunctions(orderBySimilarity(encodedBodies)); err != nil {
			return nil, err
		}
	}
	return p.encode(), nil
}

// shrinkFunctionTable runs the passes that change Go's function table.
func (p *program) shrinkFunctionTable(removesDeadCode bool) error {
	table, err := findFunctionTable(p.memory)
	if err != nil {
		return err
	}
	if table.functionCount != len(p.bodies) {
		return fmt.Errorf("the function table has %d functions, but there are %d bodies", table.functionCount, len(p.bodies))
	}
	functions, err := table.decodeFunctions()
	if err != nil {
		return err
	}
	symbols, err := findRuntimeSymbols(functions, p.importCount)
	if err != nil {
		return err
	}
	for index := range functions {
		f, body := &functions[index], &p.bodies[index]
		if removesDeadCode && isDeadFunction(f.name) {
			*body = removeFunction(f)
		}
		if parameterType, found := byteComparers[f.name]; found {
			body.code = addWordComparison(body.code, parameterType)
		}
		markCheckFailure(f, symbols)
		stripTracebackData(f, body.code, symbols)
		if p.typeIndexes[index] == goFunctionType {
			body.code = rewriteControlFlow(f, index, body.code, symbols)
		}
	}
	if err := table.replaceFunctions(functions); err != nil {
		return err
	}
	table.clearSequences()
	p.addStartFunction(table.buildSequenceWriter())
	return nil
}

// assemblyFlag is abi.FuncFlagAsm, which marks a function that is written in assembly.
const assemblyFlag = 4

// rewriteControlFlow returns code, the body of f at index, after the passes that work on a flowGraph. Assembly can use
// its PCs in any way, so it is left as it is.
func rewriteControlFlow(f *function, index int, code []instruction, symbols runtimeSymbols) []instruction {
	if f.flags&assemblyFlag != 0 {
		return code
	}
	g, ok := parseFlowGraph(code)
	if !ok {
		return code
	}
	g.simplifyCalls(symbols)
	g.removeUnusedEntries(f, index, symbols)
	g.orderBlocks()
	g.renumberPCs(f, index, symbols)
	return g.generateCode()
}

func decodeProgram(module []byte) (*program, error) {
	if !bytes.HasPrefix(module, []byte(preamble)) {
		return nil, errors.New("not a WebAssembly module of version 1")
	}
	in := &reader{data: module, offset: len(preamble)}
	p := &program{}
	for in.hasMore() {
		id := in.readByte()
		content := in.readSized()
		p.sections = append(p.sections, section{id, content.data[content.offset:]})
		if err := p.decodeSection(id, content); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *program) decodeSection(id byte, in *reader) error {
	switch id {
	case importSectionID:
		// Go imports nothing but functions.
		p.importCount = in.readUint()
	case functionSectionID:
		for range in.readUint() {
			p.typeIndexes = append(p.typeIndexes, in.readUint())
		}
	case codeSectionID:
		for index := range in.readUint() {
			body := in.readSized()
			localDeclarations := readLocalDeclarations(body)
			code, err := decodeInstructions(body)
			if err != nil {
				return fmt.Errorf("function body %d: %w", index, err)
			}
			p.bodies = append(p.bodies, functionBody{localDeclarations, code})
		}
		return in.checkEnd()
	case dataSectionID:
		segments, err := decodeSegments(in)
		if err != nil {
			return err
		}
		p.memory, err = buildMemoryImage(segments)
		return err
	}
	return in.err
}

// readLocalDeclarations returns the encoded vector of (count, type) pairs that starts a function body.
func readLocalDeclarations(in *reader) []byte {
	start := in.offset
	for remaining := in.readUint(); remaining > 0 && in.err == nil; remaining-- {
		in.readUint()
		if valueType := in.readByte(); !isNumberType(valueType) {
			in.failAt(in.offset-1, "unsupported local type 0x%02x", valueType)
		}
	}
	return in.data[start:in.offset]
}

// findSection returns the index in p.sections of the section with the given id, or -1.
func (p *program) findSection(id byte) int {
	return slices.IndexFunc(p.sections, func(s section) bool { return s.id == id })
}

// appendToSection appends entry to the vector that is the content of the section id, and returns its index there.
func (p *program) appendToSection(id byte, entry []byte) int {
	s := &p.sections[p.findSection(id)]
	in := &reader{data: s.content}
	count := in.readUint()
	s.content = slices.Concat(appendUint(nil, count+1), in.data[in.offset:], entry)
	return count
}

func (p *program) encode() []byte {
	out := []byte(preamble)
	for _, s := range p.sections {
		switch s.id {
		case functionSectionID:
			s.content = appendUint(nil, len(p.typeIndexes))
			for _, typeIndex := range p.typeIndexes {
				s.content = appendUint(s.content, typeIndex)
			}
		case codeSectionID:
			s.content = encodeBodies(p.bodies)
		case dataSectionID:
			s.content = encodeSegments(splitMemoryImage(p.memory))
		}
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

// encodeBodies returns the content of a code section.
func encodeBodies(bodies []functionBody) []byte {
	out := appendUint(nil, len(bodies))
	for _, body := range bodies {
		out = appendSized(out, slices.Concat(body.localDeclarations, slices.Concat(body.code...)))
	}
	return out
}
