//go:build js && wasm

package jsbridge

import "github.com/dynascope/dynascope/engine/jsapi"

func init() {
	declareMethod("startSimulation", localScope, adaptUnaryMethod((*jsapi.DB).StartSimulation))
	declareMethod("stepSimulation", localScope, adaptNullaryMethod((*jsapi.DB).StepSimulation))
	declareMethod("cost", localScope, adaptUnaryMethod(estimateCost))
}

// estimateCost returns the monthly cost of the workload. Each request is measured on a copy of the database.
func estimateCost(db *jsapi.DB, request jsapi.CostRequest) (jsapi.Bill, error) {
	bill, err := db.EstimateCost(request.Workload, request.PricingOptions)
	if err != nil {
		return jsapi.Bill{}, err
	}
	return *bill, nil
}
