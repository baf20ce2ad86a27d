import { expect, test, vi } from "vitest";
import { readShellState } from "../../../jsbridge/commands/index.ts";
import { scanNoteIds } from "../../../jsbridge/testing/notes-table.ts";
import { formatPutNote, openNotesStack, runText, SCAN_NOTES, throwError } from "../session/testing/sessions.ts";
import { applyHistoryStep } from "../session/undo.ts";
import { continueRun, isRunUndone } from "./continue-run.ts";

const PUT_FROM_FILE = `aws dynamodb put-item --table-name Notes --item file://$(${SCAN_NOTES} --query Count).json`;
const formatNote = (id) => JSON.stringify({ id: { S: id } });
const openSession = async () => (await openNotesStack()).top.value;
const listIds = async (session) => (await scanNoteIds(session.database.value)).sort();
const supplyFile = (session, name, id, onRejection = throwError) =>
  continueRun(session, session.results.lastRun.value, { [name]: formatNote(id) }, onRejection);

test("the parts of a run are one result and one undo step, which is separate from that of another such run", async () => {
  const session = await openSession();
  await runText(session, [formatPutNote("a"), PUT_FROM_FILE, PUT_FROM_FILE].join("\n"));
  await supplyFile(session, "1.json", "b");
  await supplyFile(session, "2.json", "c");
  expect(session.results.lastRun.value.outcomes).toHaveLength(5);
  expect(session.results.history.value).toHaveLength(1);
  await runText(session, PUT_FROM_FILE);
  await supplyFile(session, "3.json", "d");
  expect(await listIds(session)).toEqual(["a", "b", "c", "d"]);
  await applyHistoryStep(session, "undo");
  expect(await listIds(session)).toEqual(["a", "b", "c"]);
  await applyHistoryStep(session, "undo");
  expect(await listIds(session)).toEqual([]);
});

test("a run continues only once, and not from the history", async () => {
  const session = await openSession();
  const run = await runText(session, PUT_FROM_FILE);
  const [historyEntry] = session.results.history.value;
  const resume = (id) => continueRun(session, run, { "0.json": formatNote(id) }, throwError);
  await Promise.all([resume("a"), resume("b")]);
  await resume("c");
  session.results.show(historyEntry);
  await supplyFile(session, "0.json", "d");
  expect(await listIds(session)).toEqual(["a"]);
});

test("a run is undone until its step is redone", async () => {
  const session = await openSession();
  const run = await runText(session, `${formatPutNote("a")}\n${PUT_FROM_FILE}`);
  await applyHistoryStep(session, "undo");
  expect(isRunUndone(session, run)).toBe(true);
  await applyHistoryStep(session, "redo");
  expect(isRunUndone(session, run)).toBe(false);
});

test("a file that has a credential serves the rest of the run, and is not stored", async () => {
  const session = await openSession();
  const onRejection = vi.fn();
  await runText(session, PUT_FROM_FILE);
  await supplyFile(session, "0.json", "AKIAIOSFODNN7EXAMPLE", onRejection);
  expect(onRejection).toHaveBeenCalledOnce();
  expect(await listIds(session)).toHaveLength(1);
  expect((await readShellState(session.database.value)).files).toEqual({});
});
