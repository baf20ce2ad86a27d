import { constants, existsSync, fstatSync } from "node:fs";
import { type FileHandle, mkdir, open, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createNamedError, getErrorMessage } from "../common/errors.ts";
import type { Chunk, Store } from "../common/store.ts";
import { LOCK_FILE, lockDirectory } from "./directory-lock.ts";
import {
  PRIVATE_DIRECTORY_MODE,
  PRIVATE_FILE_MODE,
  renameWithRetry,
  restrictToOwner,
  syncDirectory,
  writeAndSync,
} from "./file-system.ts";

export const DATA_FILE = "dynascope.data";
/** An empty file that exists once the data file has contents. It distinguishes a new data file from an emptied one. */
const MARKER_FILE = "dynascope.initialized";
const READ_BUFFER_BYTES = 1 << 20;

/** Opens and locks the store in `directory`, creating the directory if it does not exist. */
export async function openDirectoryStore(directory: string): Promise<Store> {
  const path = join(directory, DATA_FILE);
  const temporaryPath = `${path}.new`;
  const markerPath = join(directory, MARKER_FILE);
  const throwStorageError = (error: unknown): never => {
    throw wrapFileSystemError(directory, error);
  };

  await mkdir(directory, { recursive: true, mode: PRIVATE_DIRECTORY_MODE }).catch(throwStorageError);
  const unlock = await lockDirectory(directory).catch(throwStorageError);
  let file: FileHandle;
  let size: number;
  /**
   * Set after a failure that leaves the file's contents unknown. Later writes rethrow it, as they could corrupt
   * the file.
   */
  let fatalError: unknown;

  async function openDataFile(): Promise<void> {
    file = await open(path, constants.O_RDWR | constants.O_CREAT, PRIVATE_FILE_MODE);
    size = (await file.stat()).size;
    await syncDirectory(directory);
  }

  function throwFatalError(error: unknown): never {
    fatalError = error;
    throw error;
  }

  /** Throws if another process has written or removed the file, which the lock cannot prevent across containers. */
  function assertFileUnmodified(): void {
    if (fatalError) throw fatalError;
    const stats = fstatSync(file.fd);
    if (stats.size !== size || stats.nlink === 0) {
      throw createNamedError("StorageTakenOverError", `${path} was modified or removed by another process.`);
    }
  }

  /** Truncates the file. The flush keeps a power loss from mixing the removed bytes with those of the next append. */
  async function truncateAndSync(length: number): Promise<void> {
    await file.truncate(length).catch(throwFatalError);
    size = length;
    await file.datasync();
  }

  async function append(chunks: Iterable<Chunk>): Promise<void> {
    try {
      size = await writeAndSync(file, chunks, size);
    } catch (error) {
      await truncateAndSync(size);
      throw error;
    }
  }

  async function replace(chunks: Iterable<Chunk>): Promise<void> {
    try {
      const temporaryFile = await open(temporaryPath, "w", PRIVATE_FILE_MODE);
      await writeAndSync(temporaryFile, chunks, 0).finally(() => temporaryFile.close());
      // Windows cannot rename over a file that is open.
      await file.close();
      await renameWithRetry(temporaryPath, path).finally(() => openDataFile().catch(throwFatalError));
    } catch (error) {
      await rm(temporaryPath, { force: true });
      throw error;
    }
    await createMarkerFile();
  }

  /** Never rejects, because it follows a write that is already durable. */
  async function createMarkerFile(): Promise<void> {
    await Promise.allSettled([writeFile(markerPath, "", { mode: PRIVATE_FILE_MODE })]);
  }

  async function overwriteHeader(header: Chunk): Promise<void> {
    // A process that was killed may have left a complete commit that is not on disk yet.
    await file.datasync();
    await writeAndSync(file, [header], 0);
    await createMarkerFile();
  }

  /** Wraps `write` so that it first checks that the file is unmodified, and rejects with Dynascope's errors. */
  function guardWrite<Argument>(write: (argument: Argument) => Promise<void>) {
    return async (argument: Argument) => {
      try {
        assertFileUnmodified();
        await write(argument);
      } catch (error) {
        throwStorageError(error);
      }
    };
  }

  async function* read(): AsyncGenerator<Uint8Array> {
    if (size === 0 && existsSync(markerPath)) {
      throw createNamedError("DamagedStoreError", `The stored data is damaged: ${path} is truncated to 0 bytes.`);
    }
    const buffer = new Uint8Array(READ_BUFFER_BYTES);
    for (let position = 0; ; ) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position).catch(throwStorageError);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }

  try {
    await rm(temporaryPath, { force: true });
    // Deleting the data file is a way to start with an empty database.
    if (!existsSync(path)) await rm(markerPath, { force: true });
    await restrictToOwner(directory, [DATA_FILE, MARKER_FILE, LOCK_FILE]);
    await openDataFile();
  } catch (error) {
    await unlock();
    throwStorageError(error);
  }
  return {
    read,
    append: guardWrite(append),
    replace: guardWrite(replace),
    truncate: guardWrite(truncateAndSync),
    overwriteHeader: guardWrite(overwriteHeader),
    close: () => file.close().finally(unlock),
  };
}

/**
 * Wraps a file system error in a "StorageFullError" or a "StorageUnavailableError". Other errors are returned as
 * is.
 */
function wrapFileSystemError(directory: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(code)
    ? createNamedError("StorageFullError", `No space is left in ${directory}, so the change was not applied.`, error)
    : createNamedError(
        "StorageUnavailableError",
        `The directory ${directory} cannot be used: ${getErrorMessage(error)}`,
        error,
      );
}
