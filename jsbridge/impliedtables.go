//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("inferTables", remoteScope, adaptJSONMethod((*jsapi.DB).InferTables))
}
