import { openStore } from "#platform";
import type { Args, EngineOptions, MethodName, Settings } from "../../contract/index.ts";
import type { DatabaseHandle, Engine, RawReply, ReplyFormat } from "../common/engine.ts";
import { createNamedError } from "../common/errors.ts";
import { copyReply } from "../common/json-codec.ts";
import { truncateNesting } from "../common/nesting.ts";
import type { Store } from "../common/store.ts";
import type { LongRunningOptions, OpenOptions, Steps, Transport } from "../common/transport.ts";
import { createBlobStore } from "../stores/blob.ts";
import { applySteps } from "./apply.ts";
import { GroupCommitQueue } from "./group-commit-queue.ts";
import { markCleanClose, restoreFromStore, saveToStore, streamSnapshot } from "./persistence.ts";
import { getSharedEngine } from "./shared-engine.ts";

/** Opens a database in this thread's shared engine, with the store that `storage` or `from` selects. */
export async function openLocal({ storage, takeOver, from, ...options }: OpenOptions = {}): Promise<LocalTransport> {
  const engine = await getSharedEngine();
  const store = storage === undefined ? from && createBlobStore(from) : await openStore(storage, takeOver);
  return LocalTransport.open(engine, options, store);
}

/** The transport to a database whose engine runs on this thread. */
export class LocalTransport implements Transport {
  readonly #engine: Engine;
  readonly #handle: DatabaseHandle;
  readonly #store?: Store;
  readonly #queue: GroupCommitQueue;
  /** Set once the database has closed. Every later request rejects with it. */
  #closedError?: Error;
  #closePromise?: Promise<Error | undefined>;
  readonly #closeListeners: ((closePromise: Promise<Error | undefined>) => void)[] = [];

  /**
   * Opens a database in `engine` and restores it from `store`. It takes ownership of `store`, and closes it on
   * failure.
   */
  static async open(
    engine: Engine,
    { signal, onProgress, ...options }: EngineOptions & LongRunningOptions,
    store?: Store,
  ): Promise<LocalTransport> {
    let handle: DatabaseHandle | undefined;
    try {
      handle = engine.open(options);
      if (store) await restoreFromStore(handle, store, { signal, onProgress });
      return new LocalTransport(engine, handle, store?.isSeed ? undefined : store);
    } catch (error) {
      if (!engine.exited) handle?.close();
      await store?.close();
      throw error;
    }
  }

  private constructor(engine: Engine, handle: DatabaseHandle, store?: Store, queue?: GroupCommitQueue) {
    this.#engine = engine;
    this.#handle = handle;
    this.#store = store;
    this.#queue =
      queue ??
      new GroupCommitQueue({
        hasUnsavedChanges: () =>
          store !== undefined && !this.#closedError && !engine.exited && handle.hasUnsavedChanges(),
        save: async () => store && saveToStore(handle, store).catch((error) => this.#rethrow(error)),
      });
    store?.ownershipLost?.then((cause) => this.#queue.add(() => this.#shutDown(cause)));
  }

  send(
    operation: string,
    request: string | Uint8Array,
    format: ReplyFormat,
    region?: string,
  ): RawReply | Promise<RawReply> {
    return this.run((handle) => handle.call(operation, request, format, region), copyReply);
  }

  /**
   * Calls `callback` in turn with the other requests, and synchronously if possible. Otherwise it passes the result to
   * `copyResult`, which must copy any view of the engine's memory.
   */
  run<Result>(
    callback: (handle: DatabaseHandle) => Result,
    copyResult?: (result: Result) => Result,
  ): Result | Promise<Result> {
    // Only an open, idle database without a store can bypass the queue.
    if (this.#store || this.#queue.busy || this.#closedError) {
      return this.#enqueue((handle) => (copyResult ? copyResult(callback(handle)) : callback(handle)), true);
    }
    try {
      return callback(this.#handle);
    } catch (error) {
      return this.#rethrow(error);
    }
  }

  /** Opens an isolated database of this one's server. They share a queue, since its HTTP requests arrive through this one. */
  openServedDatabase(index: number): LocalTransport {
    return new LocalTransport(this.#engine, this.#handle.openServedDatabase(index), undefined, this.#queue);
  }

  ask<Name extends MethodName>(name: Name, args: Args<Name>) {
    return this.#enqueue((handle) => handle.ask(name, truncateNesting(args)));
  }

  apply(steps: Steps, options?: LongRunningOptions) {
    return this.#enqueue((handle) => applySteps(handle, steps, options));
  }

  async snapshot(): Promise<Blob> {
    return new Response(await this.openSnapshotStream()).blob();
  }

  openSnapshotStream() {
    return this.#enqueue(streamSnapshot);
  }

  copy(settings?: Settings): Promise<LocalTransport> {
    return this.#enqueue((handle) => new LocalTransport(this.#engine, handle.copy(settings)));
  }

  async close(): Promise<void> {
    await this.#queue.add(() => this.#shutDown());
    await this.closed;
  }

  /**
   * Created on demand, because in a Cloudflare Worker a promise belongs to one request and a database outlives
   * many.
   */
  get closed(): Promise<Error | undefined> {
    return this.#closePromise ?? new Promise((resolve) => this.#closeListeners.push(resolve));
  }

  /**
   * Queues `callback`, which is skipped if the database has closed by then. See `GroupCommitQueue` for
   * `sharesSave`.
   */
  #enqueue<Result>(
    callback: (handle: DatabaseHandle) => Result | Promise<Result>,
    sharesSave = false,
  ): Promise<Result> {
    const job = async () => {
      if (this.#closedError) throw this.#closedError;
      try {
        return await callback(this.#handle);
      } catch (error) {
        return this.#rethrow(error);
      }
    };
    return this.#queue.add(job, { sharesSave });
  }

  /** Rethrows `error`. If the engine has exited, it closes the database and throws an "EngineStoppedError" instead. */
  #rethrow(error: unknown): never {
    if (!this.#engine.exited) throw error;
    const message =
      "The engine has stopped, most likely out of memory. Reopen the database to restore it from storage.";
    this.#shutDown(createNamedError("EngineStoppedError", message, error));
    throw this.#closedError;
  }

  /** Releases the handle and the store, once. `cause` is undefined when the user called `close`. */
  #shutDown(cause?: Error): void {
    if (this.#closedError) return;
    this.#closedError = cause ?? createNamedError("DatabaseClosedError", "The database is closed.");
    const storeClosed = this.#store && this.#closeStore(this.#store, cause === undefined);
    if (!this.#engine.exited) this.#handle.close();
    this.#closePromise = Promise.allSettled([storeClosed]).then(() => cause);
    for (const listener of this.#closeListeners) listener(this.#closePromise);
  }

  /** Closes `store`. If `isClean` is set, it first marks the close, and uses the handle for that before it returns. */
  async #closeStore(store: Store, isClean: boolean): Promise<void> {
    try {
      if (isClean) await markCleanClose(this.#handle, store);
    } finally {
      await store.close();
    }
  }
}
