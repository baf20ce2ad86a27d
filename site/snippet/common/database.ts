import { getErrorMessage, type OpenOptions, type Outcome } from "../../../jsbridge/client/index.ts";
import {
  parseArguments,
  readShellState,
  replaceRootPrompts,
  type ScriptError,
  type ScriptOutcome,
  type ShellState,
  updateShellState,
} from "../../../jsbridge/commands/index.ts";
import { buildWorkspaceSteps, openShareFragment, type Workspace } from "../../../jsbridge/files/index.ts";
import type { Client } from "../../../jsbridge/index.ts";
import { loadSample } from "../../../jsbridge/samples/index.ts";
import {
  findArgumentNames,
  findEntryPoint,
  type JavaScriptRun,
  runJavaScript,
  type Sandbox,
  VariableStore,
} from "../../../jsbridge/script/index.ts";
import { loadViewModel } from "../../panes/common/load-view-model.ts";
import type { PaneViewModel } from "../../panes/common/view-model.ts";
import { isScriptError } from "../../strings/diagnostics.ts";
import { interruptionStrings } from "../../strings/javascript-run.ts";
import { ARGUMENTS_FILE, detectSyntax, EVENT_FILE, type SnippetSource } from "./contract.ts";
import { parseOptions, type SnippetOptions } from "./options.ts";

export type DatabaseOpener = (options: OpenOptions) => Promise<Client>;

/** The outcome of one command, including any further pages that the reader has fetched. */
export type CommandOutcome = Outcome & Pick<ScriptOutcome, "notes" | "output">;

/** The result of running one code block. */
export interface SnippetResult {
  outcomes: CommandOutcome[];
  /** The index in `outcomes` of the one that `viewModel` describes. */
  selectedIndex: number;
  viewModel: PaneViewModel;
  /** Set if the code block has a syntax error. No command ran, unless a command's output caused the error. */
  scriptError?: ScriptError;
  /** Whether the code block sent nothing and has commands after `#`, which may be a root prompt. */
  hasRootPrompts?: boolean;
  /** Set if the code block is JavaScript. `outcomes` are its requests. */
  javascript?: JavaScriptRun;
  /** The time on the simulated clock since the database was opened. */
  elapsedMs: number;
}

/** The result of one side of a snippet, and the database that it ran on. */
export interface SideRun {
  database: SnippetDatabase;
  result: SnippetResult;
}

// A fixed clock and seed give every reader, and `dynascope check`, the output that the author saw.
const START_TIME = Date.UTC(2025, 5, 1);
const OPEN_OPTIONS: OpenOptions = {
  clock: "manual",
  startTime: START_TIME,
  seed: 1,
  limits: { storedBytes: 128 * 2 ** 20 },
};

/** Returns the workspace of the `share` attribute or, failing that, of `sample` without the sample's settings. */
async function loadInitialWorkspace({ sample, share }: SnippetOptions): Promise<Workspace | undefined> {
  if (share !== undefined) return openShareFragment(String(new URLSearchParams({ share })));
  return sample && { ...(await loadSample(sample)), settings: {} };
}

function parseEvent(file: unknown): unknown {
  try {
    return typeof file === "string" ? JSON.parse(file) : undefined;
  } catch (error) {
    throw new Error(`${EVENT_FILE} is not valid JSON: ${getErrorMessage(error)}`);
  }
}

function parseArgumentsFile(state: ShellState): string[] {
  const file = state.files[ARGUMENTS_FILE];
  try {
    return typeof file === "string" ? parseArguments(file, state) : [];
  } catch (error) {
    throw new Error(`${ARGUMENTS_FILE} is not valid: ${getErrorMessage(error)}`);
  }
}

/** Returns why `run` did not complete, in English, or undefined if it did. */
export function describeFailure({ error, interruption }: JavaScriptRun): string | undefined {
  if (interruption) return interruptionStrings.en[interruption]();
  return error && `${error.line ? `Line ${error.line}: ` : ""}${error.name}: ${error.message}`;
}

/** A database that snippets run on. It behaves identically in a reader's browser and in `dynascope render`. */
export class SnippetDatabase {
  readonly db: Client;
  /**
   * The sample names, share links and setup scripts that were already applied. Snippets that share the database may
   * repeat them, and each is applied only once.
   */
  readonly #appliedInputs = new Set<string | undefined>();
  readonly #sandbox?: Sandbox;
  readonly #javascriptVariables = new VariableStore();
  /** Seeds each JavaScript run, so that two runs on one database do not generate the same IDs. */
  #javascriptRunCount = 0;

  static async open(openDatabase: DatabaseOpener, sandbox?: Sandbox): Promise<SnippetDatabase> {
    return new SnippetDatabase(await openDatabase(OPEN_OPTIONS), sandbox);
  }

  private constructor(db: Client, sandbox?: Sandbox) {
    this.db = db;
    this.#sandbox = sandbox;
  }

