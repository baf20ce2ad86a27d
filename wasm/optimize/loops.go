package main

import (
	"maps"
	"math"
	"slices"
)

// WebAssembly can branch backward only to the start of an enclosing loop. This pass orders the basic blocks so that
// each loop is contiguous, and every backward jump goes to the first block of a loop that contains it. That is a weak
// topological order (Bourdoncle, 1993): the strongly connected components in topological order, and within each, its
// first block followed by the same order of the others.

// orderBlocks puts the blocks in that order and sets their loopEnd. It removes those that cannot be reached.
func (g *flowGraph) orderBlocks() {
	g.bypassEmptyBlocks()
	sorter := blockSorter{graph: g, visitNumbers: make([]int, len(g.blocks)), loopSizes: map[int]int{}}
	sorter.visitBlock(0)
	slices.Reverse(sorter.reversedOrder)

	newIndexes := make([]int, len(g.blocks))
	blocks := make([]basicBlock, len(sorter.reversedOrder))
	for newIndex, block := range sorter.reversedOrder {
		newIndexes[block] = newIndex
		blocks[newIndex] = g.blocks[block]
		if size, isLoop := sorter.loopSizes[block]; isLoop {
			blocks[newIndex].loopEnd = newIndex + size
		}
	}
	g.blocks = blocks
	g.replaceTargets(func(block int) int { return newIndexes[block] })
	g.addLoopEntries()
}

// A blockSorter is the state of a depth-first search that finds strongly connected components, as in Tarjan's algorithm.
type blockSorter struct {
	graph *flowGraph
	// visitNumbers holds 0 for a block that has not been visited, isSorted for one in reversedOrder, and otherwise its
	// position in stack, counted from 1.
	visitNumbers  []int
	stack         []int
	reversedOrder []int
	// loopSizes maps the first block of each loop to the number of blocks in that loop.
	loopSizes map[int]int
}

const isSorted = math.MaxInt

// visitBlock sorts every component that block leads to, except those that contain a block which is lower on the stack.
// It returns the lowest visit number that block leads to.
func (s *blockSorter) visitBlock(block int) int {
	if s.visitNumbers[block] != 0 {
		return s.visitNumbers[block]
	}
	s.stack = append(s.stack, block)
	number := len(s.stack)
	s.visitNumbers[block] = number
	lowestNumber := s.visitSuccessors(block)
	if lowestNumber < number {
		return lowestNumber
	}
	for _, member := range s.stack[number:] {
		s.visitNumbers[member] = 0
	}
	s.stack = s.stack[:number-1]
	s.visitNumbers[block] = isSorted
	if lowestNumber == number {
		// With its first block marked as sorted, the rest of the loop falls into smaller components.
		sortedCount := len(s.reversedOrder)
		s.visitSuccessors(block)
		s.loopSizes[block] = 1 + len(s.reversedOrder) - sortedCount
	}
	s.reversedOrder = append(s.reversedOrder, block)
	return isSorted
}

// visitSuccessors visits the successors of block, and returns the lowest of their results. The last one is usually the
// likeliest, and comes first in the order.
func (s *blockSorter) visitSuccessors(block int) int {
	successors := s.graph.blocks[block].listSuccessors()
	if block == 0 {
		// No jump leads to the code that continues after a recovered panic.
		entries := slices.Sorted(maps.Values(s.graph.entries))
		successors = append(successors, slices.DeleteFunc(entries, func(entry int) bool { return entry == 0 })...)
	}
	lowestNumber := isSorted
	for _, successor := range successors {
		lowestNumber = min(lowestNumber, s.visitBlock(successor))
	}
	return lowestNumber
}

// addLoopEntries gives a PC to each block that a jump enters in the middle of a loop, as a goto can. Such a jump goes
// through that loop's dispatch table.
func (g *flowGraph) addLoopEntries() {
	nextPC := slices.Max(slices.Collect(maps.Keys(g.entries))) + 1
	for source, b := range g.blocks {
		for _, target := range b.listSuccessors() {
			containsTarget := func(first basicBlock) bool { return first.loopEnd > target }
			if target > source && slices.ContainsFunc(g.blocks[source+1:target], containsTarget) {
				g.entries[nextPC] = target
				nextPC++
			}
		}
	}
}
