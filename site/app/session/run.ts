/** Running the editor's text. */

import { batch } from "@preact/signals";
import type { ResumableError, RunOptions as ScriptOptions, ScriptOutcome } from "../../../jsbridge/commands/index.ts";
import type { WorkspaceRequest } from "../../../jsbridge/files/index.ts";
import type { Client } from "../../../jsbridge/index.ts";
import { formatOutcomeTitle } from "../../panes/common/outcome-title.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import { isScriptError } from "../../strings/diagnostics.ts";
import { nameStep } from "../../strings/steps.ts";
import { EMPTY_RUN, type HistoryEntry, type Run } from "./results.ts";
import { defineSessionState, type Session } from "./session.ts";

export interface RunOptions {
  /** Fetch every page, as the AWS CLI does. By default paging pauses after 1 MB, so that the panes render promptly. */
  allPages?: boolean;
  /** Files for this run only, by name. They take precedence over the stored ones. */
  files?: Run["unstoredFiles"];
}

/** Longer scripts are parsed in the worker, because parsing them could block the main thread. */
const MAX_MAIN_THREAD_SCRIPT_LENGTH = 10_000;

/** The runs that are queued or in progress, by their text. */
const getPendingRuns = defineSessionState(() => new Map<string, Promise<HistoryEntry>>());

let scriptRunner: typeof import("./script-tools.ts") | undefined;

/** The module is kept, because `import()` of a loaded module still takes a task, which waits for the next frame. */
export async function loadScriptRunner() {
  scriptRunner ??= await import("./script-tools.ts");
  return scriptRunner;
}

/** Runs the editor's text with `runCommands`. */
export function runEditorText(session: Session, options?: RunOptions): Promise<HistoryEntry> {
  return runCommands(session, session.editor.getRequest(), options);
}

/**
 * Dispatches the commands in `request`, and shows and returns their result. It never executes JavaScript, and never
 * rejects: errors are part of the result.
 */
export function runCommands(
  session: Session,
  request: WorkspaceRequest,
  options: RunOptions = {},
): Promise<HistoryEntry> {
  return dispatchRunOnce(session, request, {
    name: nameRun,
    execute: (db, signal) =>
      executeCommands(db, request.text, { signal, files: options.files, pauseAfterMegabyte: !options.allPages }),
  });
}

/** Runs `text`. If `earlierPart` is given, it continues from that run's checkpoint, and returns both parts as one run. */
export async function executeCommands(
  db: Client,
  text: string,
  options: ScriptOptions,
  earlierPart = EMPTY_RUN,
): Promise<Run> {
  const result = await executeScript(db, text, { ...options, resumeFrom: earlierPart.checkpoint }).then(
    (outcomes): Partial<Run> => ({ outcomes }),
    (error: unknown): Partial<Run> => {
      if (!isScriptError(error)) throw error;
      return { outcomes: error.outcomes, error, checkpoint: (error as ResumableError).checkpoint };
    },
  );
  const outcomes = [...earlierPart.outcomes, ...(result.outcomes ?? [])];
  // The engine joins steps that have equal names, so a random member makes this one unique.
  const stepName = earlierPart.stepName ?? (result.checkpoint && { ...nameStep((t) => t.script), id: Math.random() });
  return { ...result, outcomes, shownIndex: Math.max(0, outcomes.length - 1), unstoredFiles: options.files, stepName };
}

/** Like `dispatchRun`, but if the same text is already queued or running, it returns that run instead. */
export function dispatchRunOnce(session: Session, request: WorkspaceRequest, action: RunAction): Promise<HistoryEntry> {
  const pendingRuns = getPendingRuns(session);
  const run = pendingRuns.get(request.text) ?? dispatchRun(session, request, action);
  pendingRuns.set(request.text, run);
  return run;
}

interface RunAction {
  /** The name of the undo step. A function gets no run if `execute` failed. */
  name: LocalizedText | ((run?: Run) => LocalizedText);
  /** Joins the latest undo step if that has the same name. */
  extendsStep?: boolean;
  /** Sends the requests. The Stop button aborts `signal`. */
  execute(db: Client, signal: AbortSignal): Promise<Run>;
}

/** Dispatches `execute` as one undo step, shows its run and adds it to the history as `request`. It never rejects. */
export async function dispatchRun(
  session: Session,
  request: WorkspaceRequest,
  { name, extendsStep, execute }: RunAction,
): Promise<HistoryEntry> {
  const { results } = session;
  // Queued runs share one controller, so Stop aborts all of them.
  const pendingController = results.runController.peek();
  const controller = pendingController?.signal.aborted === false ? pendingController : new AbortController();
  results.runController.value = controller;

  const run = await session
    .dispatch({ name, extendsStep, undoable: true, run: (db) => execute(db, controller.signal) })
    .catch((error: unknown): Run => ({ ...EMPTY_RUN, error }));
  const dataVersion = session.status.peek()?.dataVersion;
  const entry = { ...run, ...request, dataVersion, stopped: controller.signal.aborted };
  const pendingRuns = getPendingRuns(session);
  pendingRuns.delete(request.text);
  batch(() => {
    if (pendingRuns.size === 0) results.runController.value = undefined;
    // The engine also throttles with RequestLimitExceeded, which is a result and not a failure of the host.
    for (const { error, trace } of run.outcomes) {
      if (trace.throttles.length === 0 && !trace.fault) session.warnOfError(error);
    }
    results.add(entry);
  });
  return entry;
}

function nameRun({ outcomes: [first, ...others], stepName }: Run = EMPTY_RUN): LocalizedText {
  if (stepName) return stepName;
  if (!first) return nameStep((t) => t.script);
  return nameStep((t) => (others.length === 0 ? formatOutcomeTitle(first) : t.commands(others.length + 1)));
}

/**
 * Runs `script` on `db`. A short script is parsed on the main thread, so that responses leave the worker as bytes:
 * parsing 1 MB of them here takes less than half as long as parsing in the worker and cloning the objects.
 */
async function executeScript(db: Client, script: string, options: ScriptOptions): Promise<ScriptOutcome[]> {
  if (script.length > MAX_MAIN_THREAD_SCRIPT_LENGTH) return db.run(script, options);
  return (await loadScriptRunner()).runScript(db, script, options);
}
