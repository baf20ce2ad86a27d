// Optimize rewrites a WebAssembly module from Go's linker, in place, so that it runs faster and compresses better.
//
//	optimize [-engine] FILE
//
// It runs these passes, each explained in its own file:
//
//   - stripTracebackData removes the parts of Go's function table that only tracebacks read.
//   - addWordComparison makes the runtime compare strings eight bytes at a time.
//   - markCheckFailure lets the runtime treat every failed check as it treats a failed nil check.
//   - simplifyCalls shortens the calls that never return or never unwind, and gives a function's failed checks one call.
//   - orderBlocks finds the loops among a function's basic blocks.
//   - renumberPCs numbers only the points at which a function can resume.
//   - generateCode replaces jumps through a function's dispatch table with direct branches and loops.
//   - addStartFunction computes the counting sequences of the function table at instantiation, so that they are not stored.
//   - amortizeMemoryGrowth makes the memory grow in few, large steps.
//   - foldAddressOffsets moves constant additions into the offsets of loads and stores.
//   - simplifyInstructions replaces short sequences with shorter ones.
//   - makeReturnAddressesRelative gives a call the same code in every function.
//   - splitMemoryImage merges adjacent data segments.
//
// -engine adds two for the binary that users download. The first holds only for that program, and the second is slow:
//
//   - removeFunction replaces the code that the engine can never run with a trap, and clearDeadTables zeroes its data.
//   - reorderFunctions puts similar functions next to each other.
//
// The passes rely on the code patterns and table layouts of the Go compiler, so wasm/engine/build.mk runs this command
// only for tested Go releases. An instruction outside the allowlist is an error, and so is a result that Node.js does
// not accept as a valid module. After any error, FILE is unchanged.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
)

func main() {
	log.SetFlags(0)
	isEngine := flag.Bool("engine", false, "add the passes for engine.wasm")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: optimize [-engine] FILE")
	}
	if err := optimizeFile(flag.Arg(0), *isEngine); err != nil {
		log.Fatalf("optimize %s: %v\nTo build without the optimizer, run make with WASM_OPTIMIZE=off.", flag.Arg(0), err)
	}
}

// optimizeFile replaces the module at path with its optimized form, once that has been validated.
func optimizeFile(path string, isEngine bool) error {
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	optimized, err := optimizeModule(module, isEngine)
	if err != nil {
		return err
	}
	if err := validateModule(optimized); err != nil {
		return err
	}
	return replaceFile(path, optimized)
}

// validationScript validates the module on its standard input. The Module constructor applies the same checks as
// WebAssembly.validate, and also says which function is invalid and why.
const validationScript = `
import { buffer } from "node:stream/consumers";
try {
  new WebAssembly.Module(await buffer(process.stdin));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}`

// validateModule returns an error unless Node.js accepts module as valid WebAssembly.
func validateModule(module []byte) error {
	node := exec.Command("node", "--input-type=module", "--eval", validationScript)
	node.Stdin = bytes.NewReader(module)
	if output, err := node.CombinedOutput(); err != nil {
		return fmt.Errorf("validation of the optimized module failed (%w): %s", err, bytes.TrimSpace(output))
	}
	return nil
}

// replaceFile writes content to a temporary file and renames that to path, so that path is never partly written.
func replaceFile(path string, content []byte) error {
	temporaryPath := path + ".tmp"
	defer func() { _ = os.Remove(temporaryPath) }()
	if err := os.WriteFile(temporaryPath, content, 0o644); err != nil {
		return err
	}
	return os.Rename(temporaryPath, path)
}
