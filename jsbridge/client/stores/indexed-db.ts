import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { createNamedError, getErrorMessage } from "../common/errors.ts";
import type { Chunk, WorkspaceInfo } from "../common/store.ts";

export interface WorkspaceRecord extends WorkspaceInfo {
  /** The primary key. Unlike `name`, it never changes. */
  id: string;
  /** A token that each `openWorkspace` replaces. Only the store that holds the current token may write. */
  owner: string;
  chunkCount: number;
}

interface Schema extends DBSchema {
  workspaces: { key: string; value: WorkspaceRecord; indexes: { name: string } };
  chunks: { key: [workspace: string, position: number]; value: Chunk };
}

export type Transaction = IDBPTransaction<Schema, ["workspaces", "chunks"], "readwrite">;

/** The version of the IndexedDB schema. The bytes in `chunks` have their own format version. */
const SCHEMA_VERSION = 1;
const CHUNKS_PER_READ = 64;

let connectionPromise: Promise<IDBPDatabase<Schema>> | undefined;

function getConnection(): Promise<IDBPDatabase<Schema>> {
  const resetConnection = () => {
    connectionPromise = undefined;
  };
  connectionPromise ??= openDB<Schema>("dynascope", SCHEMA_VERSION, {
    upgrade(db) {
      db.createObjectStore("workspaces", { keyPath: "id" }).createIndex("name", "name", { unique: true });
      db.createObjectStore("chunks");
    },
    // A later release in another tab is waiting to upgrade the schema, which requires this connection to close.
    blocking(_current, _blocked, event) {
      (event.target as IDBDatabase).close();
      resetConnection();
    },
    terminated: resetConnection,
  });
  connectionPromise.catch(resetConnection);
  return connectionPromise;
}

/** Runs `callback` in one transaction, which is aborted if it rejects. Resolves once the commit is on disk. */
export async function runTransaction<Result>(callback: (transaction: Transaction) => Promise<Result>): Promise<Result> {
  try {
    const transaction = (await getConnection()).transaction(["workspaces", "chunks"], "readwrite", {
      durability: "strict",
    });
    const abort = (error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    };
    const [callbackResult, commitResult] = await Promise.allSettled([
      callback(transaction).catch(abort),
      transaction.done,
    ]);
    if (callbackResult.status === "rejected") throw transaction.error ?? callbackResult.reason;
    if (commitResult.status === "rejected") throw commitResult.reason;
    return callbackResult.value;
  } catch (error) {
    throw wrapBrowserError(error);
  }
}

/** Returns the key range of a workspace's chunks, from `startIndex` to the last. */
export function getChunkKeyRange(workspaceId: string, startIndex = 0): IDBKeyRange {
  return IDBKeyRange.bound([workspaceId, startIndex], [workspaceId, Number.POSITIVE_INFINITY]);
}

export function createEmptyRecord(name: string): WorkspaceRecord {
  return { id: crypto.randomUUID(), name, owner: "", chunkCount: 0, bytes: 0, savedAt: Date.now() };
}

/** Appends `chunks` to the workspace of `record`, then stores and returns the updated record. */
export async function appendChunks(transaction: Transaction, record: WorkspaceRecord, chunks: Iterable<Chunk>) {
  let { chunkCount, bytes } = record;
  for (const chunk of chunks) {
    await transaction.objectStore("chunks").add(chunk, [record.id, chunkCount]);
    chunkCount++;
    bytes += chunk.length;
  }
  const updatedRecord: WorkspaceRecord = { ...record, chunkCount, bytes, savedAt: Date.now() };
  await transaction.objectStore("workspaces").put(updatedRecord);
  return updatedRecord;
}

/** Yields a workspace's chunks in order, with at most `CHUNKS_PER_READ` in memory at a time. */
export async function* readChunks(workspaceId: string): AsyncGenerator<Chunk> {
  for (let startIndex = 0; ; startIndex += CHUNKS_PER_READ) {
    const chunks = await runTransaction((tx) =>
      tx.objectStore("chunks").getAll(getChunkKeyRange(workspaceId, startIndex), CHUNKS_PER_READ),
    );
    yield* chunks;
    if (chunks.length < CHUNKS_PER_READ) return;
  }
}

/** Wraps a browser error in a "StorageFullError" or a "StorageUnavailableError". Other errors are returned as is. */
export function wrapBrowserError(error: unknown): unknown {
  if (error instanceof DOMException && error.name === "QuotaExceededError") {
    return createNamedError("StorageFullError", "The browser's storage is full, so the change was not applied.", error);
  }
  if (error instanceof DOMException || error instanceof TypeError || error instanceof ReferenceError) {
    return createNamedError(
      "StorageUnavailableError",
      `The browser's storage is unavailable: ${getErrorMessage(error)}`,
      error,
    );
  }
  return error;
}
