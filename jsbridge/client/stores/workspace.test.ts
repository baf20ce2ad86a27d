import "fake-indexeddb/auto";
import { beforeEach, expect, test, vi } from "vitest";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../../testing/notes-table.ts";
import { Database } from "../database.ts";
import { getSharedEngine } from "../local/shared-engine.ts";
import { LocalTransport } from "../local/transport.ts";
import { getChunkKeyRange, runTransaction } from "./indexed-db.ts";
import { openWorkspace } from "./workspace.ts";
import {
  copyWorkspace,
  createWorkspace,
  deleteWorkspace,
  listWorkspaces,
  readWorkspaceBytes,
  renameWorkspace,
} from "./workspace-catalog.ts";

// Granting every lock simulates a tab not yet notified that its lock was stolen. Browser tests cover real locks.
vi.stubGlobal("navigator", {
  locks: { request: async (_name, _options, callback) => Promise.resolve().then(callback) },
});

const encodeChunks = (...texts) => texts.map((text) => new TextEncoder().encode(text));
const readStoredText = async (name) => (await readWorkspaceBytes(name)).text();

beforeEach(async () => {
  for (const { name } of await listWorkspaces()) await deleteWorkspace(name);
});

test("each workspace keeps its own stream, in order", async () => {
  const [first, second] = [await openWorkspace("first"), await openWorkspace("second")];
  const digits = Array.from({ length: 150 }, (_, index) => `${index},`);
  await first.append(encodeChunks("old"));
  await second.append(encodeChunks("other"));
  await first.replace(encodeChunks(...digits.slice(0, 70)));
  await first.append(encodeChunks(...digits.slice(70)));

  const read = [];
  for await (const chunk of first.read()) read.push(Buffer.from(chunk).toString());
  expect(read).toEqual(digits);
  expect(await readStoredText("second")).toBe("other");
  expect(await listWorkspaces()).toContainEqual({ name: "second", bytes: 5, savedAt: expect.any(Number) });
});

test.each(["append", "replace"])("full storage during %s changes nothing", async (method) => {
  const store = await openWorkspace("shop");
  await store.append(encodeChunks("kept"));
  function* yieldUntilQuotaExceeded() {
    yield* encodeChunks(" and lost");
    throw new DOMException("", "QuotaExceededError");
  }
  await expect(store[method](yieldUntilQuotaExceeded())).rejects.toMatchObject({ name: "StorageFullError" });
  expect(await readStoredText("shop")).toBe("kept");
});

test("a store cannot write after its workspace was taken over", async () => {
  const [oldStore, newStore] = [await openWorkspace("shop"), await openWorkspace("shop", true)];
  await newStore.append(encodeChunks("new owner"));
  await expect(oldStore.replace(encodeChunks("old owner"))).rejects.toMatchObject({ name: "StorageTakenOverError" });
  expect(await readStoredText("shop")).toBe("new owner");
});

test("renaming keeps an open workspace open, and overwrites nothing", async () => {
  const store = await openWorkspace("draft");
  await openWorkspace("taken");
  await expect(renameWorkspace("draft", "taken")).rejects.toMatchObject({ name: "WorkspaceExistsError" });
  await renameWorkspace("draft", "final");
  await store.append(encodeChunks("after"));
  expect(await readStoredText("final")).toBe("after");
  await expect(readStoredText("draft")).rejects.toMatchObject({ name: "WorkspaceNotFoundError" });
});

test("a new workspace with a deleted workspace's name is empty", async () => {
  await (await openWorkspace("shop")).append(encodeChunks("gone"));
  await deleteWorkspace("shop");
  await openWorkspace("shop");
  expect(await readStoredText("shop")).toBe("");
});

test("a workspace can be created from a snapshot, under an unused name", async () => {
  const text = "0123456789".repeat(250_000);
  await createWorkspace("copy", new Blob([text]));
  await expect(createWorkspace("copy", new Blob(["other"]))).rejects.toMatchObject({ name: "WorkspaceExistsError" });
  await expect(createWorkspace("empty", new Blob([]))).rejects.toMatchObject({ name: "DamagedStoreError" });
  await (await openWorkspace("copy")).append(encodeChunks("!"));
  expect(await readStoredText("copy")).toBe(`${text}!`);
});

test("a copy has every chunk, is independent of the original, and overwrites nothing", async () => {
  const original = await openWorkspace("shop");
  await original.append(encodeChunks(..."0123456789"));
  await copyWorkspace("shop", "copy");
  await expect(copyWorkspace("shop", "copy")).rejects.toMatchObject({ name: "WorkspaceExistsError" });
  await original.append(encodeChunks("?"));
  await (await openWorkspace("copy")).append(encodeChunks("!"));
  expect([await readStoredText("shop"), await readStoredText("copy")]).toEqual(["0123456789?", "0123456789!"]);
  expect(await listWorkspaces()).toContainEqual({ name: "copy", bytes: 11, savedAt: expect.any(Number) });
});

test("a workspace that is cut or zero-filled at any byte is reported and not modified", async () => {
  const openDatabase = async () =>
    new Database(await LocalTransport.open(await getSharedEngine(), {}, await openWorkspace("shop")));
  const overwriteChunks = (chunk) =>
    runTransaction(async (transaction) => {
      const { id } = await transaction.objectStore("workspaces").index("name").get("shop");
      await transaction.objectStore("chunks").delete(getChunkKeyRange(id));
      if (chunk.length > 0) await transaction.objectStore("chunks").add(chunk, [id, 0]);
    });
  const readStoredBytes = async () => Buffer.from(await (await readWorkspaceBytes("shop")).arrayBuffer());
  const db = await openDatabase();
  await db.createTable(buildNotesTable());
  for (const id of [1, 2]) await db.put(buildPutNoteRequest(id));
  await db.close();
  const bytes = await readStoredBytes();

  for (let cut = 0; cut < bytes.length; cut++) {
    for (const damaged of [bytes.subarray(0, cut), Buffer.from(bytes).fill(0, cut)]) {
      if (damaged.equals(bytes)) continue;
      await overwriteChunks(Uint8Array.from(damaged));
      await expect(openDatabase()).rejects.toMatchObject({ name: "DamagedStoreError" });
      expect((await readStoredBytes()).equals(damaged)).toBe(true);
    }
  }
  await overwriteChunks(Uint8Array.from(bytes));
  expect(await scanNoteIds(await openDatabase())).toEqual(["1", "2"]);
});
