//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("startRecording", remoteScope, adaptNullaryMethod((*jsapi.DB).StartRecording))
	declareMethod("getReport", remoteScope, adaptJSONMethod((*jsapi.DB).GetReport))
	declareMethod("stopRecording", remoteScope, adaptJSONMethod((*jsapi.DB).StopRecording))
	declareMethod("checkConsumption", statelessScope, adaptJSONMethod((*jsapi.DB).CheckConsumption))
	declareMethod("checkScans", statelessScope, adaptJSONMethod((*jsapi.DB).CheckScans))
	declareMethod("checkBaseline", statelessScope, adaptJSONMethod((*jsapi.DB).CheckBaseline))
	declareMethod("formatReport", statelessScope, adaptJSONMethod((*jsapi.DB).FormatReport))
}
