//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("status", remoteScope, adaptNullaryMethod((*jsapi.DB).Status))
	declareMethod("configure", remoteScope, adaptUnaryMethod((*jsapi.DB).Configure))
	declareMethod("advance", remoteScope, adaptUnaryMethod((*jsapi.DB).Advance))
	declareMethod("release", remoteScope, adaptUnaryMethod((*jsapi.DB).FlushPendingWrites))
	declareMethod("tables", remoteScope, adaptNullaryMethod((*jsapi.DB).Tables))
	declareMethod("layout", remoteScope, adaptUnaryMethod((*jsapi.DB).Layout))
	declareMethod("window", remoteScope, adaptUnaryMethod((*jsapi.DB).ReadPartitionPage))
	declareMethod("pending", remoteScope, adaptUnaryMethod((*jsapi.DB).ListPendingWrites))
	declareMethod("countImmediateExpiries", remoteScope, adaptJSONMethod((*jsapi.DB).CountImmediateExpiries))
	declareMethod("document", remoteScope, adaptUnaryMethod((*jsapi.DB).LookupDocument))
	declareMethod("setDocument", remoteScope, adaptUnaryMethod((*jsapi.DB).SetDocument))
	declareMethod("mark", remoteScope, adaptUnaryMethod((*jsapi.DB).EndUndoStep))
	declareMethod("canUndoReplacement", remoteScope, adaptUnaryMethod((*jsapi.DB).CanUndoReplacement))
	declareMethod("undo", remoteScope, adaptNullaryMethod((*jsapi.DB).Undo))
	declareMethod("redo", remoteScope, adaptNullaryMethod((*jsapi.DB).Redo))
}
