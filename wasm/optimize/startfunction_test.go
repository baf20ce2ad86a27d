package main

import (
	"bytes"
	"os/exec"
	"testing"
)

// printInitialMemoryScript instantiates the Go module on its standard input, and prints its memory without running it.
const printInitialMemoryScript = `
import { buffer } from "node:stream/consumers";
const imports = { gojs: new Proxy({}, { get: () => () => {} }) };
const { instance } = await WebAssembly.instantiate(await buffer(process.stdin), imports);
process.stdout.write(new Uint8Array(instance.exports.mem.buffer));`

func TestStartFunctionRestoresTheSequencesOfTheFunctionTable(t *testing.T) {
	_, module := buildRuntimeCheck(t)
	p, err := decodeProgram(module)
	expectNoError(t, err)
	table, err := findFunctionTable(p.memory)
	expectNoError(t, err)
	functions, err := table.decodeFunctions()
	expectNoError(t, err)
	expectNoError(t, table.replaceFunctions(functions))
	expectedRecords, expectedLookupTable := bytes.Clone(table.records), bytes.Clone(table.lookupTable)

	table.clearSequences()
	if bytes.Equal(table.records, expectedRecords) || bytes.Equal(table.lookupTable, expectedLookupTable) {
		t.Fatal("clearSequences left the records or the lookup table unchanged")
	}
	p.addStartFunction(table.buildSequenceWriter())
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", printInitialMemoryScript)
	node.Stdin = bytes.NewReader(p.encode())
	memory, err := node.Output()
	expectNoError(t, err)

	if !bytes.HasPrefix(memory[table.recordsAddress:], expectedRecords) {
		t.Error("the records differ after instantiation")
	}
	for index := range table.functionCount {
		offset := index * lookupBytesPerFunction
		if actual, expected := readUint32(memory, table.lookupTableAddress+offset), readUint32(expectedLookupTable, offset); actual != expected {
			t.Fatalf("the first bucket of function %d holds %d, expected %d", index, actual, expected)
		}
	}
}
