// Runtimecheck prints the results of the runtime features that read Go's function table. The optimizer's tests compare
// its output before and after optimization.
package main

import (
	"fmt"
	"iter"
	"reflect"
	"runtime"
	"strings"
)

type node struct {
	value int
	next  *node
}

func (n node) Value() int { return n.value }

//go:noinline
func newNode(value int) *node { return &node{value: value} }

// sumRecursively grows the stack while each frame holds pointers to the heap and to the stack, and then collects garbage
// and reuses the freed memory. Different pointers are live at each call, so a wrong stack map changes the sum.
func sumRecursively(depth int, parent *node, atBottom func()) int {
	if depth == 0 {
		atBottom()
		return parent.value
	}
	local := node{value: depth, next: newNode(depth)}
	first := newNode(parent.value)
	sum := sumRecursively(depth-1, &local, atBottom) + first.value
	second := newNode(sum % 7)
	if depth%100 == 0 {
		recycleMemory()
	}
	return sum + second.value + local.next.value + parent.value
}

var garbage *node

func recycleMemory() {
	runtime.GC()
	for range 5000 {
		garbage = newNode(-1)
	}
}

// printPanic prints the value that run panics with, after a collection and a stack copy with run's frames on the stack.
func printPanic(run func()) {
	defer func() {
		sumRecursively(2000, newNode(1), recycleMemory)
		fmt.Println("recovered:", recover())
	}()
	run()
}

//go:noinline
func readThird(list *node) int {
	first := newNode(list.value)
	return first.value + list.next.next.value
}

// readOrRecover fails a bounds check, and then uses pointers that only its deferred call and its result keep alive.
//
//go:noinline
func readOrRecover(values []int, index int) (result *node) {
	result = newNode(5)
	local := node{next: newNode(6)}
	defer func() {
		sumRecursively(4000, newNode(1), recycleMemory)
		fmt.Println("deferred:", local.next.value, recover())
	}()
	return newNode(values[index])
}

//go:noinline
func printRecovered() { fmt.Println("printRecovered:", recover()) }

// callPrintRecovered is inlined into the wrapper of a defer statement. It is still a frame, so it prevents recovery.
func callPrintRecovered(int) { printRecovered() }

func main() {
	fmt.Println("sum:", sumRecursively(1000, newNode(1), recycleMemory))

	printPanic(func() { readThird(newNode(1)) })
	printPanic(func() { _ = make([]int, 2)[newNode(3).value] })
	printPanic(func() { _ = 1 / newNode(0).value })
	printPanic(func() { _ = any(newNode(0)).(fmt.Stringer) })
	fmt.Println("result:", readOrRecover(nil, 4).value)
	printPanic(func() { callValue(garbage.next) })
	printPanic(func() { reflect.ValueOf(1).SetLen(1) })
	printPanic(func() {
		defer callPrintRecovered(1)
		panic("not recovered by an indirect call")
	})

	double := reflect.MakeFunc(reflect.TypeFor[func(*node) int](), func(arguments []reflect.Value) []reflect.Value {
		recycleMemory()
		return []reflect.Value{reflect.ValueOf(2 * arguments[0].Interface().(*node).value)}
	})
	fmt.Println("MakeFunc:", double.Interface().(func(*node) int)(newNode(21)))

	next, stop := iter.Pull(func(yield func(int) bool) { yield(sumRecursively(300, newNode(1), runtime.Gosched)) })
	defer stop()
	value, _ := next()
	fmt.Println("coroutine:", value)

	printComparisons()
}

// printComparisons compares strings of every short length, which differ at each position or not at all.
func printComparisons() {
	const text = "\x00\xffab\x80cdefghijklmnopqrs"
	for length := range len(text) {
		first := strings.Clone(text[:length])
		for position := range length + 1 {
			for _, replacement := range []string{"", "\x00", "\x81", text[position:][:1]} {
				second := text[:position] + replacement + text[min(position+1, length):length]
				fmt.Print(first == second, strings.Compare(first, second), strings.Compare(second, first), " ")
			}
		}
	}
}

//go:noinline
func callValue(valuer interface{ Value() int }) { valuer.Value() }
