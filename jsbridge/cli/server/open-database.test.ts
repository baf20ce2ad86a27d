import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Database } from "../../client/index.ts";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../../testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "../../testing/temporary-resources.ts";
import { openServedDatabase } from "./open-database.ts";

const TABLE_JSON = JSON.stringify(buildNotesTable());

/** Writes `files`, given as `{ name: contents }`, to a new directory, and returns their paths. */
async function writeFiles(files): Promise<string[]> {
  const directory = await createTemporaryDirectory();
  for (const [name, contents] of Object.entries(files)) await writeFile(join(directory, name), contents);
  return Object.keys(files).map((name) => join(directory, name));
}

async function openServed(options) {
  const db = new Database(await openServedDatabase({ seedFiles: [], ...options }));
  onTestFinished(() => db.close());
  return db;
}

function captureStandardError() {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.join("\n");
}

test("seed files load in any order, with the settings and a checkpoint", async () => {
  const source = await openForTest();
  await source.createTable(buildNotesTable("Others"));
  const snapshot = Buffer.from(await (await source.snapshot()).arrayBuffer());
  const seedFiles = await writeFiles({ "Notes.csv": "id,text\na,b", "table.json": TABLE_JSON, "z.bin": snapshot });
  const db = await openServed({ seedFiles, throttle: true, lagMs: 5 });
  await db.call("DeleteTable", { TableName: "Notes" });
  await db.restoreCheckpoint();
  expect(await db.call("ListTables")).toEqual({ TableNames: ["Notes", "Others"] });
  expect(await scanNoteIds(db)).toEqual(["a"]);
  expect(await db.ask("status", {})).toMatchObject({ throttle: true, lagMs: 5 });
});

test("a seed is stored whole or not at all, and never over stored data", async () => {
  const getMessages = captureStandardError();
  const dataDirectory = await createTemporaryDirectory();
  const [table, valid, invalid] = await writeFiles({ "table.json": TABLE_JSON, "a.csv": "id\na", "b.json": "[{" });
  await expect(openServed({ dataDirectory, seedFiles: [table, valid, invalid] })).rejects.toThrow(`--seed ${invalid}:`);

  const first = await openServed({ dataDirectory, seedFiles: [table, valid] });
  await first.put(buildPutNoteRequest("b"));
  await first.close();
  expect(getMessages()).toBe("");

  const second = await openServed({ dataDirectory, seedFiles: [table] });
  await second.restoreCheckpoint();
  expect(await scanNoteIds(second)).toEqual(["a", "b"]);
  expect(getMessages()).toContain("already has data");
  for (const path of [dataDirectory, join(dataDirectory, "dynascope.data")]) {
    expect(await scanNoteIds(await openServed({ seedFiles: [path] }))).toEqual(["a", "b"]);
  }
  await expect(openServed({ seedFiles: [join(table, "..")] })).rejects.toThrow("a directory without a dynascope.data");
});

test.each([
  [{ "users.csv": "name,age\na,1" }, /keys of the new table users\. Add the table's definition to the seed files\.$/],
  [{ "a.json": TABLE_JSON, "b.json": TABLE_JSON }, /b\.json: Notes already exists\. To decide, import the file/],
  [{ "a.bin": "DYNASCOPE\x02", "b.bin": "DYNASCOPE\x01" }, /takes one snapshot or data file/],
  [{ "a.bin": "DYNASCOPE\x02" }, /a\.bin: The stored data is damaged/],
  [{ "local.db": "SQLite format 3\0\x10" }, /local\.db: It is an SQLite file/],
])("the seed files %j are rejected", async (files, messagePattern) => {
  await expect(openServed({ seedFiles: await writeFiles(files) })).rejects.toThrow(messagePattern);
});

test("DynamoDB Local's files are reported and left as they are", async () => {
  const getMessages = captureStandardError();
  const [path] = await writeFiles({ "shared-local-instance.db": "SQLite format 3\0" });
  const dataDirectory = join(path, "..");
  await (await openServed({ dataDirectory })).createTable(buildNotesTable());
  expect(getMessages()).toContain("SQLite files (shared-local-instance.db)");
  expect(await readFile(path, "utf8")).toBe("SQLite format 3\0");
  expect(await readdir(dataDirectory)).toContain("dynascope.data");
});
