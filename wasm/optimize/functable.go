package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Go's function table (pclntab) describes each function to the runtime. This file decodes it, and encodes it again in
// the same regions of memory. The layout is that of pcHeader and moduledata in runtime/symtab.go, _func in
// runtime/runtime2.go and inlinedCall in runtime/symtabinl.go.
const (
	// functionTableMagic starts pcHeader: the magic number, two bytes of padding, minLC and ptrSize.
	functionTableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Byte offsets of the fields of pcHeader.
	headerFunctionCount = 8  // nfunc
	headerNames         = 32 // funcnameOffset
	headerFiles         = 40 // cuOffset; filetab follows cutab.
	headerValueTables   = 56 // pctabOffset
	headerRecords       = 64 // pclnOffset

	// Byte offsets of the fields of moduledata, which starts with the addresses of pcHeader and funcnametab.
	moduleRecords       = 104 // pclntable
	moduleRecordsLength = 112 // len(pclntable)
	moduleLookupTable   = 152 // findfunctab, which follows the function data.
	moduleMinPC         = 160 // minpc
	moduleFuncData      = 320 // gofunc
	moduleBytes         = 328 // The end of gofunc.

	// The records start with an index. Its entry for a function is the function's number and the offset of its _func.
	indexEntryBytes   = 8
	indexRecordOffset = 4

	// absentFuncData is the offset that a record holds for function data that the function does not have.
	absentFuncData = 0xffffffff

	// A program counter (PC) is (firstFunctionNumber + index of the function's body) << pcBits + the PC within it.
	firstFunctionNumber = 0x1000
	pcBits              = 16

	uint32Bytes = 4
)

// The indexes of a function's PC-value tables (PCDATA) and function data (FUNCDATA), from internal/abi/symtab.go.
const (
	pcDataUnsafePoint = 0
	pcDataStackMap    = 1
	pcDataInlineIndex = 2
	pcDataArgLive     = 3
	pcDataCount       = 5

	funcDataInlineTree = 3
	funcDataArgInfo    = 5
	funcDataArgLive    = 6
	funcDataWrapInfo   = 7
	funcDataCount      = 8
)

// A record is runtime._func. The offsets of the function's PC-value tables and function data follow it.
type record struct {
	Number, NameOffset, ArgumentBytes, DeferReturnPC   uint32
	FrameSizesOffset, FileTableOffset, LineTableOffset uint32
	PCDataCount, CompilationUnitOffset, StartLine      uint32
	FuncID, Flags, _, FuncDataCount                    uint8
}

// An inlineRecord is runtime.inlinedCall, an element of a function's inline tree.
type inlineRecord struct{ FuncID, NameOffset, ParentPC, StartLine uint32 }

// A function is the decoded entry of the function table for one function body. It omits files and line numbers, which
// only tracebacks read. They print "?:0" for a function that has none.
type function struct {
	name          string
	argumentBytes uint32
	// deferReturnPC is where the function continues after a recovered panic, or 0 if it defers nothing.
	deferReturnPC uint32
	funcID, flags uint8
	frameSizes    valueTable
	pcData        [pcDataCount]valueTable
	// funcData holds nil for absent data, and for the inline tree, which is decoded as inlinedCalls.
	funcData     [funcDataCount][]byte
	inlinedCalls []inlinedCall
}

// An inlinedCall describes a call that the compiler replaced with the body of the function name.
type inlinedCall struct {
	name             string
	funcID, parentPC uint32
}

// A functionTable holds the regions of the memory image that make up the function table.
type functionTable struct {
	functionCount                                             int
	names, files, valueTables, records, funcData, lookupTable []byte
	recordsAddress, lookupTableAddress                        int
}

