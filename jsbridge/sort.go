//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("sortValues", statelessScope, adaptJSONMethod((*jsapi.DB).SortValues))
}
