//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("generate", localScope, adaptUnaryMethod(generateItems))
	declareMethod("startEntityGeneration", localScope, adaptJSONMethod(startEntityGeneration))
	declareMethod("stepEntityGeneration", localScope, adaptUnaryMethod((*jsapi.DB).StepEntityGeneration))
	declareMethod("previewRecipe", remoteScope, adaptUnaryMethod((*jsapi.DB).PreviewGeneratedItems))
	declareMethod("advise", remoteScope, adaptUnaryMethod((*jsapi.DB).Advise))
	declareMethod("review", localScope, adaptJSONMethod((*jsapi.DB).Review))
	declareMethod("plan", remoteScope, adaptUnaryMethod((*jsapi.DB).PlanQuery))
	declareMethod("question", remoteScope, adaptUnaryMethod((*jsapi.DB).ExtractQuerySpec))
	declareMethod("lower", remoteScope, adaptUnaryMethod((*jsapi.DB).TranslateStatement))
}

// generateItems writes a range of a recipe's items. It is valid only between `begin` and `commit`.
func generateItems(db *jsapi.DB, request jsapi.GenerateRequest) (noResult, error) {
	return nil, db.Generate(request)
}

// startEntityGeneration prepares to generate items for entities. It is valid only between `begin` and `commit`.
func startEntityGeneration(db *jsapi.DB, spec jsapi.EntityGeneratorSpec) (noResult, error) {
	return nil, db.StartEntityGeneration(spec)
}