// findFunctionTable locates the function table in memory, and checks that pcHeader and moduledata agree about it.
func findFunctionTable(memory []byte) (*functionTable, error) {
	header := bytes.Index(memory, []byte(functionTableMagic))
	if header < 0 {
		return nil, errors.New("the data section has no Go function table of the supported layout")
	}
	readAddress := func(field int) int { return header + readUint32(memory, header+field) }
	names, files := readAddress(headerNames), readAddress(headerFiles)
	valueTables, records := readAddress(headerValueTables), readAddress(headerRecords)

	module := bytes.Index(memory, appendFixed(nil, []uint64{uint64(header), uint64(names)}))
	if module < 0 || module+moduleBytes > len(memory) ||
		readUint32(memory, module+moduleRecords) != records ||
		readUint32(memory, module+moduleMinPC) != firstFunctionNumber<<pcBits {
		return nil, errors.New("the data section has no runtime.moduledata of the supported layout")
	}
	recordsEnd := records + readUint32(memory, module+moduleRecordsLength)
	funcData, lookupTable := readUint32(memory, module+moduleFuncData), readUint32(memory, module+moduleLookupTable)
	functionCount := readUint32(memory, header+headerFunctionCount)
	// The last function has only the buckets that its code needs.
	lookupTableEnd := lookupTable + (functionCount-1)*lookupBytesPerFunction + uint32Bytes
	bounds := []int{names, files, valueTables, records, recordsEnd, funcData, lookupTable, lookupTableEnd, len(memory)}
	if !slices.IsSorted(bounds) {
		return nil, fmt.Errorf("the regions of the function table are not in the supported order: addresses %v", bounds)
	}
	return &functionTable{
		functionCount:      functionCount,
		names:              memory[names:files],
		files:              memory[files:valueTables],
		valueTables:        memory[valueTables:records],
		records:            memory[records:recordsEnd],
		funcData:           memory[funcData:lookupTable],
		lookupTable:        memory[lookupTable:lookupTableEnd],
		recordsAddress:     records,
		lookupTableAddress: lookupTable,
	}, nil
}

// decodeFunctions returns the table's functions in the order of their bodies. They share no memory with the table.
func (t *functionTable) decodeFunctions() ([]function, error) {
	functions := make([]function, t.functionCount)
	funcDataOffsets := make([][]int, t.functionCount)
	for index := range functions {
		data := t.records[readUint32(t.records, index*indexEntryBytes+indexRecordOffset):]
		var r record
		size, err := binary.Decode(data, binary.LittleEndian, &r)
		if err != nil || int(r.Number) != firstFunctionNumber+index || r.PCDataCount > pcDataCount || r.FuncDataCount > funcDataCount {
			return nil, fmt.Errorf("function %d has a record of an unsupported layout: %+v", index, r)
		}
		functions[index] = function{
			name:          t.readName(r.NameOffset),
			argumentBytes: r.ArgumentBytes,
			deferReturnPC: r.DeferReturnPC,
			funcID:        r.FuncID,
			flags:         r.Flags,
			frameSizes:    t.readValueTable(int(r.FrameSizesOffset)),
		}
		for kind := range int(r.PCDataCount) {
			functions[index].pcData[kind] = t.readValueTable(readUint32(data, size+kind*uint32Bytes))
		}
		size += int(r.PCDataCount) * uint32Bytes
		for kind := range int(r.FuncDataCount) {
			funcDataOffsets[index] = append(funcDataOffsets[index], readUint32(data, size+kind*uint32Bytes))
		}
	}
	t.readFuncData(functions, funcDataOffsets)
	return functions, nil
}

// readFuncData gives functions[i] the data at offsets[i]. No length is stored, so each datum ends where the next starts.
func (t *functionTable) readFuncData(functions []function, offsets [][]int) {
	bounds := append(slices.Concat(offsets...), len(t.funcData))
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	for index := range functions {
		for kind, offset := range offsets[index] {
			if offset == absentFuncData {
				continue
			}
			position, _ := slices.BinarySearch(bounds, offset)
			data := t.funcData[offset:bounds[position+1]]
			if kind == funcDataInlineTree {
				functions[index].inlinedCalls = t.readInlineTree(data)
			} else {
				functions[index].funcData[kind] = slices.Clone(data)
			}
		}
	}
}

// readInlineTree decodes the elements in data. Any bytes that remain are alignment padding.
func (t *functionTable) readInlineTree(data []byte) []inlinedCall {
	var calls []inlinedCall
	for {
		var r inlineRecord
		size, err := binary.Decode(data, binary.LittleEndian, &r)
		if err != nil {
			return calls
		}
		calls = append(calls, inlinedCall{name: t.readName(r.NameOffset), funcID: r.FuncID, parentPC: r.ParentPC})
		data = data[size:]
	}
}

// readName returns the name at offset. An offset of 0 means the empty name.
func (t *functionTable) readName(offset uint32) string {
	if offset == 0 {
		return ""
	}
	name, _, _ := bytes.Cut(t.names[offset:], []byte{0})
	return string(name)
}

// readValueTable returns the PC-value table at offset. An offset of 0 means that there is none.
func (t *functionTable) readValueTable(offset int) valueTable {
	if offset == 0 {
		return nil
	}
	return decodeValueTable(t.valueTables[offset:])
}

