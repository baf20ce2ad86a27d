import type { SaveInfo, SaveKind } from "../../contract/index.ts";
import type { DatabaseHandle } from "../common/engine.ts";
import type { Chunk, Store } from "../common/store.ts";
import type { LongRunningOptions } from "../common/transport.ts";

/** Loads the contents of `store` into the empty database `handle`. Progress is the number of bytes read. */
export async function restoreFromStore(
  handle: DatabaseHandle,
  store: Store,
  { signal, onProgress }: LongRunningOptions = {},
): Promise<void> {
  let readBytes = 0;
  signal?.throwIfAborted();
  for await (const chunk of store.read()) {
    handle.restore(chunk);
    readBytes += chunk.length;
    onProgress?.({ done: readBytes });
    signal?.throwIfAborted();
  }
  const committedBytes = await store.getCommittedBytes?.();
  const { validBytes, hasTornTail } = handle.callOwnerMethod("finishRestore", { committedBytes, isSeed: store.isSeed });
  if (!hasTornTail) return;
  // Appending after the remains of an interrupted write would corrupt the log.
  if (store.truncate) await store.truncate(validBytes);
  else await runSave(handle, true, ({ kind }) => writeCommit(handle, store, kind));
}

/**
 * Writes unsaved changes to `store`. If the store rejects a snapshot, they are appended instead, and vice versa. If
 * that fails too, the database is rolled back to the stored state. A full store is an error only if an edit is lost, so
 * that reads keep working when they cause an expiry or a split.
 */
export async function saveToStore(handle: DatabaseHandle, store: Store): Promise<void> {
  let isRequired = true;
  try {
    await runSave(handle, false, ({ kind, hasEdits }) => {
      isRequired = hasEdits;
      return writeCommitWithRetry(handle, store, kind);
    });
  } catch (error) {
    if (isRequired || (error as Error).name !== "StorageFullError") throw error;
  }
}

async function writeCommitWithRetry(handle: DatabaseHandle, store: Store, kind: SaveKind): Promise<void> {
  try {
    await writeCommit(handle, store, kind);
  } catch (error) {
    const retry = handle.callOwnerMethod("retrySave", {});
    if (retry.kind === "nothing") throw error;
    await writeCommit(handle, store, retry.kind);
  }
}

/** Starts a save, calls `write` unless there is nothing to save, and tells the engine whether `write` succeeded. */
async function runSave(handle: DatabaseHandle, snapshot: boolean, write: (save: SaveInfo) => Promise<void>) {
  const save = handle.callOwnerMethod("startSave", { snapshot });
  if (save.kind === "nothing") return;
  let stored = false;
  try {
    await write(save);
    stored = true;
  } finally {
    handle.callOwnerMethod("finishSave", { stored });
  }
}

function writeCommit(handle: DatabaseHandle, store: Store, kind: SaveKind): Promise<void> {
  return kind === "log" ? store.append(pullChunks(handle)) : store.replace(pullChunks(handle));
}

/**
 * Records the length of `store` in its header, so that a later truncation is reported instead of being taken for a
 * crash. `handle` is used only before this function returns, so the caller may close it without waiting.
 */
export async function markCleanClose(handle: DatabaseHandle, store: Store): Promise<void> {
  if (!store.overwriteHeader) return;
  const header = handle.callOwnerMethod("encodeClosingHeader", {});
  if (header.length > 0) await store.overwriteHeader(Uint8Array.from(header));
}

/** Streams a snapshot from a copy of `handle`, which may therefore change or close. The stream closes the copy. */
export function streamSnapshot(handle: DatabaseHandle): ReadableStream<Chunk> {
  const copy = handle.copy();
  copy.callOwnerMethod("finishRestore", {});
  copy.callOwnerMethod("startSave", { snapshot: true });
  return new ReadableStream({
    pull(controller) {
      const chunk = copy.nextChunk();
      if (chunk) return controller.enqueue(chunk as Chunk);
      copy.close();
      controller.close();
    },
    cancel: () => copy.close(),
  });
}

function* pullChunks(handle: DatabaseHandle): Generator<Chunk> {
  for (let chunk = handle.nextChunk(); chunk; chunk = handle.nextChunk()) yield chunk as Chunk;
}
