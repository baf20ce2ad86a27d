import { expect, test } from "vitest";
import { buildNotesTable, scanNoteIds } from "../testing/notes-table.ts";
import { openForTest } from "../testing/temporary-resources.ts";
import { readShellState } from "./index.ts";

const put = (item) => `aws dynamodb put-item --table-name Notes --item ${item}`;
const countNotes = "aws dynamodb scan --table-name Notes --query Count";
const formatNote = (id) => JSON.stringify({ id: { S: id } });
const getRunError = (db, text, options) => db.run(text, options).then(expect.unreachable, (error) => error);

async function openNotes() {
  const db = await openForTest();
  await db.createTable(buildNotesTable());
  return db;
}

test("a resumed run repeats no request, assignment or append, and keeps the output that it had read", async () => {
  const db = await openNotes();
  await db.run("N=0");
  const text = `for round in a b; do
    N=$((N + 1))
    echo $round >> log.txt
    COUNT=$(${countNotes})
    ${put("file://$COUNT.json")}
    ${put("id={S=$round$COUNT}")}
  done`;
  const first = await getRunError(db, text);
  expect(first.checkpoint.path).toBe("0.json");
  const second = await getRunError(db, text, {
    resumeFrom: structuredClone(first.checkpoint),
    files: { "0.json": formatNote("x") },
  });
  const outcomes = await db.run(text, { resumeFrom: second.checkpoint, files: { "2.json": formatNote("y") } });
  expect([first.outcomes.length, second.outcomes.length, outcomes.length]).toEqual([1, 3, 2]);
  expect((await scanNoteIds(db)).sort()).toEqual(["a0", "b2", "x", "y"]);
  expect(await readShellState(db)).toEqual({
    variables: { N: "2", COUNT: "2", round: "b" },
    files: { "log.txt": "a\nb\n" },
  });
});

test.each(["{", new Uint8Array([0xff])])("a file that is invalid can be supplied again (%#)", async (invalidFile) => {
  const db = await openNotes();
  const text = put(`file://$(${countNotes}).json`);
  const { checkpoint } = await getRunError(db, text, { files: { "0.json": invalidFile } });
  expect(await db.run(text, { resumeFrom: checkpoint, files: { "0.json": formatNote("x") } })).toHaveLength(1);
  expect(await scanNoteIds(db)).toEqual(["x"]);
});

test("there is no checkpoint if nothing was sent, or if a request has already used the invalid file", async () => {
  const db = await openNotes();
  expect(await getRunError(db, put("file://a.json"))).not.toHaveProperty("checkpoint");
  const text = `${put("file://1.json")}
    aws dynamodb batch-write-item --request-items file://$(${countNotes}).json`;
  const error = await getRunError(db, text, { files: { "1.json": formatNote("x") } });
  expect(error.outcomes).toHaveLength(2);
  expect(error).not.toHaveProperty("checkpoint");
});
