import { createNamedError } from "../common/errors.ts";
import type { Chunk, Store } from "../common/store.ts";
import {
  appendChunks,
  createEmptyRecord,
  getChunkKeyRange,
  readChunks,
  runTransaction,
  type Transaction,
  type WorkspaceRecord,
} from "./indexed-db.ts";
import { lockWorkspace } from "./workspace-lock.ts";

/** Opens and locks the IndexedDB store of the workspace `name`, creating the workspace if it does not exist. */
export async function openWorkspace(name: string, takeOver = false): Promise<Store> {
  const initialRecord = await runTransaction((transaction) => findOrCreateRecord(transaction, name));
  const lock = await lockWorkspace(initialRecord, takeOver);
  const { id } = initialRecord;
  const owner = crypto.randomUUID();
  const createTakenOverError = () =>
    createNamedError("StorageTakenOverError", `Another tab has taken over the workspace "${name}".`);

  // A tab is notified asynchronously that its lock was stolen. Replacing the owner token blocks its writes immediately.
  await runTransaction(async (transaction) => {
    const records = transaction.objectStore("workspaces");
    await records.put({ ...((await records.get(id)) ?? initialRecord), owner });
  }).catch(async (error) => {
    await lock.release();
    throw error;
  });

  async function getOwnedRecord(transaction: Transaction): Promise<WorkspaceRecord> {
    const record = await transaction.objectStore("workspaces").get(id);
    if (record?.owner !== owner) throw createTakenOverError();
    return record;
  }

  const writeChunks = (chunks: Iterable<Chunk>, shouldReplace: boolean) =>
    runTransaction(async (transaction) => {
      const record = await getOwnedRecord(transaction);
      if (shouldReplace) await transaction.objectStore("chunks").delete(getChunkKeyRange(id));
      await appendChunks(transaction, shouldReplace ? { ...record, chunkCount: 0, bytes: 0 } : record, chunks);
    });

  return {
    read: () => readChunks(id),
    append: (chunks) => writeChunks(chunks, false),
    replace: (chunks) => writeChunks(chunks, true),
    getCommittedBytes: () => runTransaction(async (transaction) => (await getOwnedRecord(transaction)).bytes),
    close: lock.release,
    ownershipLost: lock.stolen.then(createTakenOverError),
  };
}

async function findOrCreateRecord(transaction: Transaction, name: string): Promise<WorkspaceRecord> {
  const records = transaction.objectStore("workspaces");
  const existing = await records.index("name").get(name);
  if (existing) return existing;
  const created = createEmptyRecord(name);
  await records.add(created);
  return created;
}
