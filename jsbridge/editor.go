//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

// The page calls these methods on every keystroke, so none of them may need a copy of an endpoint's database.
func init() {
	declareMethod("printPartiql", remoteScope, adaptJSONMethod((*jsapi.DB).PrintPartiQL))
	declareMethod("isReadOnly", statelessScope, adaptJSONMethod((*jsapi.DB).IsReadOnly))
	declareMethod("validateScalars", statelessScope, adaptJSONMethod((*jsapi.DB).ValidateScalars))
	declareMethod("listChangedAttributes", statelessScope, adaptJSONMethod((*jsapi.DB).ListChangedAttributes))
}
