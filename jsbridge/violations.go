//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("countIndexViolations", statelessScope, adaptJSONMethod((*jsapi.DB).CountIndexViolations))
}
