package store

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/key"
)

func TestVisitInKeyOrderOrdersKeysWithLongCommonPrefixes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var elements []treeElement
	var expected []key.Key
	for i := range 3000 {
		prefixLength := []int{0, 7, 8, 40, 300}[random.IntN(5)]
		k := key.Key(strings.Repeat("\x00", prefixLength) + strconv.Itoa(random.IntN(20)) + "\xff" + strconv.Itoa(i))
		elements = append(elements, newPivot(k))
		expected = append(expected, k)
	}
	var actual []key.Key
	visitInKeyOrder(elements, 0, func(entry *Entry) { actual = append(actual, entry.Key) })
	slices.Sort(expected)
	if !slices.Equal(actual, expected) {
		t.Error("the entries were not visited in the order of their keys")
	}
}

// Under js/wasm, this tests the comparison that wasm/optimize adds to the runtime.
func TestKeysCompareAtEveryLengthAndOffset(t *testing.T) {
	for length := 1; length <= 34; length++ {
		low := strings.Repeat("\x7f", length)
		if strings.Clone(low) != low || strings.Compare(strings.Clone(low), low) != 0 || low >= low+"\x00" {
			t.Fatalf("a key of %d bytes differs from its copy, or is not below its extension", length)
		}
		for offset := range length {
			high := low[:offset] + "\x80" + low[offset+1:]
			if low == high || low >= high || high <= low {
				t.Fatalf("keys of %d bytes that differ at offset %d compare wrongly", length, offset)
			}
		}
	}
}
