package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The tests write their input as hexadecimal bytes, so that they do not depend on the opcode constants under test.

var commentPattern = regexp.MustCompile(`;;.*`)

// parseHex decodes hexadecimal text. It ignores white space, and comments from ";;" to the end of the line.
func parseHex(t *testing.T, text string) []byte {
	t.Helper()
	digits := strings.Join(strings.Fields(commentPattern.ReplaceAllString(text, "")), "")
	data, err := hex.DecodeString(digits)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parseInstructions(t *testing.T, hexCode string) []instruction {
	t.Helper()
	code, err := decodeInstructions(&reader{data: parseHex(t, hexCode)})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// applyPass decodes the instructions in hexCode, runs pass on them, and returns the encoded result.
func applyPass(t *testing.T, pass func([]instruction) []instruction, hexCode string) []byte {
	t.Helper()
	return slices.Concat(pass(parseInstructions(t, hexCode))...)
}

// assembleModule returns a module with one page of memory, which exports "run": a function of type (i32, i32) -> i32
// with one more local, of type i64, and the given code. The code starts at byte offset 42 if it is under 100 bytes.
func assembleModule(t *testing.T, code []byte) []byte {
	t.Helper()
	header := parseHex(t, `
		00 61 73 6d 01 00 00 00        ;; magic number and version
		01 07 01 60 02 7f 7f 01 7f     ;; type section: (i32, i32) -> i32
		03 02 01 00                    ;; function section
		05 03 01 00 01                 ;; memory section
		07 07 01 03 72 75 6e 00 00     ;; export section: "run"
		0a                             ;; id of the code section`)
	body := slices.Concat(parseHex(t, "01 01 7e"), code)
	return appendSized(header, appendSized([]byte{1}, body))
}

// runModule returns the results of calling module's export "run" in Node.js with each pair of arguments, as a
// comma-separated list. The calls are JSON, for example "[[0, 1], [0, 2]]".
func runModule(t *testing.T, module []byte, calls string) string {
	t.Helper()
	return runModules(t, [][]byte{module}, []string{calls})[0]
}

// runModules returns the result of runModule for each of modules and the element of calls at the same index.
func runModules(t *testing.T, modules [][]byte, calls []string) []string {
	t.Helper()
	var script strings.Builder
	for index, module := range modules {
		fmt.Fprintf(&script, `{
			const module = new WebAssembly.Module(Buffer.from("%x", "hex"));
			const { run } = new WebAssembly.Instance(module).exports;
			console.log(%s.map((args) => run(...args)).join());
		}`, module, calls[index])
	}
	node := exec.CommandContext(t.Context(), "node")
	node.Stdin = strings.NewReader(script.String())
	output, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("node failed (%v): %s", err, output)
	}
	return strings.Fields(string(output))
}

// expectResults checks that code returns expected for calls, both before and after it is optimized.
func expectResults(t *testing.T, hexCode, calls, expected string) {
	t.Helper()
	original := assembleModule(t, parseHex(t, hexCode))
	optimized, err := optimizeModule(original, false)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Equal(original, optimized) {
		t.Fatal("the optimizer did not change the module")
	}
	for name, module := range map[string][]byte{"original": original, "optimized": optimized} {
		if actual := runModule(t, module, calls); actual != expected {
			t.Errorf("the %s module returned %s, expected %s", name, actual, expected)
		}
	}
}

func expectBytes(t *testing.T, actual, expected []byte) {
	t.Helper()
	if !bytes.Equal(actual, expected) {
		t.Errorf("\nactual   % x\nexpected % x", actual, expected)
	}
}

func expectError(t *testing.T, err error, expectedText string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("error is %v, expected one that contains %q", err, expectedText)
	}
}

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
