package cost

import (
	"math"

	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// defaultTarget is the target utilisation of the auto-scaled plan for a table that the workload does not scale.
const defaultTarget = 0.7

// planCapacities are the mean read and write units that each provisioned plan allocates.
type planCapacities struct{ fixed, autoScaled, configured [2]float64 }

// computeCosts returns the monthly cost of each provisioned plan. It leaves OnDemand zero.
func (c *planCapacities) computeCosts(prices *Prices) PlanCosts {
	return PlanCosts{Fixed: prices.computeProvisionedCost(c.fixed), AutoScaled: prices.computeProvisionedCost(c.autoScaled), Configured: prices.computeProvisionedCost(c.configured)}
}

// addCapped adds other to c, capping each value at maxUnits.
func (c *planCapacities) addCapped(other planCapacities, maxUnits float64) {
	for kind := range c.fixed {
		c.fixed[kind] = min(c.fixed[kind]+other.fixed[kind], maxUnits)
		c.autoScaled[kind] = min(c.autoScaled[kind]+other.autoScaled[kind], maxUnits)
		c.configured[kind] = min(c.configured[kind]+other.configured[kind], maxUnits)
	}
}

// computeCapacities sizes a table or a GSI for its demand under each plan. An LSI has no capacity of its own.
func (l *Line) computeCapacities(policy workload.AutoScaling, peakRatio float64) (capacity planCapacities) {
	if l.Kind == schema.Local {
		return capacity
	}
	for kind, demand := range l.demand {
		capacity.fixed[kind] = workload.RoundUpCapacity(findPeakDemand(demand, 0, len(demand)) * peakRatio)
		capacity.autoScaled[kind] = computeAutoScaledCapacity(demand, defaultTarget, 1, math.Inf(1))
		capacity.configured[kind] = float64(l.index.Throughput.Provisioned[kind])
		if policy.AppliesTo(l.Table) {
			capacity.autoScaled[kind] = computeAutoScaledCapacity(demand, policy.Target, 1, math.Inf(1))
			if capacity.configured[kind] > 0 {
				capacity.configured[kind] = computeAutoScaledCapacity(demand, policy.Target, capacity.configured[kind], policy.Maximum)
			}
		}
	}
	return capacity
}

// computeAutoScaledCapacity returns the mean capacity that auto scaling allocates for demand, from minUnits to
// maxUnits. Capacity decreases only after workload.ScaleDownMinutes of lower demand.
func computeAutoScaledCapacity(demand []float64, target, minUnits, maxUnits float64) (mean float64) {
	for minute := range demand {
		mean += max(min(workload.RoundUpCapacity(findPeakDemand(demand, minute, workload.ScaleDownMinutes+1)/target), maxUnits), minUnits)
	}
	return mean / float64(len(demand))
}

// findPeakDemand returns the highest demand in the window of minutes that ends at minute last. The window wraps around,
// because the run repeats.
func findPeakDemand(demand []float64, last, minutes int) (peak float64) {
	for offset := range min(minutes, len(demand)) {
		peak = max(peak, demand[(last-offset+len(demand))%len(demand)])
	}
	return peak
}
