/** Arbitrary sequences of operations on the table "Things". Many are invalid in a given state, and then change nothing. */

import fc from "fast-check";
import { ENCRYPTION_SETTINGS } from "./arbitraries.ts";

const TableName = "Things";
const ResourceArn = `arn:aws:dynamodb:us-east-1:000000000000:table/${TableName}`;

const toRequest = (operation, request) => (db) => db.attempt(operation, { TableName, ...request });
const generateRequest = (operation, members) => fc.record(members).map((request) => toRequest(operation, request));

const key = fc.record({
  id: fc.record({ S: fc.constantFrom("a", "b") }),
  sort: fc.record({ N: fc.constantFrom("1", "2", "3") }),
});
const attributeName = fc.constantFrom("x", "y");
/** A value that is a valid index key, or has the wrong type, is empty, or is too long for one. */
const value = fc.constantFrom(
  ...[{ S: "text" }, { N: "7" }, { B: "AQ==" }, { NULL: true }, { SS: ["a"] }, { S: "" }, { B: "" }],
  { S: "x".repeat(2100) },
);
const units = fc.constantFrom(1, 5, 3000, 15_000);
const ProvisionedThroughput = fc.record({ ReadCapacityUnits: units, WriteCapacityUnits: units });
const WarmThroughput = fc.record({ ReadUnitsPerSecond: units, WriteUnitsPerSecond: units }, { requiredKeys: [] });
const OnDemandThroughput = fc.record({ MaxReadRequestUnits: fc.constantFrom(-1, 50) });

const putItem = fc
  .tuple(key, fc.dictionary(attributeName, value, { minKeys: 1 }))
  .map(([itemKey, attributes]) => toRequest("PutItem", { Item: { ...itemKey, ...attributes, local: { S: "l" } } }));

const setAttribute = generateRequest("UpdateItem", {
  Key: key,
  UpdateExpression: fc.constant("SET #name = :value"),
  ExpressionAttributeNames: fc.record({ "#name": attributeName }),
  ExpressionAttributeValues: fc.record({ ":value": value }),
});

const createIndex = fc
  .tuple(attributeName, fc.constantFrom("S", "N", "B"), ProvisionedThroughput)
  .map(([AttributeName, AttributeType, throughput]) => async (db) => {
    const [{ billingMode }] = await db.ask("tables", {});
    const Create = {
      IndexName: `by-${AttributeName}`,
      KeySchema: [{ AttributeName, KeyType: "HASH" }],
      Projection: { ProjectionType: "ALL" },
      ProvisionedThroughput: billingMode === "PROVISIONED" ? throughput : undefined,
    };
    const AttributeDefinitions = [{ AttributeName, AttributeType }];
    await toRequest("UpdateTable", { AttributeDefinitions, GlobalSecondaryIndexUpdates: [{ Create }] })(db);
  });

const IndexName = attributeName.map((name) => `by-${name}`);
const indexUpdate = fc.oneof(
  fc.record({ Delete: fc.record({ IndexName }) }),
  fc.record({ Update: fc.record({ IndexName, ProvisionedThroughput }) }),
  fc.record({ Update: fc.record({ IndexName, WarmThroughput }) }),
);

const tableUpdates = [
  { GlobalSecondaryIndexUpdates: fc.tuple(indexUpdate) },
  { BillingMode: fc.constant("PROVISIONED"), ProvisionedThroughput },
  { BillingMode: fc.constant("PAY_PER_REQUEST") },
  { ProvisionedThroughput },
  { WarmThroughput },
  { OnDemandThroughput },
  { DeletionProtectionEnabled: fc.boolean() },
  { TableClass: fc.constantFrom("STANDARD", "STANDARD_INFREQUENT_ACCESS") },
  { SSESpecification: fc.constantFrom({ Enabled: false }, ...ENCRYPTION_SETTINGS) },
  {
    StreamSpecification: fc.constantFrom(
      { StreamEnabled: false },
      { StreamEnabled: true, StreamViewType: "KEYS_ONLY" },
    ),
  },
];

const settings = fc.constantFrom(
  { limits: { itemCollectionBytes: 10 } },
  { limits: { partitionBytes: 2000 } },
  { lagMs: 60_000, hold: true },
);

const operation = fc.oneof(
  { arbitrary: putItem, weight: 4 },
  { arbitrary: createIndex, weight: 3 },
  setAttribute,
  generateRequest("DeleteItem", { Key: key }),
  ...tableUpdates.map((members) => generateRequest("UpdateTable", members)),
  generateRequest("UpdateTimeToLive", {
    TimeToLiveSpecification: fc.record({ Enabled: fc.boolean(), AttributeName: attributeName }),
  }),
  attributeName.map((Key) => toRequest("TagResource", { ResourceArn, Tags: [{ Key, Value: "" }] })),
  attributeName.map((Key) => toRequest("UntagResource", { ResourceArn, TagKeys: [Key] })),
  settings.map((change) => (db) => db.ask("configure", change)),
);

const createTable = fc.option(ProvisionedThroughput, { freq: 2, nil: undefined }).map((throughput) => {
  const buildKeySchema = (sortKey) => [
    { AttributeName: "id", KeyType: "HASH" },
    { AttributeName: sortKey, KeyType: "RANGE" },
  ];
  return toRequest("CreateTable", {
    AttributeDefinitions: [
      { AttributeName: "id", AttributeType: "S" },
      { AttributeName: "sort", AttributeType: "N" },
      { AttributeName: "local", AttributeType: "S" },
    ],
    KeySchema: buildKeySchema("sort"),
    LocalSecondaryIndexes: [
      { IndexName: "local", KeySchema: buildKeySchema("local"), Projection: { ProjectionType: "ALL" } },
    ],
    BillingMode: throughput ? "PROVISIONED" : "PAY_PER_REQUEST",
    ProvisionedThroughput: throughput,
  });
});

/** Functions to call in order with a database. The first creates the table. */
export const operations = fc
  .tuple(createTable, fc.array(operation, { maxLength: 30, size: "max" }))
  .map(([first, rest]) => [first, ...rest]);
