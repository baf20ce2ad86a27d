package core

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/valueorder"
)

// SortValuesRequest is a list of attribute values to sort.
type SortValuesRequest struct {
	// Values has a null for each item that lacks the attribute.
	Values     []attr.Value `json:"values" ts:"(AttributeValue | null)[]"`
	Descending bool         `json:"descending" ts:",optional"`
}

// SortValues returns the indexes of the values in sorted order. It reads no table. Strings, numbers and binaries sort as
// they do in a sort key, and different types as N, S, B, BOOL, NULL, NS, SS, BS, L, M. In both directions, equal values
// keep their relative order and missing values come last.
func (*DB) SortValues(request SortValuesRequest) ([]int, error) {
	return valueorder.SortIndexes(request.Values, request.Descending), nil
}
