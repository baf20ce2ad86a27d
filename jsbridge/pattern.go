//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("fillPatterns", statelessScope, adaptJSONMethod((*jsapi.DB).FillPatterns))
	declareMethod("startPatternCheck", localScope, adaptJSONMethod(startPatternCheck))
	declareMethod("stepPatternCheck", localScope, adaptNullaryMethod((*jsapi.DB).StepPatternCheck))
}

// startPatternCheck prepares a run of each pattern on its own copy of the database. It replaces any checks in progress.
func startPatternCheck(db *jsapi.DB, request jsapi.PatternCheckRequest) (noResult, error) {
	return nil, db.StartPatternCheck(request)
}
