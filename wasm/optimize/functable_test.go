package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// buildRuntimeCheck compiles testdata/runtimecheck, and returns the path and the content of the module.
func buildRuntimeCheck(t *testing.T) (path string, module []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "runtimecheck.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", path, "./testdata/runtimecheck")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build failed (%v): %s", err, output)
	}
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, module
}

// runGoProgram returns the output of the js/wasm program at path.
func runGoProgram(t *testing.T, path string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "../engine/run-test", "true", path).CombinedOutput()
	if err != nil {
		t.Fatalf("the program failed (%v): %s", err, output)
	}
	return string(output)
}

func TestOptimizedProgramCollectsGarbageGrowsStacksAndRecovers(t *testing.T) {
	path, _ := buildRuntimeCheck(t)
	expected := runGoProgram(t, path)
	for _, text := range []string{
		"nil pointer dereference",
		"index out of range [3] with length 2",
		"integer divide by zero",
		"deferred: 6 runtime error: index out of range [4] with length 0\nresult: 5",
		"value method main.node.Value called using nil *node pointer",
		"reflect.Value.SetLen using unaddressable value",
		"printRecovered: <nil>\nrecovered: not recovered by an indirect call",
		"MakeFunc: 42",
	} {
		if !strings.Contains(expected, text) {
			t.Errorf("the original program's output lacks %q:\n%s", text, expected)
		}
	}
	if err := optimizeFile(path, true); err != nil {
		t.Fatal(err)
	}
	// A failed bounds check then panics like a failed nil check.
	expected = regexp.MustCompile(`index out of range .*`).ReplaceAllString(expected, "invalid memory address or nil pointer dereference")
	if actual := runGoProgram(t, path); actual != expected {
		t.Errorf("the optimized program printed\n%s\nexpected\n%s", actual, expected)
	}
}

func TestFunctionTable(t *testing.T) {
	_, module := buildRuntimeCheck(t)
	decode := func(t *testing.T) *program {
		t.Helper()
		p, err := decodeProgram(module)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}

	t.Run("decodes to the functions that were encoded", func(t *testing.T) {
		table, err := findFunctionTable(decode(t).memory)
		if err != nil {
			t.Fatal(err)
		}
		expected, err := table.decodeFunctions()
		if err != nil {
			t.Fatal(err)
		}
		if err := table.replaceFunctions(expected); err != nil {
			t.Fatal(err)
		}
		actual, err := table.decodeFunctions()
		if err != nil {
			t.Fatal(err)
		}
		for index := range expected {
			// The last datum has no successor, so it extends over the zeros that fill the region.
			for kind, data := range actual[index].funcData {
				if bytes.HasPrefix(data, expected[index].funcData[kind]) && expected[index].funcData[kind] != nil {
					actual[index].funcData[kind] = expected[index].funcData[kind]
				}
			}
			if !reflect.DeepEqual(actual[index], expected[index]) {
				t.Fatalf("function %d is\n%+v\nexpected\n%+v", index, actual[index], expected[index])
			}
		}
	})

	for expected, corrupt := range map[string]func(p *program, table *functionTable, header []byte){
		"no Go function table of the supported layout":  func(_ *program, _ *functionTable, header []byte) { header[0]-- },
		"no runtime.moduledata of the supported layout": func(_ *program, _ *functionTable, header []byte) { header[headerRecords]++ },
		"not in the supported order":                    func(_ *program, _ *functionTable, header []byte) { header[headerFiles+3]++ },
		"but there are 1 bodies":                        func(p *program, _ *functionTable, _ []byte) { p.bodies = p.bodies[:1] },
		"function 0 has a record of an unsupported layout": func(_ *program, table *functionTable, _ []byte) {
			table.records[readUint32(table.records, indexRecordOffset)]++
		},
		"lacks runtime.sigpanic": func(_ *program, table *functionTable, _ []byte) { clear(table.names) },
	} {
		t.Run("reports "+expected, func(t *testing.T) {
			p := decode(t)
			table, err := findFunctionTable(p.memory)
			if err != nil {
				t.Fatal(err)
			}
			headerAddress := bytes.Index(p.memory, []byte(functionTableMagic))
			corrupt(p, table, p.memory[headerAddress:])
			expectError(t, p.shrinkFunctionTable(false), expected)
		})
	}
}

func TestOverwriteRegionRejectsContentThatDoesNotFit(t *testing.T) {
	expectError(t, overwriteRegion("names", make([]byte, 1), []byte{1, 2}), "names need 2 bytes, but their region has 1")
}
