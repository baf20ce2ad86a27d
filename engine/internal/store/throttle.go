package store

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// DynamoDB's message for each cause of throttling. accountLimitMessage has not been verified against the service.
const (
	provisionedMessage = "The level of configured provisioned throughput for the table was exceeded. " +
		"Consider increasing your provisioning level with the UpdateTable API."
	provisionedIndexMessage = "The level of configured provisioned throughput for one or more global secondary indexes of the table was exceeded. " +
		"Consider increasing your provisioning level for the under-provisioned global secondary indexes with the UpdateTable API"
	hotPartitionMessage = "Throughput exceeds the current capacity of your table or index. " +
		"DynamoDB is automatically scaling your table or index so please try again shortly. If exceptions persist, check if you have a hot key: " +
		"https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/bp-partition-key-design.html"
	hotIndexPartitionMessage = "Throughput exceeds the current capacity for one or more global secondary indexes. " +
		"DynamoDB is automatically scaling your index so please try again shortly."
	maxOnDemandMessage  = "Throughput exceeds the maximum OnDemandThroughput configured on table or index"
	accountLimitMessage = "Throughput exceeds the current throughput limit for your account."
)

// checkCapacity returns DynamoDB's throttling error, and records it in the trace, if ix has no capacity of the given kind
// at k. Unless a fault is injected, it always succeeds if throttling is disabled or a bulk change is in progress.
func (r *Request) checkCapacity(ix *Index, kind schema.CapacityKind, k key.Key) error {
	if r.Faults != nil {
		if err := r.CheckFault(ix, kind); err != nil {
			return err
		}
	}
	if !r.Settings.Throttle || r.InBulk() {
		return nil
	}
	limit := ix.PartitionMap.Admit(kind, k, r.Now)
	if limit == "" {
		return nil
	}
	ix = ix.CapacityOwner()
	details := ix.DescribeThrottle(kind, limit)
	if r.Trace != nil {
		throttle := trace.Throttle{Source: ix.Source(), Partition: ix.PartitionMap.Lookup(k).ID, ThrottleDetails: details}
		r.Trace.Throttles = append(r.Trace.Throttles, throttle)
	}
	return newThrottlingError(ix, kind, details, ix.Table.Definition.OnDemand)
}

// throttleCauses maps each limit name in package partition to its cause in the trace.
var throttleCauses = map[string]trace.ThrottleCause{
	partition.ProvisionedLimit: trace.CauseProvisioned,
	partition.KeyRangeLimit:    trace.CauseKeyRange,
	partition.MaxOnDemandLimit: trace.CauseMaxOnDemand,
	partition.AccountLimit:     trace.CauseAccountLimit,
	partition.GrowthLimit:      trace.CauseGrowth,
}

// DescribeThrottle describes a request that exceeded limit, one of the limit names in package partition, for the given
// kind of capacity in ix. A GSI is written only by writes to its table, so a throttled GSI write is always back-pressure.
func (ix *Index) DescribeThrottle(kind schema.CapacityKind, limit string) trace.ThrottleDetails {
	return trace.ThrottleDetails{
		Cause:        throttleCauses[limit],
		Kind:         capacityKindNames[kind],
		BackPressure: ix.Kind == schema.Global && kind == schema.Write,
		Reason:       ix.formatThrottlingReason(kind, limit),
	}
}

// formatThrottlingReason returns DynamoDB's reason for exceeding limit, one of the limit names in package partition. An
// example is "IndexWriteKeyRangeThroughputExceeded". An LSI consumes its table's capacity, so its scope is "Table".
func (ix *Index) formatThrottlingReason(kind schema.CapacityKind, limit string) string {
	scope, operation := "Table", "Read"
	if ix.Kind == schema.Global {
		scope = "Index"
	}
	if kind == schema.Write {
		operation = "Write"
	}
	if limit == partition.GrowthLimit {
		// DynamoDB has no reason for it, and reports the partitions as overloaded.
		limit = partition.KeyRangeLimit
	}
	return scope + operation + limit
}

// newThrottlingError returns DynamoDB's error for a throttle in ix. The error's name, its message and the capitalization
// of the member that lists the reason all depend on the cause and the billing mode.
func newThrottlingError(ix *Index, kind schema.CapacityKind, details trace.ThrottleDetails, isOnDemand bool) error {
	name, message, reasonsMember := apierror.ThrottlingName, hotPartitionMessage, "throttlingReasons"
	switch {
	case details.Cause == trace.CauseAccountLimit:
		name, message, reasonsMember = apierror.RequestLimitName, accountLimitMessage, "ThrottlingReasons"
	case details.Cause == trace.CauseMaxOnDemand:
		message = maxOnDemandMessage
	case !isOnDemand:
		name, message, reasonsMember = apierror.ProvisionedName, provisionedMessage, "ThrottlingReasons"
		if details.BackPressure {
			message = provisionedIndexMessage
		}
	case details.BackPressure:
		message = hotIndexPartitionMessage
	case kind == schema.Read:
		// DynamoDB omits the reasons when it throttles a read from a hot partition of an on-demand table.
		return apierror.New(name, message)
	}
	err := apierror.New(name, message)
	err.Members = map[string]any{reasonsMember: []struct {
		Reason   string `json:"reason"`
		Resource string `json:"resource"`
	}{{details.Reason, ix.Table.Definition.FormatARN(ix.Name)}}}
	return err
}
