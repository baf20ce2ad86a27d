import { expect, test } from "vitest";
import { buildNoteKeyRequest, buildNotesTable, buildPutNoteRequest } from "./testing/notes-table.ts";
import { openForTest } from "./testing/temporary-resources.ts";

async function openNotes() {
  const db = await openForTest();
  await db.createTable(buildNotesTable());
  return db;
}

test("work may be synchronous, and must be a function", async () => {
  const db = await openNotes();
  const { result, report } = await db.recordRequests(() => 42);
  expect(result).toBe(42);
  expect(report).toMatchObject({ requestCount: 0, readUnits: 0, writeUnits: 0, groups: [], findings: [] });
  await expect(db.recordRequests(Promise.resolve())).rejects.toThrow(/takes a function/);
});

test("recordings nest and overlap", async () => {
  const db = await openNotes();
  const put = () => db.put(buildPutNoteRequest(1));
  const outer = await db.recordRequests(async () => {
    await put();
    return Promise.all([db.recordRequests(put), db.recordRequests(put)]);
  });
  expect([outer, ...outer.result].map(({ report }) => report.requestCount)).toEqual([3, 2, 2]);
});

test("an error of work stops the recording and reaches the caller, even if the database has closed", async () => {
  const db = await openNotes();
  await expect(db.recordRequests(() => db.call("Scan", { TableName: "Missing" }))).rejects.toThrow(/not found/);
  await expect(db.ask("getReport", { id: 1 })).rejects.toThrow(/not in progress/);
  const closeAndThrow = () => db.close().then(() => Promise.reject(new Error("from work")));
  await expect(db.recordRequests(closeAndThrow)).rejects.toThrow("from work");
});

test("includeValues adds an example request, and formatReport writes the files of serve --report", async () => {
  const db = await openNotes();
  const request = buildNoteKeyRequest(1);
  const { report } = await db.recordRequests(() => db.call("GetItem", request), { includeValues: true });
  expect(report.groups[0].example).toEqual(request);
  expect(JSON.parse(await db.ask("formatReport", { report, format: "json" }))).toEqual(report);
  expect(await db.ask("formatReport", { report, format: "markdown" })).toContain("| GetItem | `Notes` |");
});
