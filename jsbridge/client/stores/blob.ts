import { createNamedError } from "../common/errors.ts";
import type { Chunk, Store } from "../common/store.ts";

const CHUNK_BYTES = 1 << 20;

/** Returns a store that reads its contents from `blob` and discards every write. */
export function createBlobStore(blob: Blob): Store {
  const doNothing = async () => {};
  return { isSeed: true, read: () => readBlobChunks(blob), append: doNothing, replace: doNothing, close: doNothing };
}

/** Yields the bytes of the snapshot `blob`. Even that of an empty database has a header, so an empty one is damaged. */
export async function* readBlobChunks(blob: Blob): AsyncGenerator<Chunk> {
  if (blob.size === 0) {
    throw createNamedError("DamagedStoreError", "The stored data is damaged: the snapshot is empty (0 bytes).");
  }
  for (let offset = 0; offset < blob.size; offset += CHUNK_BYTES) {
    yield new Uint8Array(await blob.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
  }
}
