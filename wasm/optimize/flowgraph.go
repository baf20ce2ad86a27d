package main

import "slices"

// WebAssembly has no goto, and a goroutine must be able to resume in the middle of a function. So Go compiles a
// function as basic blocks behind a dispatch table, which is indexed by a program counter (PC) in local 0:
//
//	block                                  ;; left when a callee unwinds the stack
//	  loop                                 ;; the dispatch loop
//	    block … block
//	      (local.get 0) br_table           ;; the dispatch table
//	    end  basic block 0
//	    end  basic block 1 …
//	  end
//	end  (i32.const 1)
//
// Every function entry goes through the table, and so does every jump: (i32.const pc) (local.set 0) (br loop). This
// file recovers the basic blocks and their jumps. loops.go orders them, and branches.go turns them into code again.

// pcLocal is the index of the local that holds the program counter.
const pcLocal = 0

// opJump is an instruction that exists only in a flowGraph. Its immediate is the index of the block to continue at.
const opJump = 0xff

// A flowGraph is a function's code as basic blocks. Execution starts at block 0.
type flowGraph struct {
	// prologue runs before the first block, and also before a block at which the function resumes.
	prologue []instruction
	blocks   []basicBlock
	// entries maps each PC at which the function can be entered to the index of a block.
	entries map[int]int
}

// A basicBlock is code that can leave only by opJump, return or unreachable, and that ends with one of them.
type basicBlock struct {
	code []instruction
	// loopEnd is the index that follows the last block of the loop that this block starts, or 0. orderBlocks sets it.
	loopEnd int
}

// unwindIfTrue returns 1, which tells the caller to unwind the stack, if the value on the stack is not 0.
var unwindIfTrue = []instruction{{opIf, emptyBlockType}, newI32Const(1), {opReturn}, {opEnd}}

// parseFlowGraph returns the graph of code. ok is false if code does not have the structure that Go's assembler emits.
func parseFlowGraph(code []instruction) (g *flowGraph, ok bool) {
	start := slices.IndexFunc(code, instruction.startsBlock)
	if start < 0 {
		return nil, false
	}
	g = &flowGraph{prologue: code[:start], entries: map[int]int{0: 0}}
	parser := blockParser{graph: g}
	code = code[start : len(code)-1]
	if code[0].opcode() == opBlock && hasSuffix(code, opEnd, opI32Const) && code[len(code)-1].immediate() == 1 {
		parser.hasUnwindBlock = true
		code = code[1 : len(code)-2]
	}
	tableStart := slices.IndexFunc(code, func(instr instruction) bool { return instr.opcode() != opBlock && instr.opcode() != opLoop })
	if tableStart > 0 && hasPrefix(code[tableStart:], opLocalGet, opBrTable, opEnd) && code[tableStart].immediate() == pcLocal {
		for pc, block := range readBranchLabels(code[tableStart+1].immediates()) {
			g.entries[pc] = block
		}
		parser.hasDispatchLoop = code[0].opcode() == opLoop
		parser.openCount = tableStart - 1
		code = code[tableStart+3:]
	} else if !parser.hasUnwindBlock {
		return nil, false
	}
	for _, instr := range code {
		if !parser.parseInstruction(instr) {
			return nil, false
		}
	}
	parser.finishBlock(instruction{opUnreachable})
	return g, true
}

// A blockParser splits the instructions that follow a dispatch table into basic blocks.
type blockParser struct {
	graph                           *flowGraph
	hasUnwindBlock, hasDispatchLoop bool
	// openCount is the number of blocks around the dispatch table that have not ended, without the unwind block.
	openCount int
	// nesting is the number of blocks that the current basic block has started and not ended.
	nesting int
	code    []instruction
}

// parseInstruction adds instr to the graph. It returns false for a branch that is neither a jump nor an unwind.
func (p *blockParser) parseInstruction(instr instruction) bool {
	switch opcode := instr.opcode(); {
	case opcode == opNop:
		return true
	case instr.startsBlock():
		p.nesting++
	case opcode == opEnd && p.nesting > 0:
		p.nesting--
	case opcode == opEnd:
		p.openCount--
		p.finishBlock(newInstruction(opJump, len(p.graph.blocks)+1))
		return true
	case opcode == opBrTable:
		return false
	case (opcode == opBr || opcode == opBrIf) && instr.immediate() >= p.nesting:
		return p.parseOutwardBranch(instr)
	}
	p.code = append(p.code, instr)
	return true
}

// parseOutwardBranch is the part of parseInstruction for a branch that leaves the basic block.
func (p *blockParser) parseOutwardBranch(branch instruction) bool {
	unwindLabel := p.nesting + p.openCount
	if p.hasUnwindBlock && branch.matches(opBrIf, unwindLabel) {
		p.code = append(p.code, unwindIfTrue...)
		return true
	}
	setsPC := hasSuffix(p.code, opI32Const, opLocalSet) && p.code[len(p.code)-1].immediate() == pcLocal
	if !p.hasDispatchLoop || !setsPC || !branch.matches(opBr, unwindLabel-1) {
		return false
	}
	jumpStart := len(p.code) - 2
	target, found := p.graph.entries[p.code[jumpStart].immediate()]
	p.code = append(p.code[:jumpStart], newInstruction(opJump, target))
	return found
}

// finishBlock adds the current basic block to the graph. exit is what happens if execution reaches its end.
func (p *blockParser) finishBlock(exit instruction) {
	p.graph.blocks = append(p.graph.blocks, basicBlock{code: truncateAfterExit(append(p.code, exit))})
	p.code = nil
}

// truncateAfterExit returns code up to the first instruction that always leaves its basic block.
func truncateAfterExit(code []instruction) []instruction {
	nesting := 0
	for position, instr := range code {
		switch opcode := instr.opcode(); {
		case instr.startsBlock():
			nesting++
		case opcode == opEnd:
			nesting--
		case nesting == 0 && (opcode == opJump || opcode == opReturn || opcode == opUnreachable):
			return code[:position+1]
		}
	}
	return code
}

// listSuccessors returns the target of each jump in b, in order.
func (b basicBlock) listSuccessors() (targets []int) {
	for _, instr := range b.code {
		if instr.opcode() == opJump {
			targets = append(targets, instr.immediate())
		}
	}
	return targets
}

// replaceTargets replaces the block of every jump and every entry with getNewTarget's result for it.
func (g *flowGraph) replaceTargets(getNewTarget func(block int) int) {
	for _, b := range g.blocks {
		for position, instr := range b.code {
			if instr.opcode() == opJump {
				b.code[position] = newInstruction(opJump, getNewTarget(instr.immediate()))
			}
		}
	}
	for pc, block := range g.entries {
		g.entries[pc] = getNewTarget(block)
	}
}

// bypassEmptyBlocks redirects whatever leads to a block that only jumps forward, to the target of that jump. Block 0
// stays the start of the function.
func (g *flowGraph) bypassEmptyBlocks() {
	targets := make([]int, len(g.blocks))
	for block, b := range slices.Backward(g.blocks) {
		targets[block] = block
		if first := b.code[0]; block > 0 && first.opcode() == opJump && first.immediate() > block {
			targets[block] = targets[first.immediate()]
		}
	}
	g.replaceTargets(func(block int) int { return targets[block] })
}