// replaceFunctions overwrites the table with one that describes functions, and zeroes the rest of each region.
func (t *functionTable) replaceFunctions(functions []function) error {
	// The numbers in the index do not change.
	encoder := functionEncoder{
		names:       newPool([]byte{0}),
		valueTables: newPool([]byte{0}),
		funcData:    newPool(nil),
		records:     slices.Clone(t.records[:getIndexBytes(len(functions))]),
	}
	for index := range functions {
		encoder.appendFunction(index, &functions[index])
	}
	return errors.Join(
		overwriteRegion("names", t.names, encoder.names.data),
		overwriteRegion("files", t.files, nil),
		overwriteRegion("PC-value tables", t.valueTables, encoder.valueTables.data),
		overwriteRegion("records", t.records, encoder.records),
		overwriteRegion("function data", t.funcData, encoder.funcData.data),
	)
}

// getIndexBytes returns the size of the records' index, which ends with the number that follows the last function's.
func getIndexBytes(functionCount int) int { return functionCount*indexEntryBytes + uint32Bytes }

func overwriteRegion(name string, region, content []byte) error {
	if len(content) > len(region) {
		return fmt.Errorf("the function table's %s need %d bytes, but their region has %d", name, len(content), len(region))
	}
	clear(region)
	copy(region, content)
	return nil
}

// A functionEncoder builds the regions of a function table. It does not align function data, because WebAssembly
// allows a load at any address.
type functionEncoder struct {
	names, valueTables, funcData *pool
	records                      []byte
}

func (e *functionEncoder) appendFunction(index int, f *function) {
	var pcData, funcData []uint32
	for _, table := range f.pcData {
		pcData = append(pcData, e.addValueTable(table))
	}
	for kind, data := range f.funcData {
		if kind == funcDataInlineTree {
			data = e.encodeInlineTree(f.inlinedCalls)
		}
		funcData = append(funcData, e.addFuncData(data))
	}
	// The runtime treats an index past a record's count as absent.
	pcData = trimTrailing(pcData, 0)
	funcData = trimTrailing(funcData, absentFuncData)

	binary.LittleEndian.PutUint32(e.records[index*indexEntryBytes+indexRecordOffset:], uint32(len(e.records)))
	e.records = appendFixed(e.records, record{
		Number:           uint32(firstFunctionNumber + index),
		NameOffset:       e.addName(f.name),
		ArgumentBytes:    f.argumentBytes,
		DeferReturnPC:    f.deferReturnPC,
		FrameSizesOffset: e.addValueTable(f.frameSizes),
		PCDataCount:      uint32(len(pcData)),
		FuncID:           f.funcID,
		Flags:            f.flags,
		FuncDataCount:    uint8(len(funcData)),
	})
	e.records = appendFixed(e.records, slices.Concat(pcData, funcData))
}

func (e *functionEncoder) encodeInlineTree(calls []inlinedCall) []byte {
	var data []byte
	for _, call := range calls {
		data = appendFixed(data, inlineRecord{FuncID: call.funcID, NameOffset: e.addName(call.name), ParentPC: call.parentPC})
	}
	return data
}

func (e *functionEncoder) addName(name string) uint32 {
	if name == "" {
		return 0
	}
	return e.names.add(append([]byte(name), 0))
}

func (e *functionEncoder) addValueTable(table valueTable) uint32 {
	if table == nil {
		return 0
	}
	return e.valueTables.add(table.encode())
}

func (e *functionEncoder) addFuncData(data []byte) uint32 {
	if data == nil {
		return absentFuncData
	}
	return e.funcData.add(data)
}

func trimTrailing(values []uint32, value uint32) []uint32 {
	for len(values) > 0 && values[len(values)-1] == value {
		values = values[:len(values)-1]
	}
	return values
}

// A pool concatenates byte strings, and stores each distinct one once.
type pool struct {
	data    []byte
	offsets map[string]uint32
}

func newPool(prefix []byte) *pool { return &pool{data: prefix, offsets: map[string]uint32{}} }

// add returns the offset of content in the pool, after appending it if it is new.
func (p *pool) add(content []byte) uint32 {
	offset, found := p.offsets[string(content)]
	if !found {
		offset = uint32(len(p.data))
		p.offsets[string(content)] = offset
		p.data = append(p.data, content...)
	}
	return offset
}

func readUint32(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }

// appendFixed appends value, which must consist of fixed-size integers, in little-endian order.
func appendFixed(dst []byte, value any) []byte {
	out, err := binary.Append(dst, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return out
}
