//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("injectFault", remoteScope, adaptJSONMethod((*jsapi.DB).InjectFaultJSON))
	declareMethod("clearFaults", remoteScope, adaptNullaryMethod((*jsapi.DB).ClearFaults))
	declareMethod("listFaultChoices", remoteScope, adaptNullaryMethod((*jsapi.DB).ListFaultChoices))
	declareMethod("saveCheckpoint", remoteScope, adaptNullaryMethod((*jsapi.DB).SaveCheckpoint))
	declareMethod("restoreCheckpoint", remoteScope, adaptNullaryMethod((*jsapi.DB).RestoreCheckpoint))
}
