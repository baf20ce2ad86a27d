//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("begin", ownerScope, adaptNullaryMethod(beginChange))
	declareMethod("commit", ownerScope, adaptNullaryMethod(commitChange))
	declareMethod("rollback", ownerScope, adaptNullaryMethod(rollBackChange))
	declareMethod("finishRestore", ownerScope, adaptUnaryMethod((*jsapi.DB).FinishRestore))
	declareMethod("startSave", ownerScope, adaptUnaryMethod((*jsapi.DB).StartSave))
	declareMethod("retrySave", ownerScope, adaptNullaryMethod((*jsapi.DB).RetrySave))
	declareMethod("finishSave", ownerScope, adaptUnaryMethod(finishSave))
	declareMethod("encodeClosingHeader", ownerScope, adaptNullaryMethod((*jsapi.DB).EncodeClosingHeader))
}

// beginChange starts an all-or-nothing change. Until it ends, Load and Rebuild are operations and nothing is throttled.
func beginChange(db *jsapi.DB) (noResult, error) { return nil, db.Begin() }

// commitChange ends the change that `begin` started, and keeps its effects.
func commitChange(db *jsapi.DB) (noResult, error) {
	db.Commit()
	return nil, nil
}

// rollBackChange ends the change that `begin` started, and discards its effects.
func rollBackChange(db *jsapi.DB) (noResult, error) {
	db.Rollback()
	return nil, nil
}

// finishSave ends a save. If it was not stored, the database rolls back to the last saved state.
func finishSave(db *jsapi.DB, result jsapi.SaveResult) (noResult, error) {
	db.FinishSave(result)
	return nil, nil
}
