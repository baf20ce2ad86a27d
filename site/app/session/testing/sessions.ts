import { effect } from "@preact/signals";
import { onTestFinished } from "vitest";
import { open } from "../../../../jsbridge/index.ts";
import { buildNotesTable } from "../../../../jsbridge/testing/notes-table.ts";
import { MAX_UNDO_BYTES } from "../connection.ts";
import { runEditorText } from "../run.ts";
import { SessionStack } from "../stack.ts";

export function throwError(error) {
  throw error;
}

/** Opens an in-memory database that has an empty Notes table and an empty undo history. */
export async function openNotesConnection(options = {}) {
  const source = await open();
  await source.createTable(buildNotesTable());
  const db = await open({ from: await source.snapshot(), undoBytes: MAX_UNDO_BYTES, ...options });
  await source.close();
  return { db, origin: "copy", name: "Notes", storage: "memory" };
}

/** Returns a stack whose root has the Notes table. It is closed when the test ends. */
export async function openNotesStack(options = {}) {
  const stack = new SessionStack(throwError);
  onTestFinished(() => stack.close());
  await stack.open(() => openNotesConnection(options));
  return stack;
}

export const formatPutNote = (id) => `aws dynamodb put-item --table-name Notes --item 'id={S=${id}}'`;
export const formatDeleteNote = (id) => `aws dynamodb delete-item --table-name Notes --key 'id={S=${id}}'`;
export const SCAN_NOTES = "aws dynamodb scan --table-name Notes --consistent-read";

export function runText(session, text) {
  session.editor.text.value = text;
  return runEditorText(session);
}

/** Resolves to the view model once the panes show the session's last run at the database's current revision. */
export function waitForViewModel({ results, revision }) {
  return new Promise((resolve) => {
    effect(function () {
      if (results.isBusy.value || results.viewModel.value?.status.revision !== revision.value) return;
      resolve(results.viewModel.value);
      this.dispose();
    });
  });
}
