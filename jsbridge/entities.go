//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("describeEntities", remoteScope, adaptJSONMethod((*jsapi.DB).DescribeEntities))
	declareMethod("countEntities", remoteScope, adaptJSONMethod((*jsapi.DB).CountEntities))
	declareMethod("suggestEntities", remoteScope, adaptJSONMethod((*jsapi.DB).SuggestEntities))
	declareMethod("suggestEntityCounts", remoteScope, adaptJSONMethod((*jsapi.DB).SuggestEntityCounts))
	declareMethod("classifyItems", remoteScope, adaptJSONMethod((*jsapi.DB).ClassifyItems))
	declareMethod("buildEntityItem", remoteScope, adaptJSONMethod((*jsapi.DB).BuildEntityItem))
	declareMethod("propagateItemEdit", remoteScope, adaptJSONMethod((*jsapi.DB).PropagateItemEdit))
	declareMethod("splitKeyTexts", statelessScope, adaptJSONMethod((*jsapi.DB).SplitKeyTexts))
	declareMethod("inferEntities", statelessScope, adaptJSONMethod((*jsapi.DB).InferEntities))
}
