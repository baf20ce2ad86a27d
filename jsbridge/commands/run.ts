import type { Database, Outcome } from "../client/index.ts";
import { assertString } from "../client/index.ts";
import type { Body } from "../contract/index.ts";
import { type Checkpoint, InputLog } from "./checkpoint.ts";
import type { EnvironmentSource } from "./cli/environment.ts";
import { readShellState, type ShellState, saveShellChanges, toStoredFile } from "./cli/shell-state.ts";
import { Interpreter, type PendingRequest, Program, type RequestResult } from "./interpreter.ts";
import { fetchWithAutoPaging, type PagingOptions } from "./paging/auto-paging.ts";
import { pageCursors } from "./paging/pages.ts";
import { checkProgram, createSource, locateError, runParser } from "./parse.ts";
import { type Command, locateProblem, type Note } from "./syntax/command.ts";
import { ParseAbort, ScriptError } from "./syntax/diagnostics.ts";
import type { Span } from "./syntax/source.ts";

export interface RunOptions extends PagingOptions {
  /** The contents of the files that the script reads, by path. They take precedence over stored files, and are not stored. */
  files?: Record<string, string | Uint8Array>;
  /** The `checkpoint` of a `ScriptError` for the same text. The requests before it are not sent again, and have no outcome. */
  resumeFrom?: Checkpoint;
}

export type ScriptOutcome = Outcome & {
  /** The span of the command in the script. */
  span: Span;
  /** Set if the request failed: the span of the error inside an expression, or else of the operation's name. */
  problemSpan?: Span;
  /** What the AWS CLI prints, if `--query` or `--output` makes that differ from `response`. */
  output?: string;
  /** The number of requests sent. The trace covers all of them. */
  pages: number;
  notes: Note[];
};

type ScriptDatabase = Pick<Database, "attempt" | "ask">;

const loadFormatter = () => import("./output/format.ts");

/**
 * Runs AWS CLI commands, PartiQL statements and request literals, in order, and stores the variables and files that they
 * set. A syntax error anywhere in `text` rejects with a `ScriptError` before anything runs, unless it is caused by the
 * output of an earlier command. As in a shell, a failed request skips later ones only after `&&` or `set -e`. Aborting
 * `options.signal` stops between two requests and resolves with the outcomes so far.
 */
export async function runScript(db: ScriptDatabase, text: string, options: RunOptions = {}): Promise<ScriptOutcome[]> {
  assertString("text", text);
  const state = await readShellState(db);
  const source = await loadSource(db, text, state, options);
  const { resumeFrom } = options;
  const inputLog = new InputLog(source, resumeFrom);
  const mayUseDdb = [text, ...Object.values(inputLog.source.variables ?? {})].some((part) => /\bddb\b/.test(part));
  const buildDdbCommands = mayUseDdb ? (await import("./ddb/commands.ts")).buildDdbCommands : undefined;
  const program = runParser(text, (script) => new Program(script));
  const commands = resumeFrom ? [] : runParser(text, () => checkProgram(program, source, buildDdbCommands)).commands;
  const interpreter = new Interpreter(program, inputLog.source, buildDdbCommands);
  const { environment } = interpreter;
  const outcomes: ScriptOutcome[] = [];
  try {
    for (const command of commands.filter(({ output }) => output?.query)) await checkQuery(command);
    const execution = interpreter.run();
    let step = execution.next();
    for (const result of resumeFrom?.results ?? []) step = execution.next(result);
    while (!step.done && !options.signal?.aborted) {
      const { outcome, result } = await runCommand(db, step.value, options);
      if (outcome.problemSpan) outcome.problemSpan = environment.externalTexts.getScriptSpan(outcome.problemSpan);
      outcomes.push(outcome);
      inputLog.addResult(result);
      // The output of a cancelled command may be incomplete, so the script must not see it.
      if (!options.signal?.aborted) step = execution.next(result);
    }
    return outcomes;
  } catch (error) {
    const located = locateError(error, environment.externalTexts);
    if (!(located instanceof ParseAbort)) throw error;
    const checkpoint = inputLog.createCheckpoint(located.diagnostic);
    throw Object.assign(new ScriptError(program.script, located.diagnostic, outcomes), checkpoint && { checkpoint });
  } finally {
    await saveShellChanges(db, state, environment.getChanges());
  }
}

