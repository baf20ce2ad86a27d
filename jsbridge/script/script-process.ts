import { JAVASCRIPT_LIMITS } from "./common/limits.ts";
import type { CompilerMessage, HostMessage } from "./common/protocol.ts";
import { CompilerProcess } from "./compiler-process.ts";
import type { Interruption } from "./results.ts";
import { buildProgram, type Sandbox, type SandboxProcess } from "./sandbox.ts";

export interface Script {
  source: string;
  /** The variables that it inherits, as `VariableStore` defines them. */
  definitions?: Map<string, string>;
}

export interface ScriptListener {
  onMessage(message: unknown): void;
  /** Called if the script cannot be started. */
  onInterruption(interruption: Interruption): void;
}

/** The process that `ScriptProcess.prepare` started last in each sandbox, until a run takes it. */
const preparedProcesses = new WeakMap<Sandbox, ScriptProcess>();

/** Returns the source of `script` with the definitions that it inherits. */
export function getReachableCode({ source, definitions }: Script): string {
  return [source, ...(definitions?.values() ?? [])].join("\n");
}

function serializeScript({ source, definitions = new Map() }: Script): string {
  return JSON.stringify([source, ...definitions]);
}

/**
 * Compiles a script, and then loads it with the libraries in a new process. The script is not executed until the process
 * receives a "start" message, and no process serves two runs.
 */
export class ScriptProcess {
  readonly #sandbox: Sandbox;
  readonly #script: Script;
  #listener: ScriptListener;
  /** The compiler, and then the script's own process. */
  #process?: SandboxProcess;
  /** The messages that wait for the script's own process. It is undefined once that has started. */
  #pendingMessages?: HostMessage[] = [];
  #isTerminated = false;
  #expiryTimer?: ReturnType<typeof setTimeout>;

  /** Returns the process that was prepared for `script`, or else a new one. `listener` receives its events. */
  static acquire(sandbox: Sandbox, script: Script, listener: ScriptListener): ScriptProcess {
    const prepared = ScriptProcess.#findPrepared(sandbox, script);
    if (!prepared) return new ScriptProcess(sandbox, script, listener);
    preparedProcesses.delete(sandbox);
    clearTimeout(prepared.#expiryTimer);
    prepared.#listener = listener;
    return prepared;
  }

  /**
   * Starts the process for a later run of `script`, in place of any other prepared one. It is discarded on any event,
   * such as a syntax error, which that run then reproduces, and at the time limit of a run.
   */
  static prepare(sandbox: Sandbox, script: Script): void {
    if (ScriptProcess.#findPrepared(sandbox, script)) return;
    const discard = () => prepared.terminate();
    const prepared = new ScriptProcess(sandbox, script, { onMessage: discard, onInterruption: discard });
    prepared.#expiryTimer = setTimeout(discard, JAVASCRIPT_LIMITS.seconds * 1000);
    prepared.send({ type: "warm-up" });
    preparedProcesses.set(sandbox, prepared);
  }

  /** Returns the prepared process if it can run `script`. Otherwise terminates it. */
  static #findPrepared(sandbox: Sandbox, script: Script): ScriptProcess | undefined {
    const prepared = preparedProcesses.get(sandbox);
    if (!prepared) return undefined;
    const isAlive = !prepared.#isTerminated && prepared.#process?.isRunning !== false;
    if (isAlive && serializeScript(prepared.#script) === serializeScript(script)) return prepared;
    preparedProcesses.delete(sandbox);
    prepared.terminate();
    return undefined;
  }

  private constructor(sandbox: Sandbox, script: Script, listener: ScriptListener) {
    this.#sandbox = sandbox;
    this.#script = script;
    this.#listener = listener;
    this.#compileSource().catch(() => this.#listener.onInterruption("libraries-unavailable"));
  }

  send(message: HostMessage): void {
    if (this.#pendingMessages) this.#pendingMessages.push(message);
    else this.#process?.send(message);
  }

  /** `isUnresponsive` is as for `SandboxProcess`. */
  terminate(isUnresponsive?: boolean): void {
    this.#isTerminated = true;
    clearTimeout(this.#expiryTimer);
    this.#process?.terminate(isUnresponsive);
    this.#process = undefined;
  }

  readonly #onUnavailable = () => this.#listener.onInterruption("isolation-unavailable");

  async #compileSource(): Promise<void> {
    const { source, definitions } = this.#script;
    const usesElectroDb = /["'`]electrodb["'`]/.test(getReachableCode(this.#script));
    const [compilerBundle, runtime, electrodb] = await Promise.all([
      this.#sandbox.loadBundle("compiler"),
      this.#sandbox.loadBundle("runtime"),
      usesElectroDb ? this.#sandbox.loadBundle("electrodb") : undefined,
    ]);
    if (this.#isTerminated) return;
    const compiler = CompilerProcess.acquire(this.#sandbox, compilerBundle, {
      onUnavailable: this.#onUnavailable,
      onMessage: (data) => {
        const message = data as CompilerMessage;
        // The sandbox's own report, that the compiler has failed to load or has ended.
        if (message.type === "error") return this.#listener.onMessage(message);
        compiler.release();
        this.#process = undefined;
        if (message.type === "syntax-error")
          this.#listener.onMessage({ ...message, type: "error", name: "SyntaxError" });
        else this.#loadProgram(buildProgram(runtime, { script: message.code, definitions, electrodb }));
      },
    });
    this.#process = compiler;
    compiler.send({ type: "compile", source });
  }

  #loadProgram(program: string): void {
    this.#process = this.#sandbox.start(program, {
      onMessage: (message) => this.#listener.onMessage(message),
      onUnavailable: this.#onUnavailable,
    });
    for (const message of this.#pendingMessages ?? []) this.#process.send(message);
    this.#pendingMessages = undefined;
  }
}
