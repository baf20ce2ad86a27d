//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("findDuplicateKeys", statelessScope, adaptUnaryMethod((*jsapi.DB).FindDuplicateKeys))
}
