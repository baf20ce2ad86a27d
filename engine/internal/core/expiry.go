package core

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// ExpiryValues is the argument of CountImmediateExpiries.
type ExpiryValues struct {
	// Values holds the time to live attribute of each item.
	Values []wire.Raw `json:"values" ts:"AttributeValue[]"`
}

// CountImmediateExpiries counts the items that time to live would delete as soon as they are written, which requires a
// `ttlDelayMs` of 0. It reads no table. Malformed values are left for the write to report.
func (db *DB) CountImmediateExpiries(request ExpiryValues) (count int, err error) {
	for _, text := range request.Values {
		var value attr.Value
		if wire.Unmarshal(text, &value) == nil && db.data.IsDeletedWhenWritten(value) {
			count++
		}
	}
	return count, nil
}
