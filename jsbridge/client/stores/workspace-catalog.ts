/** Lists, creates, copies, renames and deletes the browser's workspaces, without loading the engine. */
import { createNamedError } from "../common/errors.ts";
import type { Chunk, WorkspaceInfo } from "../common/store.ts";
import { readBlobChunks } from "./blob.ts";
import {
  appendChunks,
  createEmptyRecord,
  getChunkKeyRange,
  runTransaction,
  type Transaction,
  type WorkspaceRecord,
} from "./indexed-db.ts";
import { lockWorkspace } from "./workspace-lock.ts";

/** Small, because these functions run on the main thread, which is blocked while the result of a read is decoded. */
const CHUNKS_PER_BATCH = 4;

/** Returns every workspace, the most recently saved first. */
export async function listWorkspaces(): Promise<WorkspaceInfo[]> {
  const records = await runTransaction((transaction) => transaction.objectStore("workspaces").getAll());
  return records.map(({ name, savedAt, bytes }) => ({ name, savedAt, bytes })).sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Atomically creates the workspace `name` from `snapshot`. Rejects with a "WorkspaceExistsError" if the name is
 * taken.
 */
export async function createWorkspace(name: string, snapshot: Blob): Promise<void> {
  // An IndexedDB transaction commits as soon as it awaits anything else, so the blob is read first.
  const chunks: Chunk[] = [];
  for await (const chunk of readBlobChunks(snapshot)) chunks.push(chunk);
  await runTransaction(async (transaction) => {
    await assertNameAvailable(transaction, name);
    await appendChunks(transaction, createEmptyRecord(name), chunks);
  });
}

/** Atomically copies the workspace `name`, which may be open, to `newName`. */
export function copyWorkspace(name: string, newName: string): Promise<void> {
  return runTransaction(async (transaction) => {
    const original = await getRecord(transaction, name);
    await assertNameAvailable(transaction, newName);
    let copy = await appendChunks(transaction, createEmptyRecord(newName), []);
    for await (const chunks of readChunkBatches(transaction, original))
      copy = await appendChunks(transaction, copy, chunks);
  });
}

/** Renames the workspace `name`, which may be open, to `newName`. */
export function renameWorkspace(name: string, newName: string): Promise<void> {
  return runTransaction(async (transaction) => {
    const records = transaction.objectStore("workspaces");
    const record = await getRecord(transaction, name);
    if (newName !== name) await assertNameAvailable(transaction, newName);
    await records.put({ ...record, name: newName });
  });
}

/** Deletes the workspace `name`. Rejects with a "StorageBusyError" if it is open in any tab. */
export async function deleteWorkspace(name: string): Promise<void> {
  const record = await runTransaction((transaction) => getRecord(transaction, name));
  const lock = await lockWorkspace(record);
  await runTransaction(async (transaction) => {
    await transaction.objectStore("chunks").delete(getChunkKeyRange(record.id));
    await transaction.objectStore("workspaces").delete(record.id);
  }).finally(lock.release);
}

/** Returns the stored bytes of the workspace `name` without validating them. The format is that of `dynascope.data`. */
export function readWorkspaceBytes(name: string): Promise<Blob> {
  return runTransaction(async (transaction) => {
    const parts: Blob[] = [];
    for await (const chunks of readChunkBatches(transaction, await getRecord(transaction, name)))
      parts.push(new Blob(chunks));
    return new Blob(parts);
  });
}

async function* readChunkBatches(
  transaction: Transaction,
  { id, chunkCount }: WorkspaceRecord,
): AsyncGenerator<Chunk[]> {
  for (let startIndex = 0; startIndex < chunkCount; startIndex += CHUNKS_PER_BATCH) {
    yield transaction.objectStore("chunks").getAll(getChunkKeyRange(id, startIndex), CHUNKS_PER_BATCH);
  }
}

async function getRecord(transaction: Transaction, name: string): Promise<WorkspaceRecord> {
  const record = await transaction.objectStore("workspaces").index("name").get(name);
  if (!record) throw createNamedError("WorkspaceNotFoundError", `There is no workspace named "${name}".`);
  return record;
}

async function assertNameAvailable(transaction: Transaction, name: string): Promise<void> {
  if (await transaction.objectStore("workspaces").index("name").count(name)) {
    throw createNamedError("WorkspaceExistsError", `There is already a workspace named "${name}".`);
  }
}
