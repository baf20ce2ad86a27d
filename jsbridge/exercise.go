//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("checkAnswer", localScope, adaptJSONMethod((*jsapi.DB).CheckAnswer))
}
