import { expect, test } from "vitest";
import { fetchNext, hasMore } from "../../../jsbridge/commands/index.ts";
import { buildNoteKeyRequest, buildNotes, buildPutNoteRequest } from "../../../jsbridge/testing/notes-table.ts";
import { openNotesStack, runText, waitForViewModel } from "../session/testing/sessions.ts";
import { applyHistoryStep, getNextStepName } from "../session/undo.ts";
import { runGridEdit } from "./grid-edit.ts";

const SCAN = "aws dynamodb scan --table-name Notes";
const STEP_NAME = { en: "edit", ja: "編集" };

/** Returns a session with the notes "0" to "9", each with the text "old". */
async function openSession() {
  const session = (await openNotesStack()).root.value;
  const run = (db) => Promise.all(buildNotes(10, "old").map((Item) => db.put({ TableName: "Notes", Item })));
  await session.dispatch({ name: { en: "setup", ja: "準備" }, undoable: true, run });
  return session;
}

async function sendEdit(session, operation, request) {
  await runGridEdit(session, {
    call: { operation, request },
    request: { mode: "cli", text: "write" },
    name: STEP_NAME,
  });
  await waitForViewModel(session);
}

const putNote = (session, id, text) => sendEdit(session, "PutItem", buildPutNoteRequest(id, text));
const getGridOutcome = (session) => session.results.gridViewModel.value.outcome;
const getGridTexts = (session) => getGridOutcome(session).response.Items.map(({ text }) => text.S);

test("an edit keeps the read and the editor, and is one history entry and one named undo step", async () => {
  const session = await openSession();
  const { request, response } = (await runText(session, SCAN)).outcomes[0];
  session.editor.setRequest({ mode: "partiql", text: "SELECT unfinished" });
  await putNote(session, response.Items[0].id.S, "first");
  await putNote(session, response.Items[1].id.S, "second");

  expect(getGridTexts(session)).toEqual(["first", "second", ...Array(8).fill("old")]);
  expect(getGridOutcome(session).request).toBe(request);
  expect(session.results.gridViewModel.value.isOutdated).toBe(false);
  expect(session.results.viewModel.value.outcome.trace.writeUnits).toBe(1);
  expect(session.editor.getRequest()).toEqual({ mode: "partiql", text: "SELECT unfinished" });
  expect(session.results.history.value.map(({ text }) => text)).toEqual(["write", "write", SCAN]);
  expect(getNextStepName(session, "undo")).toEqual(STEP_NAME);

  await applyHistoryStep(session, "undo");
  expect(session.results.gridViewModel.value.isOutdated).toBe(true);
});

test("an item that no longer matches the request leaves the grid, even while propagation is held", async () => {
  const session = await openSession();
  await session.database.value.ask("configure", { hold: true });
  await runText(session, `SELECT * FROM Notes WHERE "text" = 'old'`);
  await putNote(session, 3, "new");
  await sendEdit(session, "DeleteItem", buildNoteKeyRequest(4));
  expect(getGridTexts(session)).toEqual(Array(8).fill("old"));
  expect(session.status.value.pendingCount).toBe(2);
});

test.each([
  [`${SCAN} --limit 3`, 0, 3],
  [`${SCAN} --limit 3`, 1, 6],
  [`${SCAN} --max-items 4`, 0, 4],
])("an edit after `%s` and %i more pages keeps %i rows, and paging continues", async (text, pageCount, rowCount) => {
  const session = await openSession();
  const db = session.database.value;
  const [firstPage] = (await runText(session, text)).outcomes;
  if (pageCount > 0) session.results.replaceShownOutcome(await fetchNext(db, firstPage));
  await putNote(session, firstPage.response.Items[0].id.S, "new");
  expect(getGridTexts(session)).toEqual(["new", ...Array(rowCount - 1).fill("old")]);
  expect(hasMore(getGridOutcome(session))).toBe(true);

  session.results.replaceShownOutcome(await fetchNext(db, getGridOutcome(session)));
  expect((await waitForViewModel(session)).outcome).toBe(getGridOutcome(session));
  const ids = getGridOutcome(session).response.Items.map(({ id }) => id.S);
  expect(ids.length).toBeGreaterThan(rowCount);
  expect(new Set(ids).size).toBe(ids.length);
});

test("refreshing the grid is not throttled and consumes no read capacity", async () => {
  const session = await openSession();
  const db = session.database.value;
  await db.ask("configure", { clock: "manual", throttle: true });
  await db.call("UpdateTable", { TableName: "Notes", OnDemandThroughput: { MaxReadRequestUnits: 1 } });
  await runText(session, SCAN);
  const scans = await Promise.all(Array.from({ length: 1000 }, () => db.attempt("Scan", { TableName: "Notes" })));
  expect(scans.at(-1).error.name).toBe("ThrottlingException");
  const { read: bucketBefore } = await db.layout("Notes");

  await putNote(session, 0, "new");
  expect(getGridTexts(session)).toContain("new");
  expect((await db.layout("Notes")).read).toEqual(bucketBefore);
});

test("a write that returned an item is not repeated", async () => {
  const session = await openSession();
  await runText(session, "DELETE FROM Notes WHERE id = '1' RETURNING ALL OLD *");
  await putNote(session, 1, "new");
  expect(getGridOutcome(session).operation).toBe("PutItem");
});
