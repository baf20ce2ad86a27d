import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { describe, expect, onTestFinished, test } from "vitest";
import { startServer } from "./cli/server/http-server.ts";
import { createRequestListener } from "./cli/server/request-listener.ts";
import { openLocal } from "./client/index.ts";
import { open } from "./index.ts";
import { Endpoint } from "./server/index.ts";
import { createFakeWorker } from "./testing/fake-worker.ts";
import {
  buildNote,
  buildNoteKeyRequest,
  buildNotes,
  buildNotesTable,
  buildPutNoteRequest,
  scanNoteIds,
} from "./testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "./testing/temporary-resources.ts";
import { createWorkerOpener } from "./worker/index.ts";

async function openOverHttp(options) {
  const database = await openLocal(options);
  const server = await startServer(createRequestListener(await Endpoint.open(database)), 0);
  onTestFinished(() => server.close().then(() => database.close()));
  return open({ endpoint: `http://127.0.0.1:${server.port}` });
}

/** Returns an attribute value of `depth` levels, which alternate between lists and maps. */
function buildNestedValue(depth) {
  let value = { S: "leaf" };
  for (let level = 1; level < depth; level++) value = level % 2 ? { L: [value] } : { M: { child: value } };
  return value;
}

const transports = {
  "this thread": open,
  "this thread, with a store": async (options) => open({ ...options, storage: await createTemporaryDirectory() }),
  "a worker": createWorkerOpener(createFakeWorker),
  HTTP: openOverHttp,
};

