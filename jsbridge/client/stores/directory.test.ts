import { createHash } from "node:crypto";
import { appendFile, chmod, readdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { open } from "../../index.ts";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../../testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "../../testing/temporary-resources.ts";
import { DATA_FILE, openDirectoryStore } from "./directory.ts";

async function createPopulatedDirectory() {
  const storage = join(await createTemporaryDirectory(), "not/yet/made");
  const db = await open({ storage });
  await db.createTable(buildNotesTable());
  for (const id of [1, 2, 3]) void db.put(buildPutNoteRequest(id, "some text"));
  await db.close();
  return storage;
}

test("close waits for pending writes, and the next open restores them", async () => {
  expect(await scanNoteIds(await openForTest({ storage: await createPopulatedDirectory() }))).toEqual(["1", "2", "3"]);
});

test("a directory is locked by one database at a time, under any equivalent path", async () => {
  const storage = await createPopulatedDirectory();
  const first = await open({ storage });
  await expect(open({ storage: `${storage}/../made/` })).rejects.toMatchObject({ name: "StorageBusyError" });
  await first.close();
  await openForTest({ storage });
});

test("a write is rejected after another process has modified the data file", async () => {
  const storage = await createPopulatedDirectory();
  const db = await openForTest({ storage });
  await appendFile(join(storage, DATA_FILE), "?");
  await expect(db.put(buildPutNoteRequest(4))).rejects.toMatchObject({ name: "StorageTakenOverError" });
  expect(await scanNoteIds(db)).toEqual(["1", "2", "3"]);
});

test("corrupt data is reported and not modified", async () => {
  const storage = await createPopulatedDirectory();
  const bytes = await readFile(join(storage, DATA_FILE));
  bytes[bytes.indexOf("Notes")] ^= 1;
  await writeFile(join(storage, DATA_FILE), bytes);
  for (const _ of [1, 2]) await expect(open({ storage })).rejects.toMatchObject({ name: "DamagedStoreError" });
  expect(await readFile(join(storage, DATA_FILE))).toEqual(bytes);
});

test("the error for a path that cannot be a directory names the path", async () => {
  const storage = join(await createPopulatedDirectory(), DATA_FILE);
  const expectedError = { name: "StorageUnavailableError", message: expect.stringContaining(storage) };
  await expect(open({ storage })).rejects.toMatchObject(expectedError);
});

test.each(["append", "replace"])("a full disk during %s leaves the data file unchanged", async (method) => {
  const directory = await createTemporaryDirectory();
  const store = await openDirectoryStore(directory);
  await store.replace([Buffer.from("kept")]);
  function* yieldUntilDiskFull() {
    yield Buffer.from(" and lost");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  }
  await expect(store[method](yieldUntilDiskFull())).rejects.toMatchObject({ name: "StorageFullError" });
  await store.append([Buffer.from("!")]);
  await store.close();
  expect(await readFile(join(directory, DATA_FILE), "utf8")).toBe("kept!");
  expect(await readdir(directory)).not.toContain(`${DATA_FILE}.new`);
});

test("a cleanly closed file that is cut or zero-filled is reported and not modified", async () => {
  const storage = await createPopulatedDirectory();
  const path = join(storage, DATA_FILE);
  const bytes = await readFile(path);
  // Each open flushes the directory, which is slow. The engine's tests cover every byte.
  for (let cut = 0; cut < bytes.length; cut += 11) {
    const damaged = cut % 2 === 0 ? bytes.subarray(0, cut) : Buffer.from(bytes).fill(0, cut);
    if (damaged.equals(bytes)) continue;
    await writeFile(path, damaged);
    await expect(open({ storage })).rejects.toMatchObject({ name: "DamagedStoreError" });
    expect((await readFile(path)).equals(damaged)).toBe(true);
  }
});

test.each([
  ["truncated", (commit) => commit.subarray(0, -1)],
  ["partly zero-filled", (commit) => commit.fill(0, 20)],
  ["zero-filled past its end", () => Buffer.alloc(3 << 20)],
])("a last commit that is %s is removed without rewriting the file", async (_, tearCommit) => {
  const storage = await createPopulatedDirectory();
  const path = join(storage, DATA_FILE);
  const committed = await readFile(path);
  const db = await open({ storage });
  await db.put(buildPutNoteRequest(4));
  const lastCommit = (await readFile(path)).subarray(committed.length);
  await db.close();
  await writeFile(path, Buffer.concat([committed, tearCommit(lastCommit)]));

  const recovered = await open({ storage });
  expect(await readFile(path)).toEqual(committed);
  await recovered.put(buildPutNoteRequest(5));
  await recovered.close();
  expect(await scanNoteIds(await openForTest({ storage }))).toEqual(["1", "2", "3", "5"]);
});

test("a directory opens empty if nothing was written to it, or if its data file was deleted", async () => {
  const storage = await createPopulatedDirectory();
  await rm(join(storage, DATA_FILE));
  await (await open({ storage })).close();
  expect(await (await openForTest({ storage })).ask("tables", {})).toEqual([]);
});

describe.skipIf(process.platform === "win32")("permissions", () => {
  const readModes = (storage) =>
    Promise.all([storage, join(storage, DATA_FILE)].map(async (path) => (await stat(path)).mode & 0o777));

  async function reopenWithSharedModes(storage) {
    await chmod(storage, 0o755);
    await chmod(join(storage, DATA_FILE), 0o644);
    await (await open({ storage })).close();
  }

  test("a new or existing store is private to its owner", async () => {
    const storage = await createPopulatedDirectory();
    expect(await readModes(storage)).toEqual([0o700, 0o600]);
    await reopenWithSharedModes(storage);
    expect(await readModes(storage)).toEqual([0o700, 0o600]);
  });

  test("a directory that holds other files keeps its mode", async () => {
    const storage = await createPopulatedDirectory();
    await writeFile(join(storage, "index.html"), "");
    await reopenWithSharedModes(storage);
    expect(await readModes(storage)).toEqual([0o755, 0o600]);
  });
});

test.runIf(process.platform === "linux")("the lock's address is the same in every version of Node.js", async () => {
  const storage = await createPopulatedDirectory();
  await openForTest({ storage });
  const hash = createHash("sha256")
    .update(await realpath(storage))
    .digest("hex");
  // The kernel lists each zero byte as "@".
  expect(await readFile("/proc/net/unix", "latin1")).toContain(` ${`@dynascope-${hash}`.padEnd(108, "@")}\n`);
});
