import type { Answer, Args, EngineOptions, MethodName, OwnerMethods, Settings } from "../../contract/index.ts";

/** "traced" adds the trace. "packed" allows a faster form of a page of items, which only `parsePackedResponse` reads. */
export type ReplyFormat = "json" | "traced" | "packed";

export interface RawReply {
  status: number;
  /** The response as DynamoDB JSON. It is a view of the engine's memory, valid until the next engine call. */
  body: Uint8Array;
  /** The JSON of the `Trace`, or empty if none was requested. Like `body`, it is a view. */
  trace: Uint8Array;
}

export interface RawHttpReply extends RawReply {
  /** The decision and the headers, in the format of `handleHTTP` in jsbridge/server.go. */
  head: string;
}

/** One database inside the wasm instance. Every method is synchronous. */
export interface DatabaseHandle {
  call(operation: string, request: string | Uint8Array, format: ReplyFormat, region?: string): RawReply;
  /** Passes an HTTP request to the server that `startServer` has started. `body` is undefined if it was too large. */
  handleHttp(head: string, body: Uint8Array | undefined, traced: boolean): RawHttpReply;
  /** Returns a handle for the isolated database that has `index` in this database's server. */
  openServedDatabase(index: number): DatabaseHandle;
  /** Calls the engine method `name`. On failure it throws an Error whose `name` is the exception name. */
  ask<Name extends MethodName>(name: Name, args: Args<Name>): Answer<Name>;
  /** Like `ask`, for the methods that only the handle's owner may call. */
  callOwnerMethod<Name extends keyof OwnerMethods>(
    name: Name,
    args: Parameters<OwnerMethods[Name]>[0],
  ): ReturnType<OwnerMethods[Name]>;
  /** Reports whether the database has changes that are not in its store. It is cheap enough to call per request. */
  hasUnsavedChanges(): boolean;
  /** Loads the next `chunk` of a store, which may end at any byte. Throws a "DamagedStoreError" if it is corrupt. */
  restore(chunk: Uint8Array): void;
  /** Returns a copy of the next bytes to save, at most 1 MB, or undefined after the last chunk. */
  nextChunk(): Uint8Array | undefined;
  copy(settings?: Settings): DatabaseHandle;
  close(): void;
}

/** One wasm instance, which holds any number of databases. */
export interface Engine {
  open(options?: EngineOptions): DatabaseHandle;
  /** Whether the Go program has exited, for example out of memory. If so, every handle is invalid. */
  readonly exited: boolean;
}
