/** The file system operations of the directory store that differ by platform or need more than one call. */
import { chmod, type FileHandle, open, readdir, rename, stat } from "node:fs/promises";
import { join } from "node:path";
import { sleep } from "../common/event-loop.ts";
import type { Chunk } from "../common/store.ts";

export const PRIVATE_FILE_MODE = 0o600;
export const PRIVATE_DIRECTORY_MODE = 0o700;
const OWNER_PERMISSIONS = 0o700;
const GROUP_AND_OTHER_PERMISSIONS = 0o077;
/** The mode bit of a directory that several users share, such as /tmp. */
const STICKY_BIT = 0o1000;

/** The errors with which Windows rejects a rename while a virus scanner, an indexer or a backup has the file open. */
const SHARING_VIOLATION_CODES = ["EPERM", "EACCES", "EBUSY"];
const RENAME_RETRY_DELAYS_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/**
 * Removes the access of other users to those of `fileNames` that exist in `directory`. It does the same to `directory`,
 * unless that also serves another purpose: it holds other entries, or is shared.
 */
export async function restrictToOwner(directory: string, fileNames: string[]): Promise<void> {
  const entries = await readdir(directory);
  const paths = entries.filter((name) => fileNames.includes(name)).map((name) => join(directory, name));
  if (paths.length === entries.length) paths.push(directory);
  // chmod fails for another user's file and on a file system without modes. Neither makes the store unusable.
  await Promise.allSettled(paths.map(removeSharedPermissions));
}

async function removeSharedPermissions(path: string): Promise<void> {
  const { mode } = await stat(path);
  if (mode & GROUP_AND_OTHER_PERMISSIONS && !(mode & STICKY_BIT)) await chmod(path, mode & OWNER_PERMISSIONS);
}

/** Renames `oldPath` to `newPath`. On Windows, it retries for about 2.5 seconds while another program blocks that. */
export async function renameWithRetry(oldPath: string, newPath: string): Promise<void> {
  for (const delayMs of process.platform === "win32" ? RENAME_RETRY_DELAYS_MS : []) {
    try {
      return await rename(oldPath, newPath);
    } catch (error) {
      if (!SHARING_VIOLATION_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await sleep(delayMs);
    }
  }
  await rename(oldPath, newPath);
}

/** Writes `chunks` at `startOffset` and flushes them to disk. Returns the offset after the last byte. */
export async function writeAndSync(file: FileHandle, chunks: Iterable<Chunk>, startOffset: number): Promise<number> {
  let position = startOffset;
  for (const chunk of chunks) {
    for (let chunkOffset = 0; chunkOffset < chunk.length; ) {
      const { bytesWritten } = await file.write(chunk, chunkOffset, chunk.length - chunkOffset, position + chunkOffset);
      chunkOffset += bytesWritten;
    }
    position += chunk.length;
  }
  await file.datasync();
  return position;
}

/** Flushes `directory`, which makes the creation or renaming of a file durable. Windows cannot flush a directory. */
export async function syncDirectory(directory: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(directory, "r");
  await handle.sync().finally(() => handle.close());
}
