import { describe, expect, test } from "vitest";
import { openForTest } from "../testing/temporary-resources.ts";
import { checkPatterns } from "./check.ts";
import {
  buildCallSignature,
  createPatternFromGroup,
  findUnsupportedReason,
  getExampleCall,
} from "./recorded-pattern.ts";
import { serializeRequests } from "./steps.ts";

const TableName = "Orders";
const createKey = (orderId, userId = "u1") => ({ userId: { S: userId }, orderId: { S: orderId } });
const createOrder = (...key) => ({ ...createKey(...key), phase: { S: "OPEN" }, note: { S: "Hi {name}".repeat(200) } });
const createPut = (orderId) => ({
  TableName,
  Item: createOrder(orderId),
  ConditionExpression: "attribute_not_exists(userId)",
});
const createQuery = (userId) => ({
  TableName,
  KeyConditionExpression: "userId = :u",
  ExpressionAttributeValues: { ":u": { S: userId } },
});

async function openOrders() {
  const db = await openForTest();
  await db.createTable({
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: ["userId", "orderId", "phase"].map((AttributeName) => ({
      AttributeName,
      AttributeType: "S",
    })),
    KeySchema: [
      { AttributeName: "userId", KeyType: "HASH" },
      { AttributeName: "orderId", KeyType: "RANGE" },
    ],
    GlobalSecondaryIndexes: [
      {
        IndexName: "ByPhase",
        KeySchema: [{ AttributeName: "phase", KeyType: "HASH" }],
        Projection: { ProjectionType: "ALL" },
      },
    ],
  });
  await db.call("PutItem", createPut("o1"));
  return db;
}

/** Sends `requests` to `db`, and returns the first group of their report. */
async function recordGroup(db, operation, ...requests) {
  const { id } = await db.ask("startRecording", {});
  for (const request of requests) await db.attempt(operation, request);
  return (await db.ask("stopRecording", { id, includeValues: true })).groups[0];
}

async function createPattern(db, group, takenNames = []) {
  return createPatternFromGroup(db, group, { tables: await db.ask("tables", {}), entities: [], takenNames });
}

/** Returns the units with which the bill counts one run of `pattern`. */
async function measureBilledUnits(db, pattern) {
  const { requests } = await db.ask("cost", { loads: [serializeRequests(pattern)] });
  return { readUnits: requests[0].readUnits, writeUnits: requests[0].writeUnits };
}

describe("a saved group passes its check, and is billed as it was recorded", () => {
  const update = {
    TableName,
    Key: createKey("o1"),
    UpdateExpression: "SET phase = :next",
    ConditionExpression: "phase = :current",
    ExpressionAttributeValues: { ":current": { S: "OPEN" }, ":next": { S: "PAID" } },
  };
  const transaction = { ClientRequestToken: "t", TransactItems: [{ Put: createPut("o2") }, { Update: update }] };
  const byKey = "WHERE userId = 'u1' AND orderId = 'o1'";
  test.each([
    ["GetItem Orders", "GetItem", { TableName, Key: createKey("o1") }],
    ["Query Orders (userId)", "Query", createQuery("u1")],
    ["BatchGetItem Orders", "BatchGetItem", { RequestItems: { Orders: { Keys: [createKey("o1")] } } }],
    ["PutItem Orders", "PutItem", createPut("o2")],
    ["UpdateItem Orders (phase)", "UpdateItem", update],
    ["DeleteItem Orders", "DeleteItem", { TableName, Key: createKey("o1") }],
    [
      "BatchWriteItem Orders",
      "BatchWriteItem",
      { RequestItems: { Orders: [{ DeleteRequest: { Key: createKey("o1") } }] } },
    ],
    ["TransactWriteItems Orders (phase)", "TransactWriteItems", transaction],
    [
      "SELECT Orders (userId)",
      "ExecuteStatement",
      { Statement: "SELECT * FROM Orders WHERE userId = ?", Parameters: [{ S: "u1" }] },
    ],
    [
      "INSERT Orders",
      "ExecuteStatement",
      { Statement: "INSERT INTO Orders VALUE {'userId': 'u1', 'orderId': 'o2', 'phase': 'A'}" },
    ],
    [
      "ExecuteTransaction Orders (orderId, userId)",
      "ExecuteTransaction",
      { TransactStatements: [{ Statement: `DELETE FROM Orders ${byKey}` }] },
    ],
  ])("%s", async (name, operation, request) => {
    const db = await openOrders();
    const group = await recordGroup(db, operation, request);
    const { revision } = await db.ask("status", {});
    const pattern = await createPattern(db, group);
    const units = { readUnits: group.readUnits, writeUnits: group.writeUnits };
    expect(pattern).toMatchObject({ name, parameters: { userId: "u1" } });
    expect(await checkPatterns(db, [pattern])).toMatchObject([{ faults: [], ...units }]);
    expect(await measureBilledUnits(db, pattern)).toEqual(units);
    expect(buildCallSignature(pattern)).toBe(buildCallSignature(getExampleCall(group)));
    expect(await db.ask("status", {})).toMatchObject({ revision });
  });
});

test("a Query is billed at the mean size of its group, and gets an unused name", async () => {
  const db = await openOrders();
  for (let index = 0; index < 19; index++)
    await db.call("PutItem", { TableName, Item: createOrder(`o${index}`, "u2") });
  const group = await recordGroup(db, "Query", createQuery("u1"), createQuery("u2"));
  const pattern = await createPattern(db, group, ["Query Orders (userId)"]);
  expect(pattern).toMatchObject({ name: "Query Orders (userId) 2", productionItems: 10 });
  expect((await measureBilledUnits(db, pattern)).readUnits).toBe(group.readUnits / 2);
});

test("a group that cannot be a pattern has a reason", async () => {
  const db = await openOrders();
  const tables = await db.ask("tables", {});
  const query = await recordGroup(db, "Query", createQuery("u1"));
  const largePut = { TableName, Item: { ...createKey("o3"), note: { S: "x".repeat(300_000) } } };
  expect(findUnsupportedReason(query, tables)).toBeUndefined();
  expect(findUnsupportedReason(query, [])).toBe("missing-table");
  expect(findUnsupportedReason(await recordGroup(db, "DescribeTable", { TableName }), tables)).toBe("no-capacity");
  expect(findUnsupportedReason(await recordGroup(db, "PutItem", createPut("o1")), tables)).toBe("all-failed");
  expect(findUnsupportedReason(await recordGroup(db, "PutItem", largePut), tables)).toBe("no-example");
});
