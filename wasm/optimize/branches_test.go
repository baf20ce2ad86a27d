package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sumFunction has the shape of a compiled Go function. Its parameters are the PC and a count. It adds count, count-1,
// and so on down to 1 to local 2, and returns the sum. It unwinds (returns 1) if the count is 99.
const sumFunction = `
	02 40                          ;; block: unwind
	03 40                          ;;   loop: dispatch
	02 40  02 40  02 40            ;;     block block block
	20 00  0e 03 00 01 02 02       ;;       local.get 0, br_table 0 1 2 2
	0b                             ;;     end: PC 0
	20 01  41 e3 00  46  0d 03     ;;       br_if unwind, if count == 99
	20 01  45  04 40               ;;       if count == 0
	41 02  21 00  0c 03            ;;         jump forward to PC 2
	0b                             ;;       end
	0b                             ;;     end: PC 1
	20 02  20 01  ad  7c  21 02    ;;       sum += count
	20 01  41 01  6b  22 01  04 40 ;;       if --count != 0
	41 01  21 00  0c 02            ;;         jump backward to PC 1
	0b                             ;;       end
	0b                             ;;     end: PC 2
	20 02  a7  0f                  ;;       return sum
	0b                             ;;   end
	00                             ;;   unreachable
	0b  41 01  0b                  ;; end, i32.const 1, end`

// parseGraph returns the flowGraph of hexCode.
func parseGraph(t *testing.T, hexCode string) *flowGraph {
	t.Helper()
	g, ok := parseFlowGraph(parseInstructions(t, hexCode))
	if !ok {
		t.Fatal("parseFlowGraph rejected the code")
	}
	return g
}

// restructureCode returns the code that is generated for hexCode if it can be entered only at pcs.
func restructureCode(t *testing.T, hexCode string, pcs []int) []byte {
	t.Helper()
	g := parseGraph(t, hexCode)
	entries := map[int]int{}
	for _, pc := range pcs {
		entries[pc] = g.entries[pc]
	}
	g.entries = entries
	g.orderBlocks()
	return slices.Concat(g.generateCode()...)
}

func TestGenerateCodeHasNoDispatchTableForAFunctionThatNeverResumes(t *testing.T) {
	expectBytes(t, restructureCode(t, sumFunction, []int{0}), parseHex(t, `
		02 40                                     ;; block
		20 01  41 e3 00  46  04 40 41 01 0f 0b    ;;   if count == 99, return 1
		20 01  45  0d 00                          ;;   br_if to the end, if count == 0
		03 40                                     ;;   loop
		20 02  20 01  ad  7c  21 02
		20 01  41 01  6b  22 01  0d 00            ;;     br_if to the loop, if --count != 0
		0b
		0b  20 02  a7  0f  0b`))
}

func TestParseFlowGraphRejectsOtherStructures(t *testing.T) {
	for name, code := range map[string]string{
		"no block":                          "41 00 0b",
		"no br_table and no unwind block":   "02 40 20 01 04 40 0c 01 0b 0b 41 00 0b",
		"br_table on another local":         "02 40 20 01 0e 00 00 0b 41 00 0b",
		"br_table after a closed block":     "02 40 0b 02 40 20 00 0e 00 00 0b 41 00 0b",
		"a second br_table":                 "03 40 02 40 20 00 0e 00 00 0b  20 01 0e 00 00  0b 00 0b",
		"a jump that does not set the PC":   "03 40 02 40 20 00 0e 00 00 0b  20 01 0d 00  0b 00 0b",
		"a jump to a PC outside the table":  "03 40 02 40 20 00 0e 00 00 0b  41 09 21 00 0c 00  0b 00 0b",
		"a direct branch to the next block": "03 40 02 40 02 40 20 00 0e 01 00 01 0b  0c 00  0b 0b 00 0b",
	} {
		if _, ok := parseFlowGraph(parseInstructions(t, code)); ok {
			t.Errorf("parseFlowGraph accepted a function with %s", name)
		}
	}
}

// generateRandomFunction returns a function with blockCount blocks, whose parameters are the PC and a number of steps.
// Each block adds its index to a hash in local 2, and jumps to random blocks depending on that. The function returns the
// hash when no step is left.
func generateRandomFunction(random *rand.Rand, blockCount int) string {
	var code strings.Builder
	fmt.Fprintf(&code, "03 40 %s 20 00 0e %02x", strings.Repeat("02 40 ", blockCount), blockCount-1)
	for block := range blockCount {
		fmt.Fprintf(&code, " %02x", block)
	}
	for block := range blockCount {
		loopLabel := blockCount - 1 - block
		code.WriteString(" 0b\n")
		if block < blockCount-1 && random.IntN(6) == 0 {
			continue
		}
		fmt.Fprintf(&code, "20 02 42 25 7e 42 %02x 7c 21 02  20 01 41 01 6b 22 01 45 04 40 20 02 a7 0f 0b", block+1)
		for range random.IntN(3) {
			fmt.Fprintf(&code, " 20 02 42 %02x 82 50 04 40 41 %02x 21 00 0c %02x 0b", 3+2*random.IntN(3), random.IntN(blockCount), loopLabel+1)
		}
		if loopLabel == 0 || random.IntN(3) == 0 {
			fmt.Fprintf(&code, " 41 %02x 21 00 0c %02x", random.IntN(blockCount), loopLabel)
		}
	}
	return code.String() + " 0b 00 0b"
}

func TestGeneratedCodeFollowsTheSamePathFromEveryEntry(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var originals, generated [][]byte
	var calls []string
	for range 500 {
		blockCount := 1 + random.IntN(14)
		code := generateRandomFunction(random, blockCount)
		pcs := append([]int{0}, random.Perm(blockCount)[:random.IntN(min(blockCount, 4))]...)
		originals = append(originals, assembleModule(t, parseHex(t, code)))
		generated = append(generated, assembleModule(t, restructureCode(t, code, pcs)))
		calls = append(calls, strings.ReplaceAll(fmt.Sprint(pcs), " ", ",")+".map((pc) => [pc, 200])")
	}
	expected := runModules(t, originals, calls)
	for index, actual := range runModules(t, generated, calls) {
		if actual != expected[index] {
			t.Errorf("module %d returned %s, expected %s. Its input is %x", index, actual, expected[index], originals[index])
		}
	}
}
