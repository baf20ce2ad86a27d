import { expect, test } from "vitest";
import { open } from "../index.ts";
import { createFakeWorker } from "../testing/fake-worker.ts";
import { createWorkerOpener } from "./index.ts";

const openInWorker = createWorkerOpener(createFakeWorker);
const TableName = "Orders";
const SCAN = {
  operation: "Scan",
  request: JSON.stringify({
    TableName,
    FilterExpression: "team = :t",
    ExpressionAttributeValues: { ":t": { S: "t1" } },
  }),
};
const ADVISE = ["advise", SCAN];
const REVIEW = ["review", { table: TableName, calls: [SCAN] }];

async function openWithOrders(openDatabase) {
  const db = await openDatabase();
  await db.createTable({
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
  });
  const attributes = [{ name: "team", type: "S", template: "t{1..5}" }];
  await db.apply([{ generate: { table: TableName, count: 6000, seed: 1, partitionKeys: 3, attributes } }]);
  return db;
}

test("a request in a worker neither waits for an analysis nor changes its result", async () => {
  const [direct, db] = await Promise.all([open, openInWorker].map(openWithOrders));
  const expected = await Promise.all([direct.ask(...ADVISE), direct.ask(...REVIEW)]);
  expect(expected).toMatchObject([{ kind: "new-index" }, [{ kind: "few-keys" }]]);

  const analyses = [db.ask(...ADVISE), db.ask(...REVIEW)];
  const deletion = db.call("DeleteTable", { TableName });
  expect(await Promise.race([...analyses, deletion])).toHaveProperty("TableDescription");
  expect(await Promise.all(analyses)).toEqual(expected);
  await Promise.all([direct.close(), db.close()]);
});

test("an analysis in a worker reports an invalid argument, and an empty result", async () => {
  const db = await openInWorker();
  await expect(db.ask("advise", { operation: 1 })).rejects.toMatchObject({ name: "TypeError" });
  expect(await db.ask(...ADVISE)).toBeNull();
  expect(await db.ask(...REVIEW)).toEqual([]);
  await db.close();
});
