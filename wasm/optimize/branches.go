package main

import (
	"maps"
	"slices"
	"strconv"
)

// This file turns an ordered flowGraph into code whose jumps are direct branches and whose loops are WebAssembly loops.
// A scope is the function or one loop. It is a series of regions, each of which is a basic block or a nested loop:
//
//	block … block                            ;; one for each region that is not only reached from the one before it
//	  block  (local.get 0) (i32.const 1) i32.lt_u (br_if 0)  (local.get 0) br_table  end
//	  region 0
//	end  region 1 …
//
// The PC in local 0 is 0 in a normal call, so the table is used only to resume. A scope in which nothing resumes has
// none. Resuming inside a loop passes through the table of each enclosing scope, and the next iteration resets the PC.

// A region is the blocks from first up to, but not including, end.
type region struct {
	first, end int
	isLoop     bool
}

func (r region) contains(block int) bool { return r.first <= block && block < r.end }

// A codeWriter generates the code of one function.
type codeWriter struct {
	graph *flowGraph
	// pcs holds the keys of graph.entries in ascending order.
	pcs []int
	// isForwardTarget is set for the blocks that an earlier block jumps to.
	isForwardTarget []bool
	// labels holds the target of each enclosing block, from the outside in. A forward branch leads to the start of a
	// region, and a branch to a loop has isLoop set. Any other block has an empty region.
	labels []region
	code   []instruction
}

// generateCode returns the code of g, whose blocks orderBlocks has ordered.
func (g *flowGraph) generateCode() []instruction {
	w := codeWriter{graph: g, pcs: slices.Sorted(maps.Keys(g.entries)), isForwardTarget: make([]bool, len(g.blocks))}
	for block := range g.blocks {
		b := &g.blocks[block]
		b.code = removeJumpTo(block+1, b.code)
		for _, target := range b.listSuccessors() {
			w.isForwardTarget[target] = w.isForwardTarget[target] || target > block
		}
	}
	w.write(g.prologue...)
	w.writeScope(region{end: len(g.blocks)})
	if hasSuffix(w.code, opEnd) {
		w.write(instruction{opUnreachable})
	}
	return append(w.code, instruction{opEnd})
}

// removeJumpTo returns code, a basic block, changed so that it continues at the block next by reaching its end.
func removeJumpTo(next int, code []instruction) []instruction {
	last := len(code) - 1
	switch {
	case code[last].matches(opJump, next):
		return code[:last]
	case hasSuffix(code, opIf, opJump, opEnd, opJump) && code[last-2].immediate() == next:
		return slices.Concat(code[:last-3], []instruction{{opI32Eqz}, {opIf, emptyBlockType}, code[last], {opEnd}})
	default:
		return code
	}
}

func (w *codeWriter) write(code ...instruction) { w.code = append(w.code, code...) }

// startBlock writes instr, which is block, loop or if. A branch to it leads to target.
func (w *codeWriter) startBlock(instr instruction, target region) {
	w.write(instr)
	w.labels = append(w.labels, target)
}

// endBlock ends the innermost block. An if that only branches to an outer block becomes br_if.
func (w *codeWriter) endBlock() {
	w.labels = w.labels[:len(w.labels)-1]
	if last := len(w.code) - 1; hasSuffix(w.code, opIf, opBr) && w.code[last].immediate() > 0 {
		w.code = append(w.code[:last-1], newInstruction(opBrIf, w.code[last].immediate()-1))
		return
	}
	w.write(instruction{opEnd})
}

// findLabel returns the label of the innermost block that leads backward or forward, as isLoop selects, toward block.
// A label counts the enclosing blocks from the inside.
func (w *codeWriter) findLabel(block int, isLoop bool) (label int, target region) {
	for level, target := range slices.Backward(w.labels) {
		if target.isLoop == isLoop && target.contains(block) && (!isLoop || target.first == block) {
			return len(w.labels) - 1 - level, target
		}
	}
	panic("no enclosing block leads to basic block " + strconv.Itoa(block))
}

