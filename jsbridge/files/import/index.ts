import type { Database } from "../../client/index.ts";
import type { Item } from "../../contract/index.ts";
import { openLargeWorkspace } from "../workspace/large-file.ts";
import { ImportContext } from "./common/context.ts";
import { createNote, ImportError, type Note } from "./common/messages.ts";
import type { ImportOptions, ImportSource } from "./common/options.ts";
import type { ImportPreview, ImportResult } from "./common/results.ts";
import { applyPlan } from "./plan/apply.ts";
import { dryRunPlan, getSampleItems } from "./plan/dry-run.ts";
import { buildPlan, type ImportPlan } from "./plan/plan.ts";
import { readContents } from "./read-contents.ts";
import { readText } from "./read-text.ts";

export type { Note } from "./common/messages.ts";
export type * from "./common/options.ts";
export type * from "./common/results.ts";

async function createContext(db: Database, options: ImportOptions): Promise<ImportContext> {
  const { name = "", files = {}, signal: _signal, onProgress: _onProgress, ...answers } = options;
  return new ImportContext(name, answers, { files, tables: await db.ask("tables", {}) });
}

async function planImport(
  db: Database,
  source: ImportSource,
  context: ImportContext,
  signal?: AbortSignal,
): Promise<ImportPlan> {
  if (typeof source !== "string" && (typeof source !== "object" || source === null)) {
    throw new TypeError(`The file to import must be a string, bytes or a Blob, not ${source}.`);
  }
  const readChunks = await openLargeWorkspace(source, context.answers.encoding);
  const contents = readChunks
    ? await (await import("./readers/large-workspace.ts")).readLargeWorkspace(db, readChunks, context, signal)
    : await readContents(await readText(source, context), context);
  return buildPlan(db, contents, context);
}

function rejectOpenQuestions(context: ImportContext): void {
  const open = context.questions.flatMap((question) => question.open ?? []);
  if (open[0]) throw new ImportError(open[0], open.map(({ message }) => message).join("\n"));
}

/** Imports any supported file atomically. If the file is ambiguous, rejects with an error that names the option to pass. */
export async function importFile(
  db: Database,
  source: ImportSource,
  options: ImportOptions = {},
): Promise<ImportResult> {
  const { signal, onProgress } = options;
  const context = await createContext(db, options);
  const plan = await planImport(db, source, context, signal).catch((error) => {
    // The error may be caused by a suggested answer, so an open question takes precedence.
    rejectOpenQuestions(context);
    throw appendNotes(error, context);
  });
  rejectOpenQuestions(context);
  await applyPlan(db, plan, { signal, onProgress });
  return plan.result;
}

/** Appends the notes to a "nothingFound" error, since they give its cause, such as a table defined in another file. */
function appendNotes(error: unknown, { skipped }: ImportContext): unknown {
  if (!(error instanceof ImportError) || error.details.note.code !== "nothingFound") return error;
  return new ImportError(error.details.note, [error, ...skipped].map(({ message }) => message).join(" "));
}

function toErrorNote(error: unknown): Note {
  if (error instanceof ImportError) return error.details.note;
  return createNote("refused", (error as Error).name, (error as Error).message);
}

/** Returns the result, the questions and the error that `importFile` would produce, without changing `db`. */
export async function previewImport(
  db: Database,
  source: ImportSource,
  options: ImportOptions = {},
): Promise<ImportPreview> {
  const { signal } = options;
  const context = await createContext(db, options);
  let storedSamples: Item[][] | undefined;
  let plan: ImportPlan | undefined;
  let error: Note | undefined;
  try {
    plan = await planImport(db, source, context, signal);
    storedSamples = await dryRunPlan(db, plan, signal);
  } catch (failure) {
    signal?.throwIfAborted();
    error = toErrorNote(failure);
  }
  const { questions, skipped } = context;
  const isBlockedByQuestion = questions.some(({ open, value }) => open && (value === undefined || open === error));
  return {
    questions,
    skipped,
    result: plan?.result,
    samples: storedSamples ?? plan?.tables.map(getSampleItems) ?? [],
    error: isBlockedByQuestion ? undefined : error,
  };
}
