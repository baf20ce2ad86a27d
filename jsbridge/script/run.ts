import * as v from "valibot";
import { SerialQueue } from "../client/index.ts";
import type { Requester, ShellState } from "../commands/index.ts";
import { JAVASCRIPT_LIMITS } from "./common/limits.ts";
import { type GuestMessage, guestMessageSchema, type Simulation } from "./common/protocol.ts";
import { getBaseName } from "./common/source-text.ts";
import { findEntryPoint } from "./entry-point.ts";
import { frameSandbox } from "./frame-sandbox.ts";
import { RunRecorder } from "./recorder.ts";
import type { Interruption, JavaScriptRun, RunEntry } from "./results.ts";
import type { Sandbox } from "./sandbox.ts";
import { getReachableCode, type Script, ScriptProcess } from "./script-process.ts";
import type { VariableStore } from "./variable-store.ts";

export interface JavaScriptOptions {
  /** The first argument of an invoked Lambda handler. It must be JSON data. The default is `{}`. */
  event?: unknown;
  /** The elements of `process.argv` after the script's path. */
  args?: string[];
  /** The script's `process.env`. */
  environment?: Record<string, string>;
  /** The database's stored files. The script can read those text files whose names it contains. */
  files?: ShellState["files"];
  /** Supplies the variables of earlier runs, and receives those of this one unless it is interrupted. */
  variables?: VariableStore;
  /** Aborting it terminates the script. The run then resolves with the entries so far. */
  signal?: AbortSignal;
  onEntry?: (entry: RunEntry) => void;
  /** For a database with a manual clock. `advance` is called with the time that each of the script's timers takes. */
  simulation?: Simulation & { advance(ms: number): Promise<void> };
  /** The default is the browser's. */
  sandbox?: Sandbox;
}

/** Returns the text files of `files` that `source` names, by base name. */
function selectNamedFiles(files: ShellState["files"], source: string): Record<string, string> {
  const entries = Object.entries(files).map(([path, file]) => [getBaseName(path), file] as const);
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === "string" && source.includes(entry[0])),
  );
}

function buildScript(source: string, { variables }: JavaScriptOptions): Script {
  return { source, definitions: variables?.selectDefinitions(source) };
}

/** One execution of a script: it starts the script, answers its messages and enforces the limits. */
class Run {
  readonly #script: Script;
  readonly #options: JavaScriptOptions;
  readonly #recorder: RunRecorder;
  readonly #result: JavaScriptRun;
  readonly #entryPoint;
  /** Handles the guest's messages one at a time, which keeps the entries in order. */
  readonly #queue = new SerialQueue();
  #hasEnded = false;
  #onEnd = () => {};
  /** Set if `db` rejected, or if the guest sent an invalid message. */
  #failure?: unknown;
  #process?: ScriptProcess;

  constructor(db: Requester, source: string, options: JavaScriptOptions) {
    this.#script = buildScript(source, options);
    this.#options = options;
    this.#recorder = new RunRecorder(db, source, options.onEntry);
    this.#result = { entries: this.#recorder.entries };
    this.#entryPoint = findEntryPoint(source);
  }

  async execute(): Promise<JavaScriptRun> {
    const { signal } = this.#options;
    const stop = () => this.#finishRun("stopped");
    const timer = setTimeout(() => this.#finishRun("time-limit"), JAVASCRIPT_LIMITS.seconds * 1000);
    signal?.addEventListener("abort", stop);
    await new Promise<void>((resolve) => {
      this.#onEnd = resolve;
      this.#startScript();
    });
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    await this.#queue.waitUntilSettled();
    if (this.#failure) throw this.#failure;
    return this.#result;
  }

  #startScript(): void {
    const { event = {}, args = [], environment = {}, files = {}, simulation, sandbox = frameSandbox } = this.#options;
    this.#process = ScriptProcess.acquire(sandbox, this.#script, {
      onMessage: (data) => this.#queue.add(() => this.#handleMessage(data).catch((error) => this.#failRun(error))),
      onInterruption: (interruption) => this.#finishRun(interruption),
    });
    this.#process.send({
      type: "start",
      lineCount: this.#recorder.lineCount,
      entryPoint: this.#entryPoint,
      event,
      args,
      environment,
      files: selectNamedFiles(files, getReachableCode(this.#script)),
      simulation: simulation && { now: simulation.now, seed: simulation.seed },
    });
  }

  async #handleMessage(data: unknown): Promise<void> {
    if (this.#hasEnded) return;
    const message: GuestMessage = v.parse(guestMessageSchema, data);
    switch (message.type) {
      case "console": {
        const interruption = this.#recorder.recordConsole(message);
        return interruption && this.#finishRun(interruption);
      }
      case "request": {
        const reply = await this.#recorder.sendRequest(message);
        return reply ? this.#process?.send(reply) : this.#finishRun("request-limit");
      }
      case "request-limit":
        return this.#finishRun("request-limit");
      case "advance":
        return this.#options.simulation?.advance(message.ms);
      case "invocation": {
        const result = message.result && this.#recorder.limitText(message.result);
        this.#result.invocation = this.#entryPoint && { name: this.#entryPoint, result };
        return;
      }
      case "variables":
        this.#result.inheritedNames = message.usedNames.filter((name) => this.#script.definitions?.has(name));
        return this.#options.variables?.update(message.definitions);
      case "error": {
        const line = message.line && Math.min(message.line, this.#recorder.lineCount);
        this.#result.error = { name: message.name, message: this.#recorder.limitText(message.message), line };
        return this.#finishRun();
      }
      case "idle":
        return this.#process?.send({ type: "exit" });
      case "exit":
        return this.#finishRun();
    }
  }

  #finishRun(interruption?: Interruption): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#process?.terminate(interruption === "stopped" || interruption === "time-limit");
    if (interruption) this.#result.interruption = interruption;
    this.#onEnd();
  }

  #failRun(error: unknown): void {
    this.#failure = error;
    this.#finishRun();
  }
}

/**
 * Runs `source` in isolation, and sends its requests to `db`. It resolves when no request is in flight any more, and
 * rejects only if `db` does.
 */
export async function runJavaScript(
  db: Requester,
  source: string,
  options: JavaScriptOptions = {},
): Promise<JavaScriptRun> {
  if (source.length > JAVASCRIPT_LIMITS.sourceCharacters) return { entries: [], interruption: "source-limit" };
  if (options.signal?.aborted) return { entries: [], interruption: "stopped" };
  return new Run(db, source, options).execute();
}

/**
 * Compiles `source` and loads it in a sandbox without executing it. If the next `runJavaScript` has the same source and
 * inherits the same variables, it uses that sandbox, and so starts at once.
 */
export function prepareJavaScript(
  source: string,
  options: Pick<JavaScriptOptions, "variables" | "sandbox"> = {},
): void {
  if (source.length > JAVASCRIPT_LIMITS.sourceCharacters) return;
  ScriptProcess.prepare(options.sandbox ?? frameSandbox, buildScript(source, options));
}
