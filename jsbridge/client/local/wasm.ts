/** The JavaScript side of the bridge in jsbridge/bridge.go. */
import { CONTRACT_HASH, type EngineOptions } from "../../contract/index.ts";
import type { DatabaseHandle, Engine, RawHttpReply, RawReply, ReplyFormat } from "../common/engine.ts";
import { assertString } from "../common/errors.ts";
import { Go, type GoRuntime } from "./go-runtime.ts";

const MIN_INBOX_BYTES = 64 * 1024;

interface WasmExports {
  mem: WebAssembly.Memory;
  reserve(size: number): number;
  call(
    handle: number,
    regionBytes: number,
    nameBytes: number,
    bodyBytes: number,
    traced: boolean,
    packed: boolean,
    wallTime: number,
  ): number;
  handleHttp(handle: number, headBytes: number, bodyBytes: number, traced: boolean, wallTime: number): number;
  restore(handle: number, size: number, wallTime: number): number;
  nextChunk(handle: number): void;
  unsaved(handle: number): number;
}

type MethodDispatcher = (handle: number, method: string, argument: unknown, wallTime: number) => number;

const globals = globalThis as unknown as {
  dynascopeInstall?: (contractHash: string, outbox: number, ask: MethodDispatcher) => void;
};

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const NO_BYTES = new Uint8Array();

/**
 * Instantiates `module` and starts its Go program. `imports` adds to or replaces the imports of Go's runtime. Throws if
 * the module's contract hash differs from this script's.
 */
export async function startEngine(module: WebAssembly.Module, imports?: WebAssembly.ModuleImports): Promise<Engine> {
  const go = new Go();
  const gojs = { ...go.importObject.gojs, ...imports };
  const instance = await WebAssembly.instantiate(module, { ...go.importObject, gojs });
  let bridge: Bridge | undefined;
  let engineHash = "none";
  globals.dynascopeInstall = (contractHash, outbox, ask) => {
    engineHash = contractHash;
    if (engineHash === CONTRACT_HASH) bridge = new Bridge(go, instance.exports as unknown as WasmExports, outbox, ask);
  };
  // Go's main installs the bridge before this returns; the promise settles only if the program ends.
  go.run(instance).catch(() => bridge?.markExited());
  delete globals.dynascopeInstall;
  if (bridge) return bridge;
  throw new Error(
    `engine.wasm has the contract hash ${engineHash}, but this script expects ${CONTRACT_HASH}. ` +
      "They are from different releases of Dynascope. Clear the cache.",
  );
}

/**
 * Calls the Go program through shared memory. JavaScript writes a request into a buffer that Go allocates, the inbox.
 * Go writes the address and length of the response, the trace and an HTTP head into six words, the outbox.
 */
class Bridge implements Engine {
  #memory = NO_BYTES;
  #outbox = new Uint32Array();
  #inbox = NO_BYTES;
  #inboxAddress = 0;
  #inboxSize = 0;
  #hasCrashed = false;

  constructor(
    private readonly go: GoRuntime,
    private readonly exports: WasmExports,
    private readonly outboxAddress: number,
    private readonly dispatchMethod: MethodDispatcher,
  ) {}

  get exited(): boolean {
    return this.#hasCrashed || this.go.exited;
  }

  markExited(): void {
    this.#hasCrashed = true;
  }

  open(options: EngineOptions = {}): DatabaseHandle {
    const id = this.#callMethod<number>(0, "open", { ...options, startTime: options.startTime ?? Date.now() });
    return this.#createHandle(id);
  }

