package api

import (
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// operation associates an operation name with its request shape and the handler of a valid request.
type operation struct {
	name    string
	shape   *wire.Shape
	handler func(*call) error
	// controlPlane marks an operation on a table's definition, whose TableName may be an ARN.
	controlPlane bool
	// bulk marks an operation that is specific to Dynascope and is available only during a bulk change.
	bulk bool
	// rewriteParseError, if not nil, replaces the error for a body that does not match shape.
	rewriteParseError func(body []byte, err error) error
}

var emptyShape = wire.Struct()

// operations is searched linearly, so the most frequently called operations come first.
var operations = [...]operation{
	{name: "GetItem", shape: getItemShape, handler: getItem},
	{name: "PutItem", shape: putItemShape, handler: putItem},
	{name: "UpdateItem", shape: updateItemShape, handler: updateItem},
	{name: "DeleteItem", shape: deleteItemShape, handler: deleteItem},
	{name: "Query", shape: queryShape, handler: query, rewriteParseError: rewordQueryError},
	{name: "Scan", shape: scanShape, handler: scan},
	{name: "BatchGetItem", shape: batchGetItemShape, handler: batchGetItem},
	{name: "BatchWriteItem", shape: batchWriteItemShape, handler: batchWriteItem},
	{name: "TransactGetItems", shape: transactGetItemsShape, handler: transactGetItems},
	{name: "TransactWriteItems", shape: transactWriteItemsShape, handler: transactWriteItems},
	{name: "ExecuteStatement", shape: executeStatementShape, handler: executeStatement},
	{name: "BatchExecuteStatement", shape: batchExecuteStatementShape, handler: batchExecuteStatement},
	{name: "ExecuteTransaction", shape: executeTransactionShape, handler: executeTransaction},
	{name: "SearchVectors", shape: searchVectorsShape, handler: searchVectors, rewriteParseError: rewriteSearchParseError},
	{name: "CreateTable", shape: createTableShape, handler: createTable, controlPlane: true},
	{name: "DescribeTable", shape: tableShape, handler: describeTable, controlPlane: true},
	{name: "UpdateTable", shape: updateTableShape, handler: updateTable, controlPlane: true},
	{name: "DeleteTable", shape: tableShape, handler: deleteTable, controlPlane: true},
	{name: "ListTables", shape: listTablesShape, handler: listTables},
	{name: "UpdateTimeToLive", shape: updateTimeToLiveShape, handler: updateTimeToLive, controlPlane: true},
	{name: "DescribeTimeToLive", shape: tableShape, handler: describeTimeToLive, controlPlane: true},
	{name: "TagResource", shape: tagResourceShape, handler: tagResource},
	{name: "UntagResource", shape: untagResourceShape, handler: untagResource},
	{name: "ListTagsOfResource", shape: resourceShape, handler: listTagsOfResource},
	{name: "ListStreams", shape: listStreamsShape, handler: listStreams},
	{name: "DescribeStream", shape: describeStreamShape, handler: describeStream},
	{name: "GetShardIterator", shape: getShardIteratorShape, handler: getShardIterator},
	{name: "GetRecords", shape: getRecordsShape, handler: getRecords},
	{name: "CreateBackup", shape: createBackupShape, handler: createBackup, controlPlane: true},
	{name: "DescribeBackup", shape: backupShape, handler: describeBackup},
	{name: "ListBackups", shape: listBackupsShape, handler: listBackups, controlPlane: true},
	{name: "DeleteBackup", shape: backupShape, handler: deleteBackup},
	{name: "RestoreTableFromBackup", shape: restoreFromBackupShape, handler: restoreTableFromBackup},
	{name: "UpdateContinuousBackups", shape: updateContinuousBackupsShape, handler: updateContinuousBackups, controlPlane: true},
	{name: "DescribeContinuousBackups", shape: tableShape, handler: describeContinuousBackups, controlPlane: true},
	{name: "RestoreTableToPointInTime", shape: restoreToPointInTimeShape, handler: restoreTableToPointInTime},
	{name: "PutResourcePolicy", shape: putPolicyShape, handler: putResourcePolicy},
	{name: "GetResourcePolicy", shape: getPolicyShape, handler: getResourcePolicy},
	{name: "DeleteResourcePolicy", shape: deletePolicyShape, handler: deleteResourcePolicy},
	{name: "UpdateContributorInsights", shape: updateInsightsShape, handler: updateContributorInsights, controlPlane: true},
	{name: "DescribeContributorInsights", shape: describeInsightsShape, handler: describeContributorInsights, controlPlane: true},
	{name: "ListContributorInsights", shape: listInsightsShape, handler: listContributorInsights, controlPlane: true},
	{name: "EnableKinesisStreamingDestination", shape: enableKinesisShape, handler: enableKinesisStreamingDestination, controlPlane: true},
	{name: "DisableKinesisStreamingDestination", shape: enableKinesisShape, handler: disableKinesisStreamingDestination, controlPlane: true},
	{name: "UpdateKinesisStreamingDestination", shape: updateKinesisShape, handler: updateKinesisStreamingDestination, controlPlane: true},
	{name: "DescribeKinesisStreamingDestination", shape: tableShape, handler: describeKinesisStreamingDestination, controlPlane: true},
	{name: "DescribeLimits", shape: emptyShape, handler: describeLimits},
	{name: "DescribeEndpoints", shape: emptyShape, handler: describeEndpoints},
	{name: "Load", shape: loadShape, handler: loadItems, bulk: true},
	{name: "Rebuild", shape: rebuildShape, handler: rebuildTable, bulk: true},
	{name: "RestoreWarmThroughput", shape: restoreWarmThroughputShape, handler: restoreWarmThroughput, bulk: true},
}

// findOperation returns the operation with the given name, or nil.
func findOperation(name string) *operation {
	for i := range operations {
		if operations[i].name == name {
			return &operations[i]
		}
	}
	return nil
}

// unsupportedFeatures lists the DynamoDB features that Dynascope does not implement. names holds a feature's operations
// and request members, each with a space on both sides.
var unsupportedFeatures = [...]struct{ name, names string }{
	{"global tables", " CreateGlobalTable DescribeGlobalTable UpdateGlobalTable ListGlobalTables DescribeGlobalTableSettings " +
		"UpdateGlobalTableSettings DescribeTableReplicaAutoScaling UpdateTableReplicaAutoScaling " +
		"ReplicaUpdates GlobalTableWitnessUpdates MultiRegionConsistency GlobalTableSourceArn GlobalTableSettingsReplicationMode " +
		"DisassociationProtectionEnabled "},
	{"S3", " ExportTableToPointInTime DescribeExport ListExports ImportTable DescribeImport ListImports " +
		"StartBulkPutItems DescribeBulkOperation ListBulkOperations CancelBulkOperation "},
}

// explainUnsupported returns the error message for an operation or a request member of an unsupported feature, or ""
// for any other name.
func explainUnsupported(name string) string {
	for _, feature := range &unsupportedFeatures {
		if strings.Contains(feature.names, " "+name+" ") {
			return "Dynascope does not support " + name + ": it has no " + feature.name
		}
	}
	return ""
}

func newUnknownOperationError(name string) error {
	message := explainUnsupported(name)
	if message == "" {
		message = "Dynascope has no operation named " + name
	}
	return apierror.New("UnknownOperationException", message)
}

// unsupportedMembers are declared only so that they can be rejected. Ignoring one would imply that it took effect.
var unsupportedMembers = []wire.Member{
	wire.List(emptyShape).As("ReplicaUpdates"),
	wire.List(emptyShape).As("GlobalTableWitnessUpdates"),
	wire.Boolean.As("DisassociationProtectionEnabled"),
	wire.String.As("MultiRegionConsistency"),
	wire.String.As("GlobalTableSourceArn"),
	wire.String.As("GlobalTableSettingsReplicationMode"),
}

// rejectUnsupportedMembers returns an error if input has a non-empty value for one of unsupportedMembers.
func rejectUnsupportedMembers(input *wire.Node) error {
	for i := range unsupportedMembers {
		if member := input.Get(unsupportedMembers[i].Name); !member.IsEmpty() {
			return apierror.Validation(explainUnsupported(member.Key))
		}
	}
	return nil
}

// describeEndpoints returns localhost rather than an AWS host, so that an SDK with endpoint discovery enabled does not
// send requests to AWS.
func describeEndpoints(c *call) error {
	c.response.WriteMember("Endpoints", wire.Raw(`[{"Address":"localhost","CachePeriodInMinutes":1440}]`))
	return nil
}
