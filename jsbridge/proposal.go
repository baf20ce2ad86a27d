//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("proposeDesign", statelessScope, adaptJSONMethod((*jsapi.DB).ProposeDesign))
	declareMethod("extendDesign", ownerScope, adaptJSONMethod((*jsapi.DB).ExtendDesign))
}
