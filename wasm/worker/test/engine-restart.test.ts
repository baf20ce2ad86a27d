// These tests run the Worker's cache and engine in Node.js, where a test chooses the moment at which the engine stops.
import { expect, test, vi } from "vitest";
import { Database } from "../../../jsbridge/client/index.ts";
import { buildNoteKeyRequest, buildNotes, buildNotesTable } from "../../../jsbridge/testing/notes-table.ts";
import { DatabaseCache } from "../src/database-cache.ts";
import { FixedMemoryEngine } from "../src/engine.ts";
import { MEMORY_LIMIT_ERROR_NAME, NO_WORKING_MEMORY } from "../src/memory-budget.ts";

const MB = 1 << 20;

vi.mock("../../../dist/worker/script/engine.wasm", async () => {
  const { readFile } = await import("node:fs/promises");
  const bytes = await readFile(new URL("../../../dist/worker/script/engine.wasm", import.meta.url));
  return { default: await WebAssembly.compile(bytes) };
});

/** An in-memory store whose chunks are in the array that is passed as the Durable Object's storage. */
vi.mock("../src/sqlite-store.ts", () => ({
  SqliteStore: class {
    lastWriteId = 0;
    constructor(readonly chunks) {}
    read = () => this.chunks;
    append = async (chunks) => this.writeChunks([...this.chunks, ...chunks]);
    replace = async (chunks) => this.writeChunks([...chunks]);
    close = async () => {};
    writeChunks(chunks) {
      this.chunks.splice(0, this.chunks.length, ...chunks);
      this.lastWriteId++;
    }
  },
}));

/** A request that is larger than the engine's memory, and so stops the engine. */
const OVERSIZED_REQUEST = new Uint8Array(100 * MB);

function createClient(id) {
  return { id, storage: [], size: { storedBytes: 0, heapBytes: 0 }, getOptions: () => ({}), chargeBytes() {} };
}

async function createCounterSandbox() {
  const cache = new DatabaseCache(30 * MB);
  const client = createClient("sandbox");
  const runTask = (task) => cache.runTask(client, NO_WORKING_MEMORY, task);
  await runTask((database) => new Database(database).call("CreateTable", buildNotesTable()));
  const request = { ...buildNoteKeyRequest(1), ConsistentRead: true };
  const getCount = () => runTask(async (database) => (await new Database(database).call("GetItem", request)).Item.n.N);
  return { runTask, getCount };
}

function incrementCounter(database) {
  return new Database(database).call("UpdateItem", {
    ...buildNoteKeyRequest(1),
    UpdateExpression: "ADD n :one",
    ExpressionAttributeValues: { ":one": { N: "1" } },
  });
}

test("a task that is interrupted before it stores anything is rerun, and applied once", async () => {
  const { runTask, getCount } = await createCounterSandbox();
  const task = vi.fn(incrementCounter);
  task.mockImplementationOnce((database) => database.send("PutItem", OVERSIZED_REQUEST, "json"));
  await runTask(task);
  expect(await getCount()).toBe("1");
});

test("a task that is interrupted after it stores a change is not rerun, and its error is not retryable", async () => {
  const { runTask, getCount } = await createCounterSandbox();
  const result = runTask(async (database) => {
    await incrementCounter(database);
    await database.send("PutItem", OVERSIZED_REQUEST, "json");
  });
  await expect(result).rejects.toMatchObject({ name: "ResponseLostException", status: 400 });
  expect(await getCount()).toBe("1");
});

test("a complete task keeps its result if the engine stops while the database's size is read", async () => {
  const { runTask, getCount } = await createCounterSandbox();
  const result = await runTask(async (database) => {
    await incrementCounter(database);
    database.ask = () => database.send("PutItem", OVERSIZED_REQUEST, "json");
    return "complete";
  });
  expect([result, await getCount()]).toEqual(["complete", "1"]);
});

test("a task that lacks memory is rerun after the other large databases are evicted, and then fails for good", async () => {
  const cache = new DatabaseCache(30 * MB);
  const [first, second] = ["first", "second"].map(createClient);
  const getDatabase = () => cache.runTask(first, NO_WORKING_MEMORY, async (database) => database);
  const firstDatabase = await getDatabase();
  const steps = [
    { operation: "CreateTable", request: buildNotesTable() },
    { load: "Notes", items: buildNotes(20, "x".repeat(400_000)) },
  ];
  await cache.runTask(first, NO_WORKING_MEMORY, (database) => database.apply(steps));
  expect(await getDatabase()).toBe(firstDatabase);

  const task = vi.fn().mockRejectedValue(Object.assign(new Error(), { name: MEMORY_LIMIT_ERROR_NAME }));
  await expect(cache.runTask(second, NO_WORKING_MEMORY, task)).rejects.toMatchObject({
    name: "MemoryLimitExceededException",
    status: 400,
  });
  expect(task).toHaveBeenCalledTimes(2);
  expect((await getDatabase()) === firstDatabase).toBe(false);
});

test("a handle of a stopped engine does not write to the memory that the next instance reuses", async () => {
  const engine = new FixedMemoryEngine(MB);
  const handle = (await engine.getInstance()).open();
  const copy = handle.copy();
  expect(() => handle.call("PutItem", OVERSIZED_REQUEST, "json")).toThrow("The engine has stopped.");
  // A response is a view of the instance's memory.
  const { buffer } = (await engine.getInstance()).open().call("ListTables", "{}", "json").body;

  const staleBytes = Buffer.from("bytes of a task that was paused during the restart");
  for (const staleHandle of [handle, copy]) {
    expect(() => staleHandle.restore(staleBytes)).toThrow("The engine has stopped.");
    expect(() => staleHandle.call("PutItem", staleBytes, "json")).toThrow("The engine has stopped.");
  }
  expect(Buffer.from(buffer).includes(staleBytes)).toBe(false);
});
