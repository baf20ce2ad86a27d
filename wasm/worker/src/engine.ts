import engineModule from "../../../dist/worker/script/engine.wasm";
import { type DatabaseHandle, type Engine, startEngine } from "../../../jsbridge/client/index.ts";
import {
  ENGINE_BODY_BUFFER_BYTES,
  ENGINE_HEADROOM_BYTES,
  ENGINE_LIVE_HEADROOM_BYTES,
  ENGINE_STATIC_BYTES,
} from "./memory-budget.ts";

const WASM_PAGE_BYTES = 64 * 1024;

/**
 * The isolate's engine, in a wasm memory of a fixed size. workerd counts a memory that grows as the next power of two,
 * and terminates the isolate when it passes the limit. A fixed memory is counted exactly, and exhausting it stops only
 * the engine, which can be restarted.
 */
export class FixedMemoryEngine {
  /** The heap when the whole budget is in use. */
  readonly #fullHeapBytes: number;
  readonly #memory: WebAssembly.Memory;
  #instance?: { engine: Engine; emptyDatabase: DatabaseHandle };
  #startup?: Promise<Engine>;

  /** `budgetBytes` is the part of the heap that databases and requests may reserve. */
  constructor(budgetBytes: number) {
    this.#fullHeapBytes = ENGINE_BODY_BUFFER_BYTES + budgetBytes;
    const pageCount = Math.ceil((ENGINE_STATIC_BYTES + this.#fullHeapBytes + ENGINE_HEADROOM_BYTES) / WASM_PAGE_BYTES);
    this.#memory = new WebAssembly.Memory({ initial: pageCount, maximum: pageCount });
  }

  /** Returns the running instance. It starts one if there is none, or if the last has exited. */
  async getInstance(): Promise<Engine> {
    if (this.#instance && !this.#instance.engine.exited) return this.#instance.engine;
    this.#startup ??= this.#startInstance().finally(() => {
      this.#startup = undefined;
    });
    return this.#startup;
  }

  /** Reports whether `bytes` of the budget are actually free, after a garbage collection if that is necessary. */
  reclaimMemory(bytes: number): boolean {
    if (!this.#instance || this.#instance.engine.exited) return true;
    const { emptyDatabase } = this.#instance;
    // The engine retains a response that outgrew the body buffer until the next request.
    emptyDatabase.call("ListTables", "{}", "json");
    return emptyDatabase.callOwnerMethod("reclaimHeap", { bytes: Math.max(this.#fullHeapBytes - bytes, 0) });
  }

  async #startInstance(): Promise<Engine> {
    // The memory is reused, because a second one would not fit beside it. Go expects it to be zeroed.
    if (this.#instance) new Uint8Array(this.#memory.buffer).fill(0);
    const engine = await startEngine(engineModule, {
      memory: this.#memory,
      // Only the Go runtime's background tasks set timers. In a Worker a timer's id is valid in one Durable Object, so
      // clearing it could cancel another object's timer. A timer must also never resume an instance that has exited.
      "runtime.scheduleTimeoutEvent": () => {},
      "runtime.clearTimeoutEvent": () => {},
    });
    const emptyDatabase = engine.open();
    emptyDatabase.callOwnerMethod("setHeapCapacity", {
      bytes: this.#fullHeapBytes + ENGINE_HEADROOM_BYTES,
      maxLiveBytes: this.#fullHeapBytes + ENGINE_LIVE_HEADROOM_BYTES,
      bodyBufferBytes: ENGINE_BODY_BUFFER_BYTES,
    });
    this.#instance = { engine, emptyDatabase };
    return engine;
  }
}