// listPCs returns the PCs of the entries to the blocks from first up to end, in ascending order.
func (w *codeWriter) listPCs(first, end int) []int {
	return slices.DeleteFunc(slices.Clone(w.pcs), func(pc int) bool { return !region{first: first, end: end}.contains(w.graph.entries[pc]) })
}

// splitScope returns the regions of scope.
func (w *codeWriter) splitScope(scope region) (regions []region) {
	for block := scope.first; block < scope.end; {
		r := region{first: block, end: block + 1}
		if loopEnd := w.graph.blocks[block].loopEnd; loopEnd != 0 && (block > scope.first || !scope.isLoop) {
			r = region{block, loopEnd, true}
		}
		regions = append(regions, r)
		block = r.end
	}
	return regions
}

func (w *codeWriter) writeScope(scope region) {
	regions := w.splitScope(scope)
	outerCount := len(w.labels)
	for _, r := range slices.Backward(regions[1:]) {
		if w.isForwardTarget[r.first] || len(w.listPCs(r.first, r.end)) > 0 {
			w.startBlock(instruction{opBlock, emptyBlockType}, region{first: r.first, end: r.end})
		}
	}
	w.writeDispatchTable(w.listPCs(regions[0].end, scope.end))
	for _, r := range regions {
		if len(w.labels) > outerCount && w.labels[len(w.labels)-1].first == r.first {
			w.endBlock()
		}
		if !r.isLoop {
			w.writeBasicBlock(r.first)
			continue
		}
		w.startBlock(instruction{opLoop, emptyBlockType}, r)
		w.writeScope(r)
		w.endBlock()
	}
}

// writeDispatchTable writes a branch toward the entry of the PC if that is one of pcs. Any other PC has no effect.
func (w *codeWriter) writeDispatchTable(pcs []int) {
	if len(pcs) == 0 {
		return
	}
	getPC := newInstruction(opLocalGet, pcLocal)
	w.startBlock(instruction{opBlock, emptyBlockType}, region{})
	// V8 lays the code out by a search that follows taken branches first, and it would invert a test for zero. If it
	// reached the blocks through the table, each call would be followed by a jump over the code that unwinds.
	w.write(getPC, newI32Const(1), instruction{opI32LtU}, newInstruction(opBrIf, 0))
	firstPC := pcs[0]
	if firstPC == 1 {
		// An unused label is shorter than a subtraction.
		firstPC = 0
	}
	labels := make([]int, pcs[len(pcs)-1]-firstPC+2)
	for _, pc := range pcs {
		labels[pc-firstPC], _ = w.findLabel(w.graph.entries[pc], false)
	}
	w.write(getPC)
	if firstPC > 0 {
		w.write(newI32Const(firstPC), instruction{opI32Sub})
	}
	w.write(newBranchTable(labels))
	w.endBlock()
}

func (w *codeWriter) writeBasicBlock(block int) {
	for _, instr := range w.graph.blocks[block].code {
		switch {
		case instr.startsBlock():
			w.startBlock(instr, region{})
		case instr.opcode() == opEnd:
			w.endBlock()
		case instr.opcode() == opJump:
			w.writeJump(block, instr.immediate())
		default:
			w.write(instr)
		}
	}
}

// writeJump writes a jump from the block source to the block target.
func (w *codeWriter) writeJump(source, target int) {
	label, r := w.findLabel(target, target <= source)
	setPC := func(pc int) { w.write(newI32Const(pc), newInstruction(opLocalSet, pcLocal)) }
	if target != r.first {
		setPC(w.listPCs(target, target+1)[0])
	} else if r.isLoop && len(w.listPCs(r.first+1, r.end)) > 0 {
		setPC(0)
	}
	w.write(newInstruction(opBr, label))
}
