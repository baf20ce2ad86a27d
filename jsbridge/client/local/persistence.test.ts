import { setImmediate as waitForNextTask } from "node:timers/promises";
import { expect, test } from "vitest";
import { Client } from "../../client.ts";
import { open } from "../../index.ts";
import {
  buildNote,
  buildNoteKeyRequest,
  buildNotesTable,
  buildPutNoteRequest,
  scanNoteIds,
} from "../../testing/notes-table.ts";
import { createNamedError } from "../common/errors.ts";
import { getSharedEngine } from "./shared-engine.ts";
import { LocalTransport } from "./transport.ts";

/** Returns an in-memory store whose writes wait for the promise `store.gate`, and fail if it rejects. */
function createGatedStore(chunks = []) {
  const write = (isAppend) => async (newChunks) => {
    const pulledChunks = [...newChunks];
    store.writes++;
    await store.gate;
    store.chunks = [...(isAppend ? store.chunks : []), ...pulledChunks];
  };
  const store = {
    chunks,
    writes: 0,
    gate: undefined,
    read: () => store.chunks,
    append: write(true),
    replace: write(false),
    close: async () => {},
  };
  return store;
}

/** Blocks the writes of `store`, and returns the `resolve` and `reject` functions that release or fail them. */
function blockWrites(store) {
  const gate = {};
  store.gate = new Promise((resolve, reject) => Object.assign(gate, { resolve, reject }));
  return gate;
}

const openWithStore = async (store) => new Client(await LocalTransport.open(await getSharedEngine(), {}, store));

async function openWithNotesTable(store) {
  const db = await openWithStore(store);
  await db.createTable(buildNotesTable());
  return db;
}

test("neither a write nor a read that could observe it resolves before the write is saved", async () => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  const gate = blockWrites(store);
  const replies = [];
  const calls = [db.put(buildPutNoteRequest(1)), db.call("GetItem", buildNoteKeyRequest(1))].map((call) =>
    call.then((reply) => replies.push(reply)),
  );
  await waitForNextTask();
  expect(replies).toEqual([]);
  gate.resolve();
  await Promise.all(calls);
  expect(replies).toEqual([{}, { Item: buildNote(1) }]);
});

test("writes that arrive during a save share the next one, and reads need none", async () => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  store.writes = 0;
  await Promise.all(Array.from({ length: 100 }, (_, id) => db.put(buildPutNoteRequest(id))));
  expect(await scanNoteIds(db)).toHaveLength(100);
  expect(store.writes).toBe(2);
  expect(await scanNoteIds(await openWithStore(createGatedStore(store.chunks)))).toHaveLength(100);
});

test("a write that cannot be saved is rejected and rolled back, and later writes succeed", async () => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  await db.put(buildPutNoteRequest(1));
  const gate = blockWrites(store);
  const results = Promise.allSettled([
    db.put(buildPutNoteRequest(2)),
    db.call("DeleteItem", buildNoteKeyRequest(1)),
    db.call("DeleteTable", { TableName: "Notes" }),
  ]);
  const tables = db.ask("tables", {});
  await waitForNextTask();
  gate.reject(createNamedError("StorageFullError", "Full."));
  expect((await results).map(({ reason }) => reason.name)).toEqual(Array(3).fill("StorageFullError"));
  expect(await tables).toMatchObject([{ name: "Notes", itemCount: 1 }]);

  store.gate = undefined;
  await db.put(buildPutNoteRequest(3));
  expect(await scanNoteIds(db)).toEqual(["1", "3"]);
  expect(await scanNoteIds(await openWithStore(createGatedStore(store.chunks)))).toEqual(["1", "3"]);
});