  /**
   * Prepares the database for the scripts of `source`: applies its limits, its sample or share link, its files and
   * its setup scripts, then enables lag and throttling, and finally advances the clock.
   */
  async applySetup(source: SnippetSource, signal?: AbortSignal): Promise<void> {
    const options = parseOptions(source);
    const workspaceInput = options.share ?? options.sample;
    const isApplied = this.#appliedInputs.has(workspaceInput);
    this.#appliedInputs.add(workspaceInput);
    const workspace = isApplied ? undefined : await loadInitialWorkspace(options);
    const { limits, clock, ...otherSettings } = { ...workspace?.settings, ...options.settings };
    await this.db.ask("configure", { limits: { ...workspace?.settings.limits, ...limits } });
    if (workspace) await this.db.apply(buildWorkspaceSteps(workspace));
    if (Object.keys(source.files ?? {}).length > 0) await updateShellState(this.db, { files: source.files });
    for (const script of source.setupScripts) {
      if (this.#appliedInputs.has(script)) continue;
      this.#appliedInputs.add(script);
      await this.#runSetupScript(script, signal);
    }
    await this.db.ask("configure", otherSettings);
    if (options.advanceMs) await this.db.advance(options.advanceMs);
  }

  /** Runs `script`. A syntax error is returned as the result's `scriptError` instead of being thrown. */
  async runScript(script: string, signal?: AbortSignal): Promise<SnippetResult> {
    if (detectSyntax(script) === "javascript") {
      const javascript = await this.#runJavaScript(script, signal);
      const outcomes = javascript.entries.flatMap((entry) => (entry.kind === "request" ? entry.outcome : []));
      return { ...(await this.loadResult(outcomes)), javascript };
    }
    const result = await this.#runCommands(script, signal);
    return { ...result, hasRootPrompts: result.outcomes.length === 0 && replaceRootPrompts(script) !== undefined };
  }

  async #runCommands(script: string, signal?: AbortSignal): Promise<SnippetResult> {
    try {
      return await this.loadResult(await this.db.run(script, { signal }));
    } catch (error) {
      if (!isScriptError(error)) throw error;
      const outcomes = error.outcomes.map((outcome) => ({ notes: [], ...outcome }));
      return { ...(await this.loadResult(outcomes)), scriptError: error };
    }
  }

  /** Builds the result that shows `outcomes[selectedIndex]` against the current state of the database. */
  async loadResult(outcomes: CommandOutcome[], selectedIndex = outcomes.length - 1): Promise<SnippetResult> {
    const [[firstTable], { now }] = await Promise.all([this.db.ask("tables", {}), this.db.ask("status", {})]);
    const viewModel = await loadViewModel(this.db, outcomes[selectedIndex], { fallbackTable: firstTable?.name });
    const changedSince = outcomes.slice(selectedIndex + 1).some(({ trace }) => trace.writes.length > 0);
    return { outcomes, selectedIndex, viewModel: { ...viewModel, changedSince }, elapsedMs: now - START_TIME };
  }

  async #runJavaScript(script: string, signal?: AbortSignal): Promise<JavaScriptRun> {
    const [{ now }, state] = await Promise.all([this.db.ask("status", {}), readShellState(this.db)]);
    const { variables, files } = state;
    this.#javascriptRunCount++;
    return runJavaScript(this.db, script, {
      event: findEntryPoint(script) && parseEvent(files[EVENT_FILE]),
      args: findArgumentNames(script) && parseArgumentsFile(state),
      environment: variables,
      variables: this.#javascriptVariables,
      files,
      simulation: { now, seed: this.#javascriptRunCount, advance: (ms) => this.db.advance(ms) },
      sandbox: this.#sandbox,
      signal,
    });
  }

  async #runSetupScript(script: string, signal?: AbortSignal): Promise<void> {
    if (detectSyntax(script) === "javascript") {
      const failure = describeFailure(await this.#runJavaScript(script, signal));
      if (failure) throw new Error(`In the set-up: ${failure}`);
      return;
    }
    const outcomes = await this.db.run(script, { signal }).catch((error) => {
      throw isScriptError(error) ? new Error(`In the set-up: ${getErrorMessage(error)}`) : error;
    });
    const failed = outcomes.find(({ error }) => error);
    if (failed?.error) throw new Error(`In the set-up, ${failed.operation} failed: ${failed.error.message}`);
  }
}

/**
 * Runs snippets and owns their databases. Snippets with a `database` attribute share one database, which keeps its data
 * between runs. Any other snippet gets a new database for each side on every run.
 */
export class SnippetRunner {
  readonly #openDatabase: DatabaseOpener;
  readonly #databases: SnippetDatabase[] = [];
  readonly #sandbox?: Sandbox;

  /** `sandbox` runs JavaScript. The default is the browser's. */
  constructor(openDatabase: DatabaseOpener, sandbox?: Sandbox) {
    this.#openDatabase = openDatabase;
    this.#sandbox = sandbox;
  }

  /** Applies the setup of `source`, and runs each of its sides in order. */
  async runSnippet(source: SnippetSource, signal?: AbortSignal): Promise<SideRun[]> {
    const isShared = Boolean(source.attributes.database);
    const sides = [];
    if (!isShared) await this.closeDatabases();
    for (const [sideIndex, script] of source.scripts.entries()) {
      const database = await this.getDatabase(isShared ? 0 : sideIndex);
      if (!isShared || sideIndex === 0) await database.applySetup(source, signal);
      const result = await database.runScript(script, signal);
      sides.push({ database, result });
    }
    return sides;
  }

  /** Returns the database of the side at `sideIndex`, and opens it on first use. */
  async getDatabase(sideIndex: number): Promise<SnippetDatabase> {
    this.#databases[sideIndex] ??= await SnippetDatabase.open(this.#openDatabase, this.#sandbox);
    return this.#databases[sideIndex];
  }

  async closeDatabases(): Promise<void> {
    const databases = this.#databases.splice(0);
    await Promise.all(databases.map(({ db }) => db.close()));
  }
}
