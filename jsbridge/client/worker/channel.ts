import { createNamedError, deserializeError } from "../common/errors.ts";
import { truncateNesting } from "../common/nesting.ts";
import type { LongRunningOptions } from "../common/transport.ts";
import type { MessageFromWorker, MessageToWorker, Port, WorkerMethods } from "./messages.ts";

export interface WorkerLike extends Port<MessageToWorker, MessageFromWorker> {
  onerror: ((event: ErrorEvent) => void) | null;
  terminate(): void;
}

interface PendingInvocation extends LongRunningOptions {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The caller's side of one worker. It matches replies to invocations, and rejects all of them if the worker stops. */
export class WorkerChannel {
  /** Set once the worker has stopped or failed to load. */
  terminationError?: Error;
  readonly #worker: WorkerLike;
  readonly #pendingInvocations = new Map<number, PendingInvocation>();
  readonly #closeListeners = new Map<number, (cause?: Error) => void>();
  #lastId = 0;

  constructor(worker: WorkerLike) {
    this.#worker = worker;
    worker.addEventListener("message", ({ data }) => this.#handleMessage(data));
    // The error event has a message for an uncaught exception, and none if the script could not be fetched.
    worker.onerror = ({ message }) => {
      if (message) this.stop(message);
      else this.#terminate(createNamedError("EngineLoadError", "The engine's worker could not be loaded."));
    };
  }

  allocateId(): number {
    this.#lastId++;
    return this.#lastId;
  }

  /** Calls `listener` when the database closes or the worker stops. */
  addCloseListener(databaseId: number, listener: (cause?: Error) => void): void {
    if (this.terminationError) listener(this.terminationError);
    else this.#closeListeners.set(databaseId, listener);
  }

  /**
   * Calls `method` in the worker. A `signal` or `onProgress` in `originalArgs` cannot be cloned, so it is relayed by
   * messages.
   */
  invoke<Result>(databaseId: number, method: keyof WorkerMethods, originalArgs: unknown[]): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.terminationError) throw this.terminationError;
      const id = this.allocateId();
      const args = truncateNesting(originalArgs);
      const optionsIndex = args.findIndex(isLongRunningOptions);
      if (optionsIndex < 0) {
        this.#worker.postMessage({ id, databaseId, method, args, optionsIndex });
        this.#pendingInvocations.set(id, { resolve, reject });
        return;
      }
      const { signal, onProgress, ...cloneableOptions } = args[optionsIndex] as LongRunningOptions;
      signal?.throwIfAborted();
      this.#worker.postMessage({
        id,
        databaseId,
        method,
        args: args.with(optionsIndex, cloneableOptions),
        optionsIndex,
      });
      this.#pendingInvocations.set(id, { resolve, reject, signal, onProgress });
      signal?.addEventListener("abort", () => this.#worker.postMessage({ abort: id }), { once: true });
    });
  }

  /** Terminates the worker, and rejects pending and future invocations with an "EngineStoppedError". */
  stop(reason: string): void {
    this.#terminate(createNamedError("EngineStoppedError", `The engine's worker has stopped: ${reason}`));
  }

  #handleMessage(message: MessageFromWorker): void {
    if ("closedDatabaseId" in message) {
      this.#closeListeners.get(message.closedDatabaseId)?.(message.cause && deserializeError(message.cause));
      this.#closeListeners.delete(message.closedDatabaseId);
      return;
    }
    const invocation = this.#pendingInvocations.get(message.id);
    if ("progress" in message) {
      invocation?.onProgress?.(message.progress);
      return;
    }
    this.#pendingInvocations.delete(message.id);
    if ("result" in message) invocation?.resolve(message.result);
    else invocation?.reject(deserializeError(message.error));
  }

  #terminate(cause: Error): void {
    if (this.terminationError) return;
    this.terminationError = cause;
    this.#worker.terminate();
    for (const { reject } of this.#pendingInvocations.values()) reject(cause);
    for (const listener of this.#closeListeners.values()) listener(cause);
    this.#pendingInvocations.clear();
    this.#closeListeners.clear();
  }
}

function isLongRunningOptions(argument: unknown): boolean {
  const { signal, onProgress } = Object(argument) as LongRunningOptions;
  return signal instanceof AbortSignal || typeof onProgress === "function";
}