  #createHandle(id: number): DatabaseHandle {
    const ask = <Result>(method: string, argument: unknown) => this.#callMethod<Result>(id, method, argument);
    // Every call passes the wall time, and the first call starts the database's clock.
    ask("status", {});
    return {
      call: (operation, request, format, region = "") => this.#callOperation(id, operation, request, format, region),
      handleHttp: (head, body, traced) => this.#handleHttp(id, head, body, traced),
      openServedDatabase: (index) => this.#createHandle(ask("openServedDatabase", { index })),
      ask,
      callOwnerMethod: ask,
      hasUnsavedChanges: () => this.exports.unsaved(id) !== 0,
      restore: (chunk) => {
        this.#reserveInbox(chunk.length).set(chunk);
        this.#parseMethodResponse(this.#callGo(() => this.exports.restore(id, chunk.length, Date.now())));
      },
      nextChunk: () => {
        this.#callGo(() => this.exports.nextChunk(id));
        const chunk = this.#readOutbox(0);
        return chunk.length > 0 ? chunk.slice() : undefined;
      },
      copy: (settings = {}) => this.#createHandle(ask("copy", settings)),
      close: () => ask("close", {}),
    };
  }

  #callOperation(
    id: number,
    operation: string,
    request: string | Uint8Array,
    format: ReplyFormat,
    region: string,
  ): RawReply {
    // Go trusts the lengths that it is passed, so a value of another type would stop the engine.
    assertString("operation", operation);
    assertString("region", region);
    // Regions and operation names are ASCII, so each character is written as one byte.
    const names = region + operation;
    const isText = typeof request === "string";
    const inbox = this.#reserveInbox(names.length + request.length * (isText ? 3 : 1));
    for (let i = 0; i < names.length; i++) inbox[i] = names.charCodeAt(i) & 0x7f;
    let bodyBytes = request.length;
    if (isText) bodyBytes = encoder.encodeInto(request, inbox.subarray(names.length)).written;
    else inbox.set(request, names.length);
    const traced = format === "traced";
    const status = this.#callGo(() =>
      this.exports.call(id, region.length, operation.length, bodyBytes, traced, format === "packed", Date.now()),
    );
    return { status, body: this.#readOutbox(0), trace: traced ? this.#readOutbox(2) : NO_BYTES };
  }

  #handleHttp(id: number, head: string, body: Uint8Array | undefined, traced: boolean): RawHttpReply {
    const inbox = this.#reserveInbox(head.length * 3 + (body?.length ?? 0));
    const headBytes = encoder.encodeInto(head, inbox).written;
    if (body) inbox.set(body, headBytes);
    const status = this.#callGo(() => this.exports.handleHttp(id, headBytes, body?.length ?? -1, traced, Date.now()));
    const trace = traced ? this.#readOutbox(2) : NO_BYTES;
    return { status, body: this.#readOutbox(0), trace, head: decoder.decode(this.#readOutbox(4)) };
  }

  #callMethod<Result>(id: number, method: string, argument: unknown): Result {
    return this.#parseMethodResponse(
      this.#callGo(() => this.dispatchMethod(id, method, argument, Date.now())),
    ) as Result;
  }

  /** Runs `call`. Go returns its errors as responses, so an exception means a crash: the engine is marked exited. */
  #callGo<Result>(call: () => Result): Result {
    this.#assertRunning();
    try {
      const result = call();
      // An export returns normally when the program exits for lack of memory. A save would take that for its last chunk.
      this.#assertRunning();
      return result;
    } catch (error) {
      this.markExited();
      throw error;
    }
  }

  #assertRunning(): void {
    if (this.exited) throw new Error("The engine has stopped.");
  }

  /** Parses the response in the outbox. Throws it as an Error unless `status` is 200. */
  #parseMethodResponse(status: number): unknown {
    const response = JSON.parse(decoder.decode(this.#readOutbox(0)));
    if (status === 200) return response;
    throw Object.assign(new Error(response.message), { name: response.__type });
  }

  /** Returns an inbox of at least `size` bytes. An inbox over 16 times the required size is replaced, to free memory. */
  #reserveInbox(size: number): Uint8Array {
    // The next instance may reuse the memory, so a stopped engine must not be written to.
    this.#assertRunning();
    const requiredSize = Math.max(size, MIN_INBOX_BYTES);
    if (requiredSize > this.#inboxSize || this.#inboxSize > 16 * requiredSize) {
      this.#inboxAddress = this.#callGo(() => this.exports.reserve(requiredSize)) >>> 0;
      this.#inboxSize = requiredSize;
      this.#memory = NO_BYTES;
    }
    this.#refreshMemoryViews();
    return this.#inbox;
  }

  /** Returns a view of the response (`slot` 0), the trace (2) or the HTTP head (4). */
  #readOutbox(slot: 0 | 2 | 4): Uint8Array {
    this.#refreshMemoryViews();
    const address = this.#outbox[slot] ?? 0;
    return this.#memory.subarray(address, address + (this.#outbox[slot + 1] ?? 0));
  }

  /** Recreates the views if they are empty. Growing the wasm memory detaches its buffer, which empties every view. */
  #refreshMemoryViews(): void {
    if (this.#memory.length > 0) return;
    const { buffer } = this.exports.mem;
    this.#memory = new Uint8Array(buffer);
    this.#outbox = new Uint32Array(buffer, this.outboxAddress, 6);
    this.#inbox = new Uint8Array(buffer, this.#inboxAddress, this.#inboxSize);
  }
}