test("a read that deletes an expired item succeeds on a full store, and a write does not", async () => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  const TimeToLiveSpecification = { Enabled: true, AttributeName: "until" };
  await db.call("UpdateTimeToLive", { TableName: "Notes", TimeToLiveSpecification });
  await db.put({ TableName: "Notes", Item: { ...buildNote(1), until: { N: `${Math.floor(Date.now() / 1000)}` } } });
  await db.put(buildPutNoteRequest(2));
  store.append = store.replace = () => Promise.reject(createNamedError("StorageFullError", "Full."));
  await db.advance(49 * 60 * 60 * 1000);
  expect(await scanNoteIds(db)).toEqual(["2"]);
  await expect(db.put(buildPutNoteRequest(3))).rejects.toMatchObject({ name: "StorageFullError" });
  expect(await scanNoteIds(db)).toEqual(["2"]);
});

test("a store truncated at any byte opens writable in an earlier state, or is rejected and not modified", async () => {
  const completeStore = createGatedStore();
  const db = await openWithNotesTable(completeStore);
  for (const id of [1, 2, 3]) await db.put(buildPutNoteRequest(id));
  const bytes = Buffer.concat(completeStore.chunks);
  const recoveredStates = new Set();

  for (let length = 1; length <= bytes.length; length++) {
    const store = createGatedStore([bytes.subarray(0, length)]);
    const recovered = await openWithStore(store).catch((error) => {
      expect([error.name, store.writes]).toEqual(["DamagedStoreError", 0]);
    });
    if (recovered && (await recovered.ask("tables", {})).length > 0) {
      await recovered.put(buildPutNoteRequest(9));
      const reopened = await openWithStore(createGatedStore(store.chunks));
      recoveredStates.add(String(await scanNoteIds(reopened)));
      await reopened.close();
    }
    await recovered?.close();
  }
  expect(["9", "1,9", "1,2,9", "1,2,3,9"]).toEqual(expect.arrayContaining([...recoveredStates]));
  expect(recoveredStates).toContain("1,2,3,9");
});

test("the store's size is proportional to the data, not to the number of writes", async () => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  for (let round = 0; round < 300; round++) await db.put(buildPutNoteRequest(1, String(round).padEnd(100_000)));
  expect(Buffer.concat(store.chunks).length).toBeLessThan(3_000_000);
});

test.each(["append", "replace"])("writes and deletes succeed while the store rejects every %s", async (method) => {
  const store = createGatedStore();
  const db = await openWithNotesTable(store);
  store[method] = async () => {
    throw createNamedError("StorageFullError", "Full.");
  };
  for (let id = 0; id < 10; id++) await db.put(buildPutNoteRequest(id, "x".repeat(300_000)));
  for (let id = 1; id < 10; id++) await db.call("DeleteItem", buildNoteKeyRequest(id));
  expect(await scanNoteIds(await openWithStore(createGatedStore(store.chunks)))).toEqual(["0"]);
});

test("a snapshot that is empty, or cut or zero-filled at any byte, is rejected", async () => {
  const db = await openWithNotesTable(createGatedStore());
  await db.put(buildPutNoteRequest(1));
  const bytes = Buffer.from(await (await db.snapshot()).arrayBuffer());
  for (let cut = 0; cut < bytes.length; cut++) {
    for (const damaged of [bytes.subarray(0, cut), Buffer.from(bytes).fill(0, cut)]) {
      if (damaged.equals(bytes)) continue;
      await expect(open({ from: new Blob([damaged]) })).rejects.toMatchObject({ name: "DamagedStoreError" });
    }
  }
});

test("opening reports the bytes read, and can be cancelled", async () => {
  const db = await openWithNotesTable(createGatedStore());
  for (let id = 0; id < 5; id++) await db.put(buildPutNoteRequest(id, "x".repeat(300_000)));
  const from = await db.snapshot();
  const reports = [];
  await (await open({ from, onProgress: ({ done }) => reports.push(done) })).close();
  expect(reports).toEqual([1 << 20, from.size]);

  const controller = new AbortController();
  const cancelled = open({ from, signal: controller.signal, onProgress: () => controller.abort() });
  await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
});
