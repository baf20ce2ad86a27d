//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("planMigration", statelessScope, adaptJSONMethod((*jsapi.DB).PlanMigration))
}
