import { expect, test } from "vitest";
import { Database, getSharedEngine, LocalTransport } from "../../../jsbridge/client/index.ts";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../../../jsbridge/testing/notes-table.ts";
import { SqliteStore } from "../src/sqlite-store.ts";

// workerd gives a test no way to damage a row, so this uses the SQLite of Node.js 22.13 and later.
const sqlite = process.getBuiltinModule?.("node:sqlite");

/** Returns the part of a Durable Object's storage that `SqliteStore` uses, on an in-memory SQLite database. */
function createStorage() {
  const database = new sqlite.DatabaseSync(":memory:");
  function exec(query, ...parameters) {
    const rows = database.prepare(query).all(...parameters);
    return Object.assign(rows, { toArray: () => rows, one: () => rows[0] });
  }
  return { sql: { exec }, transactionSync: (callback) => callback() };
}

test.runIf(sqlite)("a last row that is cut or zero-filled at any byte is reported and not modified", async () => {
  const storage = createStorage();
  const openDatabase = async () =>
    new Database(await LocalTransport.open(await getSharedEngine(), {}, new SqliteStore(storage)));
  const readLastRow = () => storage.sql.exec("SELECT position, bytes FROM chunks ORDER BY position DESC").one();
  const db = await openDatabase();
  await db.createTable(buildNotesTable());
  await db.put(buildPutNoteRequest(1));
  await db.close();
  const { position, bytes } = readLastRow();
  const overwriteLastRow = (data) => storage.sql.exec("UPDATE chunks SET bytes = ? WHERE position = ?", data, position);

  for (let cut = 1; cut < bytes.length; cut++) {
    for (const damaged of [bytes.slice(0, cut), bytes.slice().fill(0, cut)]) {
      if (Buffer.compare(damaged, bytes) === 0) continue;
      overwriteLastRow(damaged);
      await expect(openDatabase()).rejects.toMatchObject({ name: "DamagedStoreError" });
      expect(readLastRow()).toEqual({ position, bytes: damaged });
    }
  }
  overwriteLastRow(bytes);
  expect(await scanNoteIds(await openDatabase())).toEqual(["1"]);
});
