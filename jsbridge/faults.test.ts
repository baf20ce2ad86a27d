import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DynamoDBDocument, paginateScan } from "@aws-sdk/lib-dynamodb";
import { expect, test } from "vitest";
import { withUnthrottledCopy } from "./client/index.ts";
import { buildNotes, buildNotesTable, buildPutNoteRequest, scanNoteIds } from "./testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "./testing/temporary-resources.ts";

const TableName = "Notes";
const Key = { id: "0" };
const increment = { TableName, Key, UpdateExpression: "ADD hits :one", ExpressionAttributeValues: { ":one": 1 } };

/** Opens a database with `noteCount` notes, and an SDK client that retries once. */
async function openWithClient(noteCount = 1, options?) {
  const db = await openForTest(options);
  await db.createTable(buildNotesTable());
  await db.apply([{ load: TableName, items: buildNotes(noteCount) }]);
  return { db, client: DynamoDBDocument.from(new DynamoDBClient({ ...db.sdkConfig, maxAttempts: 2 })) };
}

test.each([
  ["Throttling", "ThrottlingException", 400],
  ["ProvisionedThroughputExceededException", "ProvisionedThroughputExceededException", 400],
  ["RequestLimitExceeded", "RequestLimitExceeded", 400],
  ["InternalServerError", "InternalServerError", 500],
])("the SDK retries %s", async (error, name, httpStatusCode) => {
  const { db, client } = await openWithClient();
  await db.injectFault({ operation: "UpdateItem", table: TableName, error, count: 3 });
  await expect(client.update(increment)).rejects.toMatchObject({ name, $metadata: { attempts: 2, httpStatusCode } });
  const { Attributes, $metadata } = await client.update({ ...increment, ReturnValues: "UPDATED_NEW" });
  expect([Attributes, $metadata.attempts]).toEqual([{ hits: 1 }, 2]);
});

test("the SDK does not retry a conflict", async () => {
  const { db, client } = await openWithClient();
  await db.injectFault({ error: "TransactionConflictException", count: 2 });
  await expect(client.update(increment)).rejects.toMatchObject({ name: "TransactionConflictException" });
  await expect(client.transactWrite({ TransactItems: [{ Update: increment }] })).rejects.toMatchObject({
    name: "TransactionCanceledException",
    CancellationReasons: [{ Code: "TransactionConflict" }],
  });
});

test("after ErrorAfterWrite, the SDK's retry repeats an update but not a transaction", async () => {
  const { db, client } = await openWithClient();
  await db.injectFault({ error: "ErrorAfterWrite" });
  await client.update(increment);
  expect((await client.get({ TableName, Key })).Item.hits).toBe(2);
  await db.injectFault({ error: "ErrorAfterWrite" });
  const { $metadata } = await client.transactWrite({ TransactItems: [{ Update: increment }] });
  expect([$metadata.attempts, (await client.get({ TableName, Key })).Item.hits]).toEqual([2, 3]);
});

test("loops over unprocessed items and pages end with every item, even if the faults never run out", async () => {
  const { db, client } = await openWithClient(0);
  await db.injectFault({ error: "UnprocessedItems", count: Number.POSITIVE_INFINITY });
  await db.injectFault({ error: "ShortPage", count: Number.POSITIVE_INFINITY });
  const batchSizes = [];
  let writes = Array.from({ length: 25 }, (_, id) => ({ PutRequest: { Item: { id: String(id) } } }));
  while (writes) {
    batchSizes.push(writes.length);
    writes = (await client.batchWrite({ RequestItems: { Notes: writes } })).UnprocessedItems.Notes;
  }
  const pages = [];
  for await (const page of paginateScan({ client }, { TableName })) pages.push(page.Items.map(({ id }) => id));
  expect(batchSizes).toEqual([25, 12, 6, 3, 1]);
  expect(pages.map((ids) => ids.length)).toEqual([12, 6, 3, 2, 1, 1]);
  expect(new Set(pages.flat()).size).toBe(25);
});

test("a count that is not a number is rejected", async () => {
  const db = await openForTest();
  await expect(db.injectFault({ error: "ShortPage", count: Number.NaN })).rejects.toThrow("count must be an integer");
  await expect(db.injectFault()).rejects.toThrow("The choices are Throttling, ");
});

test("exports, imports and copies neither fail nor use up a fault", async () => {
  const { db } = await openWithClient(3);
  await db.injectFault({ error: "InternalServerError" });
  const { blob, name } = await db.export({ format: "dynamodb-json", table: TableName });
  await db.import(new File([blob], name), { table: TableName });
  await db.export({ format: "workspace" });
  expect(await withUnthrottledCopy(db, scanNoteIds)).toHaveLength(3);
  expect((await db.ask("status", {})).faults).toEqual([{ error: "InternalServerError", remainingCount: 1 }]);
});

test("a store reopens with the applied write and the restored contents, but no fault or checkpoint", async () => {
  const storage = await createTemporaryDirectory();
  const { db, client } = await openWithClient(2, { storage });
  await db.saveCheckpoint();
  await client.delete({ TableName, Key });
  await db.put(buildPutNoteRequest("removed"));
  await db.restoreCheckpoint();
  expect((await client.get({ TableName, Key })).Item).toBeDefined();
  await db.injectFault({ error: "ErrorAfterWrite", count: 2 });
  await expect(db.put(buildPutNoteRequest("applied"))).rejects.toThrow("Internal server error");
  await db.close();

  const reopened = await openForTest({ storage });
  await expect(reopened.restoreCheckpoint()).rejects.toMatchObject({ name: "CheckpointNotFoundException" });
  await reopened.put(buildPutNoteRequest("new"));
  expect(await scanNoteIds(reopened)).toEqual(["0", "1", "applied", "new"]);
});

test("a snapshot is the checkpoint of the database that it seeds, and of that database's copies", async () => {
  const { db: source } = await openWithClient(2);
  const db = await openForTest({ from: await source.snapshot() });
  await db.put(buildPutNoteRequest("new"));
  const copy = await openForTest({}, () => db.copy());
  await copy.restoreCheckpoint();
  expect([await scanNoteIds(copy), await scanNoteIds(db)]).toEqual([
    ["0", "1"],
    ["0", "1", "new"],
  ]);
});