describe.each(Object.entries(transports))("transport: %s", (name, opener) => {
  async function openWithNotesTable(options?) {
    const db = await openForTest(options, opener);
    await db.createTable(buildNotesTable());
    return db;
  }

  test("faults and checkpoints", async () => {
    const db = await openWithNotesTable();
    await db.saveCheckpoint();
    await db.injectFault({ operation: "PutItem", error: "ErrorAfterWrite", count: Number.POSITIVE_INFINITY });
    const { error, trace } = await db.attempt("PutItem", buildPutNoteRequest("a"));
    expect([error.name, trace.fault]).toEqual(["InternalServerError", { error: "ErrorAfterWrite", table: "Notes" }]);
    await db.clearFaults();
    await db.put(buildPutNoteRequest("b"));
    expect(await scanNoteIds(db)).toEqual(["a", "b"]);
    await expect(db.saveCheckpoint("second")).rejects.toThrow("a database has one checkpoint");
    await expect(db.restoreCheckpoint("first")).rejects.toThrow("a database has one checkpoint");
    await db.restoreCheckpoint();
    expect(await scanNoteIds(db)).toEqual([]);
  });

  test("requests and replies are DynamoDB's JSON", async () => {
    const db = await openWithNotesTable();
    await db.put(buildPutNoteRequest("東京", "line\nbreak"));
    const page = await db.query({
      TableName: "Notes",
      KeyConditionExpression: "id = :id",
      ExpressionAttributeValues: { ":id": { S: "東京" } },
    });
    expect(page).toEqual({ Items: [buildNote("東京", "line\nbreak")], Count: 1, ScannedCount: 1 });
    expect((await db.layout("Notes")).partitions.map((partition) => partition.itemCount)).toEqual([0, 0, 0, 1]);
  });

  test("recordRequests covers calls, SDK requests and commands, but no import and no copy", async () => {
    const db = await openWithNotesTable();
    const { result, report } = await db.recordRequests(async () => {
      await db.apply([{ load: "Notes", items: buildNotes(3) }]);
      await db.trace("PutItem", buildPutNoteRequest("secret"));
      await new DynamoDB(db.sdkConfig).getItem(buildNoteKeyRequest(1));
      await db.run("SELECT * FROM Notes WHERE text = 'secret'");
      const copy = await db.copy();
      await scanNoteIds(copy).finally(() => copy.close());
      return "done";
    });
    expect(result).toBe("done");
    expect(report).toMatchObject({ requestCount: 3, readUnits: 2.5, writeUnits: 1, findings: [{ kind: "scan" }] });
    expect(report.groups.map(({ operation }) => operation)).toEqual(["ExecuteStatement", "GetItem", "PutItem"]);
    expect(JSON.stringify(report)).not.toContain("secret");
  });

  test("concurrent requests each get their own reply", async () => {
    const db = await openWithNotesTable();
    await db.apply([{ load: "Notes", items: buildNotes(30) }]);
    const replies = await Promise.all(buildNotes(30).map((_, id) => db.call("GetItem", buildNoteKeyRequest(id))));
    expect(replies.map((reply) => reply.Item)).toEqual(buildNotes(30));
  });

  test("an error has the exception's name, members and trace", async () => {
    const db = await openWithNotesTable();
    await db.put(buildPutNoteRequest(1, "first"));
    const request = {
      ...buildPutNoteRequest(1),
      ConditionExpression: "attribute_not_exists(id)",
      ReturnValuesOnConditionCheckFailure: "ALL_OLD",
    };
    const expectedError = { name: "ConditionalCheckFailedException", message: "The conditional request failed" };
    await expect(db.call("PutItem", request)).rejects.toMatchObject({ ...expectedError, Item: buildNote(1, "first") });
    await expect(db.trace("PutItem", request)).rejects.toMatchObject({ ...expectedError, trace: { writeUnits: 1 } });
    expect((await db.attempt("PutItem", request)).error).toEqual({
      ...expectedError,
      details: { Item: buildNote(1, "first") },
    });
    await expect(db.layout("Missing")).rejects.toMatchObject({ name: "ResourceNotFoundException" });
  });

  test("binary values may be bytes", async () => {
    const db = await openWithNotesTable();
    const subarray = Uint8Array.of(0, 0xde, 0xad, 0).subarray(1, 3);
    const Item = { id: { S: "1" }, one: { B: subarray }, deep: { L: [{ BS: [Buffer.from("hi"), "AA=="] }] } };
    await db.call("PutItem", { TableName: "Notes", Item });
    const stored = (await db.call("GetItem", buildNoteKeyRequest(1))).Item;
    expect(stored.one).toEqual({ B: "3q0=" });
    expect(stored.deep.L[0].BS.sort()).toEqual(["AA==", "aGk="]);
  });

  test("a circular request is rejected", async () => {
    const db = await openWithNotesTable();
    const request = { TableName: "Notes" };
    request.Item = request;
    request.Key = request;
    await expect(db.call("PutItem", request)).rejects.toThrow(/circular/);
  });

  test.each([33, 3000, 50_000])("an item nested %i deep gets DynamoDB's error from every method", async (depth) => {
    const db = await openWithNotesTable();
    const Item = { ...buildNote(1), nested: buildNestedValue(depth) };
    const request = { TableName: "Notes", Item };
    const expectedError = { name: "ValidationException", message: expect.stringContaining("Nesting Levels") };
    await expect(db.put(request)).rejects.toMatchObject(expectedError);
    await expect(db.trace("PutItem", request)).rejects.toMatchObject(expectedError);
    expect((await db.attempt("PutItem", request)).error).toMatchObject(expectedError);
    await expect(db.apply([{ operation: "PutItem", request }])).rejects.toMatchObject(expectedError);
    await expect(db.apply([{ load: "Notes", items: [Item] }])).rejects.toMatchObject(expectedError);
    await expect(db.ask("listChangedAttributes", { before: Item, after: Item })).rejects.toMatchObject(expectedError);
    expect(await scanNoteIds(db)).toEqual([]);
  });

  test("an item nested to DynamoDB's limit is stored unchanged", async () => {
    const db = await openWithNotesTable();
    const Item = { ...buildNote(1), nested: buildNestedValue(32) };
    const request = { TransactItems: [{ Put: { TableName: "Notes", Item } }] };
    await db.apply([{ operation: "TransactWriteItems", request }]);
    expect(await db.call("GetItem", buildNoteKeyRequest(1))).toEqual({ Item });
  });

  test.each([-1, 0.5, 2.5, 1_000_001, 1e30, Number.NaN])("generate rejects the count %d", async (count) => {
    const db = await openWithNotesTable();
    await expect(db.apply([{ generate: { table: "Notes", count, seed: 1 } }])).rejects.toMatchObject({
      name: "ValidationException",
      message: `count must be an integer from 0 to 1000000, not ${count}`,
    });
    expect(await scanNoteIds(db)).toEqual([]);
  });

  test("apply is atomic", async () => {
    const db = await openWithNotesTable();
    await db.apply([{ load: "Notes", items: buildNotes(3, "x".repeat(390_000)) }]);
    await db.apply([
      { load: "Notes", items: [buildNote(3)], remove: [buildNoteKeyRequest(0).Key] },
      { document: "design", text: "{}" },
    ]);
    const failedApply = db.apply([
      { operation: "CreateTable", request: buildNotesTable("Other") },
      { load: "Notes", items: [...buildNotes(6, "y".repeat(390_000)), { id: { N: "6" } }] },
    ]);
    await expect(failedApply).rejects.toMatchObject({
      name: "ValidationException",
      message: expect.stringMatching(/^Item 7: /),
      table: "Notes",
      itemIndex: 6,
      step: 1,
    });
    expect(await scanNoteIds(db)).toEqual(["1", "2", "3"]);
    expect(await db.ask("document", { name: "design" })).toBe("{}");
    expect(await db.call("ListTables")).toEqual({ TableNames: ["Notes"] });
  });

  test.skipIf(name === "HTTP")(
    "apply reports progress, can be cancelled, and is isolated from concurrent requests",
    async () => {
      const db = await openWithNotesTable();
      const controller = new AbortController();
      const reports = [];
      const onProgress = (progress) => {
        reports.push(progress);
        controller.abort();
      };
      const applyPromise = db.apply([{ load: "Notes", items: buildNotes(150_000) }], {
        signal: controller.signal,
        onProgress,
      });
      const concurrentScan = scanNoteIds(db);
      await expect(applyPromise).rejects.toMatchObject({ name: "AbortError" });
      expect(reports[0].total).toBe(150_000);
      expect(reports[0].done).toBeLessThan(150_000);
      expect(await concurrentScan).toEqual([]);
    },
  );

  test("a copy has the same contents and is independent of the original", async () => {
    const db = await openWithNotesTable({ clock: "manual" });
    await db.put(buildPutNoteRequest(1));
    const copy = await db.copy({ lagMs: 5 });
    await copy.put(buildPutNoteRequest(2));
    await copy.advance(5);
    await db.put(buildPutNoteRequest(3));
    const secondCopy = await db.copy();
    expect(await Promise.all([db, copy, secondCopy].map(scanNoteIds))).toEqual([
      ["1", "3"],
      ["1", "2"],
      ["1", "3"],
    ]);
    expect(await copy.ask("status", {})).toMatchObject({ clock: "manual", lagMs: 5 });
    await Promise.all([copy.close(), secondCopy.close()]);
  });

  test("a database opened from a snapshot cannot undo past the snapshot", async () => {
    const db = await openWithNotesTable();
    await db.put(buildPutNoteRequest(1));
    const other = await openForTest({ from: await db.snapshot(), undoBytes: 1 << 20 });
    await other.ask("mark", {});
    await other.put(buildPutNoteRequest(2));
    expect(await scanNoteIds(other)).toEqual(["1", "2"]);
    expect(await other.ask("undo", {})).toMatchObject({ canUndo: false });
    expect(await scanNoteIds(other)).toEqual(["1"]);
  });

  test("tasks run on the engine's thread, and their errors keep their members", async () => {
    const db = await openWithNotesTable();
    const [listed] = await db.run("aws dynamodb list-tables");
    expect(listed.response).toEqual({ TableNames: ["Notes"] });
    await expect(db.run("\naws dynamodb scan --table-name 'Notes")).rejects.toMatchObject({ line: 2 });
  });

  test("a closed database rejects requests", async () => {
    const db = await openWithNotesTable();
    await db.close();
    expect(await db.closed).toBeUndefined();
    await expect(db.call("ListTables")).rejects.toMatchObject({ name: "DatabaseClosedError" });
  });
});

test.each([
  [{ throttling: true }, "Unknown option throttling."],
  [{ limits: { partitionByte: 1 } }, "Unknown option limits.partitionByte."],
  [{ lagMs: "5" }, "The option lagMs must be of type number, not string."],
])("open rejects the options %j", async (options, message) => {
  await expect(open(options)).rejects.toThrow(message);
});

test("the error for an unpaired surrogate names the cause", async () => {
  const db = await openForTest();
  await expect(db.put(buildPutNoteRequest(1, "😀".slice(0, 1)))).rejects.toThrow("half of a surrogate pair");
});
