// Package valueorder sorts attribute values of any types, for display.
//
// Two strings, numbers or binaries compare as they do in a sort key: by UTF-8 bytes, by value and by unsigned bytes.
// DynamoDB defines no other order, so this package does. Values of different types sort as
//
//	N < S < B < BOOL < NULL < NS < SS < BS < L < M
//
// and false is less than true. Sets and lists compare element by element, and maps field by field in name order, name
// first. A container that is a prefix of another is less than it.
package valueorder

import (
	"cmp"
	"slices"

	"github.com/dynascope/dynascope/engine/internal/attr"
)

var typeRanks = [...]int{
	attr.N: 0, attr.S: 1, attr.B: 2, attr.BOOL: 3, attr.NULL: 4, attr.NS: 5, attr.SS: 6, attr.BS: 7, attr.L: 8, attr.M: 9,
}

// SortIndexes returns the indexes of values in sorted order. In both directions, equal values keep their relative order
// and missing values come last.
func SortIndexes(values []attr.Value, descending bool) []int {
	keys := make([]sortKey, len(values))
	indexes := make([]int, 0, len(values))
	var missingIndexes []int
	for i, value := range values {
		if value.Type() == attr.None {
			missingIndexes = append(missingIndexes, i)
			continue
		}
		keys[i] = newSortKey("", value)
		indexes = append(indexes, i)
	}
	// Breaking ties by index makes the sort stable, in O(n log n) time where SortStableFunc takes O(n log² n).
	slices.SortFunc(indexes, func(i, j int) int {
		order := compareKeys(&keys[i], &keys[j])
		switch {
		case order == 0:
			return i - j
		case descending:
			return -order
		}
		return order
	})
	return append(indexes, missingIndexes...)
}

// sortKey is a value whose elements are decoded once, so that comparisons do not allocate.
type sortKey struct {
	// fieldName is empty unless the value is a field of a map.
	fieldName string
	value     attr.Value
	children  []sortKey
}

// newSortKey decodes value recursively. The engine limits the nesting of every value that it parses to 32 levels.
func newSortKey(fieldName string, value attr.Value) sortKey {
	key := sortKey{fieldName: fieldName, value: value}
	switch valueType := value.Type(); {
	case valueType == attr.M:
		for name, field := range attr.Item(value).Fields() {
			key.children = append(key.children, newSortKey(name, field))
		}
	case valueType == attr.L || valueType.IsSet():
		for element := range value.Elements() {
			key.children = append(key.children, newSortKey("", element))
		}
	}
	return key
}

// compareKeys returns a negative number, 0 or a positive number as a's value is less than, equal to or greater than b's.
func compareKeys(a, b *sortKey) int {
	if order, ok := attr.Compare(a.value, b.value); ok {
		return order
	}
	if a.value.Type() != b.value.Type() {
		return typeRanks[a.value.Type()] - typeRanks[b.value.Type()]
	}
	if a.value.Type() == attr.BOOL {
		return cmp.Compare(a.value, b.value)
	}
	for i := range min(len(a.children), len(b.children)) {
		childA, childB := &a.children[i], &b.children[i]
		if childA.fieldName != childB.fieldName {
			return cmp.Compare(childA.fieldName, childB.fieldName)
		}
		if order := compareKeys(childA, childB); order != 0 {
			return order
		}
	}
	return len(a.children) - len(b.children)
}
