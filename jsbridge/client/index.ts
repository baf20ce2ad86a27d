/** The database API and its transports: same thread, Web Worker and HTTP. Nothing here parses a text format. */

export { createUnthrottledCopy, scanItemPages, withUnthrottledCopy } from "./bulk-read.ts";
export type { DatabaseHandle, Engine, RawHttpReply, RawReply } from "./common/engine.ts";
export type { SerializedError } from "./common/errors.ts";
export {
  assertString,
  createNamedError,
  deserializeError,
  type ErrorName,
  getErrorMessage,
  parseErrorBody,
  serializeError,
} from "./common/errors.ts";
export { createEventLoopYielder, sleep } from "./common/event-loop.ts";
export type { Outcome } from "./common/json-codec.ts";
export { copyReply, decodeJson, parseResponse, toBase64 } from "./common/json-codec.ts";
export { setAttribute } from "./common/packed-items.ts";
export { SerialQueue } from "./common/serial-queue.ts";
export type { Chunk, Store, WorkspaceInfo } from "./common/store.ts";
export type {
  ItemError,
  LoadStep,
  LongRunningOptions,
  OpenOptions,
  Progress,
  Step,
  Steps,
  Transport,
} from "./common/transport.ts";
export { CLIENT_DOCUMENT_PREFIX, countGeneratedItems } from "./common/transport.ts";
export { connect, validateOpenOptions } from "./connect.ts";
export { Database } from "./database.ts";
export {
  CONTROL_SERVICE,
  type DatabaseVersion,
  type FeedCursor,
  type FeedEntry,
  type FeedPage,
  JSON_CONTENT_TYPE,
  LINE_FEED,
} from "./http/protocol.ts";
export {
  type DatabaseScope,
  fetchReportText,
  fetchServedDatabases,
  resetReport,
  type ServedDatabases,
} from "./http/server-routes.ts";
export { type RequestBatch, watch } from "./http/watch.ts";
export { getSharedEngine, peekSharedEngine } from "./local/shared-engine.ts";
export { LocalTransport, openLocal } from "./local/transport.ts";
export { startEngine } from "./local/wasm.ts";
export type { SdkConfig } from "./sdk.ts";
export { simulate } from "./simulate.ts";
export { openWorkspace } from "./stores/workspace.ts";
export {
  copyWorkspace,
  createWorkspace,
  deleteWorkspace,
  listWorkspaces,
  readWorkspaceBytes,
  renameWorkspace,
} from "./stores/workspace-catalog.ts";
export type { WorkerLike } from "./worker/channel.ts";
export { hostDatabases } from "./worker/host.ts";
export type { WorkerTransport } from "./worker/messages.ts";
export { createWorkerConnector } from "./worker/transport.ts";
