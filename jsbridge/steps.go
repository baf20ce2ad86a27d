//go:build js && wasm

package jsbridge

import (
	"iter"
	"syscall/js"

	"github.com/dynascope/dynascope/engine/jsapi"
)

func init() {
	declareMethod("startAnalysis", ownerScope, adaptUnaryMethod(startAnalysis))
	declareMethod("stepAnalysis", ownerScope, adaptNullaryMethod(stepAnalysis))
}

// AnalysisRequest is a call of `advise` or `review`.
type AnalysisRequest struct {
	Method string `js:"method"`
	// Argument is the method's argument as JSON text.
	Argument string `js:"argument"`
}

// AnalysisStep is the state of an analysis after a step.
type AnalysisStep struct {
	IsDone bool `json:"isDone"`
	// Result is the method's result, once IsDone is set.
	Result any `json:"result,omitzero" ts:"unknown"`
}

// analysis is a method call that runs as a coroutine. result and err are set when it ends.
type analysis struct {
	resume func() (_ struct{}, isPaused bool)
	result any
	err    error
}

// analyses holds the analysis in progress of each database that has one.
var analyses = map[*jsapi.DB]*analysis{}

// startAnalysis prepares to run a method in steps of a few milliseconds. The caller must then call `stepAnalysis` until
// it is done or fails.
func startAnalysis(db *jsapi.DB, request AnalysisRequest) (noResult, error) {
	argument := js.Global().Get("JSON").Call("parse", request.Argument)
	started := &analysis{}
	started.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
		db.PauseAnalysis = func() { yield(struct{}{}) }
		defer func() {
			db.PauseAnalysis = nil
			delete(analyses, db)
		}()
		started.result, started.err = methods[request.Method](db, argument)
	})
	analyses[db] = started
	return nil, nil
}

// stepAnalysis runs the analysis in progress until its next pause.
func stepAnalysis(db *jsapi.DB) (AnalysisStep, error) {
	current := analyses[db]
	_, isPaused := current.resume()
	return AnalysisStep{IsDone: !isPaused, Result: current.result}, current.err
}
