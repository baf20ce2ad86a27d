package core

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// IsReadOnly reports whether a request reads items and can change nothing, without running it. A PartiQL statement
// that does not parse is not read-only.
func (*DB) IsReadOnly(call PrintRequest) (bool, error) {
	switch call.Operation {
	case "GetItem", "BatchGetItem", "TransactGetItems", "Query", "Scan", "SearchVectors":
		return true, nil
	case "ExecuteStatement":
		return isSelectRequest(call.Request), nil
	}
	return false, nil
}

// isSelectRequest reports whether request, an ExecuteStatement request, holds a valid SELECT.
func isSelectRequest(request wire.Raw) bool {
	var input struct {
		Statement  string       `json:"Statement"`
		Parameters []attr.Value `json:"Parameters"`
	}
	if wire.Unmarshal(request, &input) != nil {
		return false
	}
	statement, err := partiql.Parse(input.Statement, input.Parameters)
	return err == nil && statement.Verb == partiql.Select
}
