package store

import (
	"cmp"
	"slices"

	"github.com/google/btree"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
)

// Entry represents an item in one index. It is immutable.
type Entry struct {
	Key key.Key
	// Item is the whole item, regardless of the index's projection. All entries for one item share its bytes. The
	// exception is a vector index, whose entry holds a copy of the projected attributes, with the vector packed.
	Item attr.Item
	// Size is the billed size in bytes of the attributes that the index projects.
	Size int
	// meteredBytes is what the entry counts toward MaxPageBytes. See Index.newEntry.
	meteredBytes int
}

// item returns e.Item, or a missing item if e is nil.
func (e *Entry) item() attr.Item {
	if e == nil {
		return ""
	}
	return e.Item
}

// size returns e.Size, or 0 if e is nil.
func (e *Entry) size() int {
	if e == nil {
		return 0
	}
	return e.Size
}

// keyBytes returns the length of e.Key, or 0 if e is nil.
func (e *Entry) keyBytes() int {
	if e == nil {
		return 0
	}
	return len(e.Key)
}

// treeElement is what a tree stores for each entry. Elements are ordered by rank and then by key. In an index, rank is
// the first eight bytes of the key, which decides most comparisons without dereferencing entry.
type treeElement struct {
	rank  uint64
	entry *Entry
}

func newElement(entry *Entry) treeElement { return treeElement{entry.Key.LeadingUint64(), entry} }

// newPivot returns an element with key k and no item, for use as the bound of a range.
func newPivot(k key.Key) treeElement { return newElement(&Entry{Key: k}) }

// visitInKeyOrder calls visit for the entry of each of elements, in ascending key order. Their keys must be distinct and
// equal up to offset, and their ranks must be the eight bytes from there. It sorts by one such group of bytes at a time,
// which overwrites the ranks, and finishes each run of equal ranks while its keys are in the processor's cache.
func visitInKeyOrder(elements []treeElement, offset int, visit func(*Entry)) {
	const minRunLength, maxOffset = 16, 256
	if len(elements) < minRunLength || offset > maxOffset {
		slices.SortFunc(elements, func(a, b treeElement) int { return cmp.Compare(a.entry.Key, b.entry.Key) })
		for _, element := range elements {
			visit(element.entry)
		}
		return
	}
	slices.SortFunc(elements, func(a, b treeElement) int { return cmp.Compare(a.rank, b.rank) })
	offset += 8
	for len(elements) > 0 {
		runRank, runLength := elements[0].rank, 0
		for ; runLength < len(elements) && elements[runLength].rank == runRank; runLength++ {
			k := elements[runLength].entry.Key
			elements[runLength].rank = k[min(offset, len(k)):].LeadingUint64()
		}
		visitInKeyOrder(elements[:runLength], offset, visit)
		elements = elements[runLength:]
	}
}

// tree is a copy-on-write B-tree of entries. The zero value represents an absent tree, and supports only exists and clone.
type tree struct {
	*btree.BTreeG[treeElement]
	// probe holds the search key during get. Reusing it avoids an allocation for each lookup.
	probe *Entry
	// keyBytes is the length of the keys of the entries that replace has inserted and not removed.
	keyBytes int
}

//go:noinline
func newTree() tree {
	const degree = 32
	return tree{btree.NewG(degree, func(a, b treeElement) bool {
		if a.rank != b.rank {
			return a.rank < b.rank
		}
		return a.entry.Key < b.entry.Key
	}), new(Entry), 0}
}

func (t tree) exists() bool { return t.BTreeG != nil }

// clone returns a copy of t in constant time. The two trees share their nodes until either modifies them.
//
//go:noinline
func (t tree) clone() tree {
	if !t.exists() {
		return t
	}
	return tree{t.Clone(), t.probe, t.keyBytes}
}

// get returns the entry with key k, or nil if there is none.
func (t tree) get(k key.Key) *Entry {
	t.probe.Key = k
	element, _ := t.Get(newElement(t.probe))
	return element.entry
}

// replace removes before and inserts after. Either may be nil.
func (t *tree) replace(before, after *Entry) {
	t.keyBytes += after.keyBytes() - before.keyBytes()
	if before != nil && (after == nil || after.Key != before.Key) {
		t.Delete(newElement(before))
	}
	if after != nil {
		t.ReplaceOrInsert(newElement(after))
	}
}

// walk calls visit for each entry in r until visit returns false. The order is descending if reverse is true.
func (t tree) walk(r key.Range, reverse bool, visit func(*Entry) bool) {
	switch {
	case r.IsEmpty():
	case reverse:
		// DescendLessOrEqual includes its pivot, but r.To is exclusive, so an entry with that key is skipped.
		t.DescendLessOrEqual(newPivot(r.To), func(e treeElement) bool {
			if e.entry.Key == r.To {
				return true
			}
			return e.entry.Key >= r.From && visit(e.entry)
		})
	case r.To == key.End:
		t.AscendGreaterOrEqual(newPivot(r.From), func(e treeElement) bool { return visit(e.entry) })
	default:
		t.AscendRange(newPivot(r.From), newPivot(r.To), func(e treeElement) bool { return visit(e.entry) })
	}
}

// findFirst returns the first entry that walk would visit, or nil if r contains no entry.
func (t tree) findFirst(r key.Range, reverse bool) (first *Entry) {
	t.walk(r, reverse, func(entry *Entry) bool {
		first = entry
		return false
	})
	return first
}