async function loadSource(
  db: ScriptDatabase,
  text: string,
  state: ShellState,
  { files = {} }: RunOptions,
): Promise<EnvironmentSource> {
  const suppliedFiles = Object.entries(files).map(([path, file]) => [path, toStoredFile(file)]);
  const supplied = createSource({ variables: {}, files: Object.fromEntries(suppliedFiles) });
  const stored = createSource(state);
  return {
    ...stored,
    readFile: (path) => supplied.readFile(path) ?? stored.readFile(path),
    now: /\bdate\b/.test(text) ? (await db.ask("status", {})).now : undefined,
  };
}

async function checkQuery(command: Command): Promise<void> {
  (await loadFormatter()).compileCommandQuery(command);
}

async function runCommand(
  db: ScriptDatabase,
  { command, isCaptured }: PendingRequest,
  options: RunOptions,
): Promise<{ outcome: ScriptOutcome; result: RequestResult }> {
  if (command.output?.query) await checkQuery(command);
  const isFormatted = isCaptured || command.output !== undefined;
  // Output that is computed from only some of the pages would be wrong.
  const { outcome, responses, paused } = await sendRequests(
    db,
    command,
    isFormatted ? { ...options, pauseAfterMegabyte: false } : options,
  );
  const pages = responses.length;
  const notes = [...command.notes];
  if (pages > 1 && outcome.response?.ConsumedCapacity)
    notes.push({ code: "first-page-capacity", subject: String(pages) });
  if (paused) notes.push({ code: "paging-paused", subject: String(pages) });
  const scriptOutcome: ScriptOutcome = { ...outcome, span: command.span, pages, notes };
  const result = { succeeded: !outcome.error, output: "" };
  if (outcome.error) {
    scriptOutcome.problemSpan =
      (outcome.trace.problem && locateProblem(command, outcome.trace.problem)) ?? command.head;
  } else if (isFormatted && !paused) {
    const formatted = await (await loadFormatter()).formatOutput(command, outcome.response, responses);
    notes.push(...formatted.notes);
    result.succeeded = formatted.text !== undefined;
    result.output = formatted.text ?? "";
    if (command.output && result.succeeded) scriptOutcome.output = result.output;
  }
  return { outcome: scriptOutcome, result };
}

/** Sends the request of `command`, and those for its further pages. `responses` has an element for each. */
async function sendRequests(
  db: ScriptDatabase,
  command: Command,
  options: PagingOptions,
): Promise<{ outcome: Outcome; responses: Body[]; paused?: boolean }> {
  const cursor = pageCursors.get(command.operation);
  if (cursor && command.paging) return fetchWithAutoPaging(db, command, cursor, command.paging, options);
  const outcome = applyWaiter(command, await db.attempt(command.operation, command.request, command.region));
  return { outcome, responses: [outcome.response ?? {}] };
}

/**
 * Converts the outcome of a DescribeTable into that of the command's waiter, if it has one. A DescribeTable completes
 * the creation of a table, and a deletion is immediate, so a waiter never polls twice.
 */
function applyWaiter({ waiter }: Command, outcome: Outcome): Outcome {
  if (waiter !== "table-not-exists") return outcome;
  const { operation, request, trace, error } = outcome;
  if (error) return error.name === "ResourceNotFoundException" ? { operation, request, trace, response: {} } : outcome;
  const message = "Waiter TableNotExists failed: the table exists, and nothing is deleting it";
  return { operation, request, trace, error: { name: "WaiterError", message } };
}
