package core

import "github.com/dynascope/dynascope/engine/internal/cost"

// The argument and result types of EstimateCost.
type (
	PricingOptions = cost.PricingOptions
	Bill           = cost.Bill
)

// CostRequest is a workload with the options that it is priced under.
type CostRequest struct {
	Workload
	PricingOptions
}

// EstimateCost returns the monthly cost of the workload. Each request is measured on a copy of the database.
func (db *DB) EstimateCost(w Workload, options PricingOptions) (*Bill, error) {
	return cost.Estimate(&db.engine.server, db.data, &w, &options)
}
