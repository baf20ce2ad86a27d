package core

import (
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// Statement is a PartiQL statement with no parameters.
type Statement struct {
	Statement string `js:"statement"`
}

// Call is a request with its operation.
type Call = api.Call

// TranslateStatement returns the single non-PartiQL request that is equivalent to a PartiQL statement, without
// executing it. It has no result if there is no such request, or if the statement would be rejected.
func (db *DB) TranslateStatement(request Statement) (call *Call, err error) {
	err = db.runRequest(func(r *store.Request) error {
		call = api.TranslateStatement(r, request.Statement)
		return nil
	})
	return call, err
}
