/** The guest that executes a script: it sets up the globals, runs the script and its entry point, and reports the end. */
import { inspect } from "node-inspect-extracted";
import type { EntryPoint, Guest, ProgramModules, SendToHost, StartMessage } from "../common/protocol.ts";
import { createConsole } from "./console.ts";
import { EventLoop } from "./event-loop.ts";
import { invokeHandler } from "./lambda.ts";
import { createProcess, MAIN_MODULE_GLOBALS, NODE_MODULES, randomUUID } from "./node-modules.ts";
import { defineClients, getPredefinedValues } from "./predefined.ts";
import { createRequire } from "./require.ts";
import { createSdkV2 } from "./sdk-v2.ts";
import { createClientModules, HostConnection, instrumentClients } from "./sdk-v3.ts";
import { installSimulation } from "./simulation.ts";
import { SourceLines } from "./source-lines.ts";
import { Variables } from "./variables.ts";
import { warmUpSdk } from "./warm-up.ts";

/** How long a top-level `await` may wait for something that the event loop does not track, such as `crypto.subtle`. */
const UNTRACKED_TIMEOUT_MS = 500;

/** The compiler's variable for an imported module, as it appears in a message: `(0 , _libdynamodb.put)`. */
const IMPORTED_BINDING = /^\(0 ?, _\w+\.(\w+)\)|^_[a-z]\w*\.(\w+)(?= is not a)/;

/** Replaces globals. Some are accessors without a setter, which assignment would not replace. */
function defineGlobals(values: object): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

class ScriptExecution {
  readonly #send: SendToHost;
  readonly #lines: SourceLines;
  readonly #eventLoop: EventLoop;
  readonly #module: { exports: Record<string, unknown> } = { exports: {} };
  readonly #variables = new Variables();
  #hasFinished = false;

  constructor(send: SendToHost, { lineCount, simulation }: StartMessage) {
    this.#send = send;
    this.#lines = new SourceLines(lineCount);
    this.#eventLoop = new EventLoop(
      (idleMs) => this.#handleIdle(idleMs),
      simulation && installSimulation(simulation, send),
    );
  }

  installGlobals(
    connection: HostConnection,
    { electrodb }: ProgramModules,
    { args, environment, files }: StartMessage,
  ): void {
    crypto.randomUUID = randomUUID as typeof crypto.randomUUID;
    defineGlobals({
      ...this.#eventLoop.createTimerFunctions(),
      ...MAIN_MODULE_GLOBALS,
      ...NODE_MODULES["node:buffer"],
      console: createConsole(this.#send, this.#lines),
      process: createProcess(args, environment, (code) => this.#exitProcess(code)),
      fetch: async () => {
        throw new TypeError("fetch is not available: a script has no network access.");
      },
      __trackVariables: this.#variables.track.bind(this.#variables),
      global: globalThis,
      module: this.#module,
      exports: this.#module.exports,
    });
    instrumentClients(this.#eventLoop, this.#lines, this.#send);
    const clients = createClientModules(connection);
    const AWS = createSdkV2(clients);
    const sources = {
      clients,
      AWS,
      files: new Map(Object.entries(files)),
      variables: this.#variables.scope,
      electrodb,
    };
    const require = Object.assign(createRequire(sources), { main: this.#module });
    defineGlobals({ ...getPredefinedValues(clients, AWS), require });
    defineClients(globalThis, clients, AWS);
  }

  async run({ bindScript }: ProgramModules, { entryPoint, event }: StartMessage): Promise<void> {
    const { script, initializers } = bindScript(this.#variables.scope);
    this.#variables.inherit(initializers);
    this.#eventLoop.scheduleIdleCheck();
    await script.call(this.#module.exports);
    if (entryPoint) await this.#invokeEntryPoint(entryPoint, event);
    this.#hasFinished = true;
    this.#eventLoop.scheduleIdleCheck();
  }

  reportError(error: unknown): void {
    const { name, message } = error instanceof Error ? error : { name: "Uncaught", message: inspect(error) };
    const line = this.#lines.findErrorLine(error);
    this.#variables.sendToHost(this.#send);
    this.#send({ type: "error", name: String(name), message: String(message).replace(IMPORTED_BINDING, "$1$2"), line });
  }

  reportExit(): void {
    this.#variables.sendToHost(this.#send);
    this.#send({ type: "exit" });
  }

  async #invokeEntryPoint(name: EntryPoint, event: unknown): Promise<void> {
    const { exports } = this.#module;
    const handler = exports[name] ?? exports.default ?? exports;
    if (typeof handler !== "function") return;
    this.#send({ type: "invocation" });
    await invokeHandler(handler as never, event, (result) =>
      this.#send({ type: "invocation", result: inspect(result, { depth: null }) }),
    );
  }

  #handleIdle(idleMs: number): void {
    if (this.#hasFinished) {
      this.#send({ type: "idle" });
    } else if (idleMs >= UNTRACKED_TIMEOUT_MS) {
      this.reportError(new Error("The script awaits a promise that nothing will settle."));
    } else {
      this.#eventLoop.scheduleIdleCheck(UNTRACKED_TIMEOUT_MS);
    }
  }

  #exitProcess(code?: number): never {
    const error = new Error(`The script exited with code ${code}.`);
    if (code) this.reportError(error);
    else this.reportExit();
    // The host ignores every later message, so it does not matter if the script catches this.
    throw error;
  }
}

export function connect(send: SendToHost, modules: ProgramModules): Guest {
  const connection = new HostConnection(send);
  let execution: ScriptExecution | undefined;
  const reportError = (error: unknown) => execution?.reportError(error);
  return {
    receive(message) {
      if (message.type === "warm-up") void warmUpSdk();
      if (message.type === "reply") connection.receiveReply(message);
      if (message.type === "exit") execution?.reportExit();
      if (message.type !== "start") return;
      execution = new ScriptExecution(send, message);
      execution.installGlobals(connection, modules, message);
      execution.run(modules, message).catch(reportError);
    },
    reportError,
  };
}
