package api

import (
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// AddFault validates spec and adds its fault to queue. seed is that of the database.
func AddFault(queue *fault.Queue, spec fault.Spec, seed int64) error {
	if spec.Table != "" {
		name := extractTableName(spec.Table)
		if !isValidName(name) {
			return apierror.Validation("A fault's table must be the name or the ARN of a table, not " + strconv.Quote(spec.Table) + ".")
		}
		spec.Table = name
	}
	return queue.Add(spec, ListOperationNames(spec.Table != ""), seed)
}

// ListOperationNames returns the names of DynamoDB's operations. If mustNameTable is set, it omits those whose requests
// cannot name a table.
func ListOperationNames(mustNameTable bool) (operationNames []string) {
	for i := range operations {
		op := &operations[i]
		namesNoTable := op.shape == emptyShape || op.shape == listTablesShape
		if !op.bulk && (!mustNameTable || !namesNoTable) {
			operationNames = append(operationNames, op.name)
		}
	}
	return operationNames
}

// extractTableName returns the table in text, which is a table name or starts with the ARN of a table or of a resource in it.
func extractTableName(text string) string {
	if !isARN(text) {
		return text
	}
	name, _, _ := strings.Cut(parseARN(text).name, "/")
	return name
}

// checkControlFault returns the error of the fault of a request that consumes no capacity, if it has one.
func (c *call) checkControlFault() error {
	if c.Faults == nil || fault.IsItemOperation(c.Faults.Operation) {
		return nil
	}
	var tableNames []string
	for _, member := range [...]string{"TableName", "SourceTableName", "TargetTableName", "SourceTableArn", "ResourceArn", "BackupArn", "StreamArn", "ShardIterator"} {
		if c.input.Has(member) {
			tableNames = append(tableNames, extractTableName(c.input.Get(member).Text()))
		}
	}
	// The empty name matches a fault that is not limited to a table.
	c.SelectFault(append(tableNames, ""), schema.Read, 0)
	if c.Faults.Fault == nil {
		return nil
	}
	c.Faults.HasFired = true
	if c.Faults.Fault.Error == fault.InternalServerError {
		return fault.NewInternalError()
	}
	return apierror.New(apierror.ThrottlingName, "Rate of requests exceeds the allowed throughput.")
}

// selectBatchFault selects the fault of a batch whose item i is in the table tableNames[i]. If the fault leaves items
// unprocessed, element i of the result is true for each of them. Otherwise the result is nil.
func (c *call) selectBatchFault(tableNames []string, kind schema.CapacityKind) (isUnprocessed []bool) {
	c.SelectFault(tableNames, kind, 0)
	f := c.Faults.Fault
	if f == nil || f.Error != fault.UnprocessedItems && f.Error != fault.UnprocessedKeys {
		return nil
	}
	c.Faults.HasFired = true
	return f.SelectUnprocessed(tableNames)
}

// listTableNames returns the name of the table of each of mutations.
func listTableNames(mutations []*mutation) []string {
	tableNames := make([]string, len(mutations))
	for i, m := range mutations {
		tableNames[i] = m.table.Name()
	}
	return tableNames
}

// finishFault counts and traces the fault of a request that has ended with err. It returns the error to respond with, which
// is err unless the fault is ErrorAfterWrite.
func (c *call) finishFault(err error) error {
	if f := c.Faults.Fault; f != nil && f.Error == fault.ErrorAfterWrite && err == nil {
		c.Faults.HasFired = true
		err = fault.NewInternalError()
	}
	effect := c.Faults.Finish()
	if c.Trace != nil {
		c.Trace.Fault = effect
		if effect != nil && effect.Error == fault.ShortPage {
			c.Trace.Stop = trace.StopAtFault
		}
	}
	return err
}
