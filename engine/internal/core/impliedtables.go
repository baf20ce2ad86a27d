package core

import "github.com/dynascope/dynascope/engine/internal/impliedtable"

// InferTables returns a CreateTable request for each table that a request names but that does not exist, with the keys
// and the GSI that the request implies. It omits a table whose keys the request does not show, as in a Scan.
func (db *DB) InferTables(call PrintRequest) ([]impliedtable.CreateRequest, error) {
	return impliedtable.Infer(call.Request, db.data.Definitions()), nil
}
