import { expect, test, vi } from "vitest";
import { compileEngine } from "#platform";
import { buildNotes, buildNotesTable, scanNoteIds } from "../../testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "../../testing/temporary-resources.ts";
import { Database } from "../database.ts";
import { openDirectoryStore } from "../stores/directory.ts";
import { LocalTransport } from "./transport.ts";
import { startEngine } from "./wasm.ts";

const LARGE_TEXT = "x".repeat(400_000);

/**
 * Starts an engine that exits during a save, once `exitAfterChunks(count)` has been called and it has returned `count`
 * chunks. It exits as Go does when it runs out of memory: the export returns normally, with an empty chunk.
 */
async function startExitingEngine() {
  const module = await compileEngine();
  const { instantiate } = WebAssembly;
  let remainingChunkCount = Number.POSITIVE_INFINITY;
  vi.spyOn(WebAssembly, "instantiate").mockImplementationOnce(async (_, imports) => {
    const { exports } = await instantiate(module, imports);
    const nextChunk = (handle) => {
      remainingChunkCount--;
      if (remainingChunkCount >= 0) return exports.nextChunk(handle);
      // No database has the handle 0, so its chunk is empty.
      exports.nextChunk(0);
      imports.gojs["runtime.wasmExit"](exports.getsp());
    };
    return Object.create(WebAssembly.Instance.prototype, { exports: { value: { ...exports, nextChunk } } });
  });
  const exitAfterChunks = (count) => {
    remainingChunkCount = count;
  };
  return { engine: await startEngine(module), exitAfterChunks };
}

// A commit is appended only if it is smaller than the snapshot.
test.each([
  ["append", 0, LARGE_TEXT],
  ["append", 2, LARGE_TEXT],
  ["replace", 0, ""],
  ["replace", 2, ""],
])(
  "an engine exit during %s, after %i chunks, loses no acknowledged write and applies nothing",
  async (method, chunkCount, text) => {
    const storage = await createTemporaryDirectory();
    const { engine, exitAfterChunks } = await startExitingEngine();
    const store = await openDirectoryStore(storage);
    const db = new Database(await LocalTransport.open(engine, {}, store));
    await db.createTable(buildNotesTable());
    const acknowledgedItems = buildNotes(9, text);
    await db.apply([{ load: "Notes", items: acknowledgedItems }]);

    const write = vi.spyOn(store, method);
    exitAfterChunks(chunkCount);
    await expect(db.apply([{ load: "Notes", items: buildNotes(10, "y".repeat(400_000)) }])).rejects.toMatchObject({
      name: "EngineStoppedError",
    });
    expect(write).toHaveBeenCalledOnce();
    await db.closed;

    const reopened = await openForTest({ storage });
    expect(await scanNoteIds(reopened)).toHaveLength(acknowledgedItems.length);
    for (const Item of acknowledgedItems) {
      expect(await reopened.call("GetItem", { TableName: "Notes", Key: { id: Item.id } })).toEqual({ Item });
    }
  },
);
