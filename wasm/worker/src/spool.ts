import { concatBytes, MB } from "../../../jsbridge/server/index.ts";
import { KB, TRANSFER_BUDGET_BYTES, waitForAdmission } from "./memory-budget.ts";
import { splitBytes } from "./pacing.ts";

/** The memory that a spool needs once it uses SQLite, and the maximum size of a row there. */
export const BLOCK_BYTES = 128 * KB;
/** The memory of the spools in one group. It is enough to send a page of a Scan without writing it to SQLite. */
const GROUP_BUDGET_BYTES = 1.5 * MB;
/** A group may always have this much, so that the slow clients of other sandboxes cannot block it. */
const GROUP_GUARANTEED_BYTES = 2 * BLOCK_BYTES;
/** A spool that has not been used for this long belongs to a Durable Object that was terminated. */
const ABANDONED_AFTER_MS = 2 * 60_000;

/** The isolate's open spools. */
const openSpools = new Set<Spool>();
let lastSpoolId = 0;

/** The spools of one sandbox in one direction. A group that has reached its budget delays only its own requests. */
export class SpoolGroup {
  readonly sql: SqlStorage;
  isClosed = false;

  constructor(sql: SqlStorage) {
    this.sql = sql;
  }

  /** Opens a spool for a body of `expectedBytes` once there is memory for it. The caller must close it. */
  openSpool({ expectedBytes = BLOCK_BYTES, receivedAt = Date.now() }): Promise<Spool> {
    const reservedBytes = Math.min(expectedBytes, BLOCK_BYTES);
    const tryOpen = () => (this.hasRoom(reservedBytes) ? new Spool(this, reservedBytes) : undefined);
    return waitForAdmission(tryOpen, receivedAt);
  }

  /** Reports whether this group and the isolate would be within their budgets with `bytes` more in memory. */
  hasRoom(bytes: number): boolean {
    let groupBytes = bytes;
    let isolateBytes = bytes;
    for (const spool of openSpools) {
      if (Date.now() - spool.usedAt > ABANDONED_AFTER_MS) openSpools.delete(spool);
      if (spool.group === this) groupBytes += spool.memoryBytes;
      isolateBytes += spool.memoryBytes;
    }
    if (groupBytes <= GROUP_GUARANTEED_BYTES) return true;
    return groupBytes <= GROUP_BUDGET_BYTES && isolateBytes <= TRANSFER_BUDGET_BYTES;
  }

  /** Closes the open spools. A spool that is opened later cannot be written, so it stores nothing. */
  close(): void {
    this.isClosed = true;
    for (const spool of openSpools) if (spool.group === this) spool.close();
  }
}

/** Deletes the spools that an earlier instance of the Durable Object left in its storage. */
export function deleteStoredSpools(sql: SqlStorage): void {
  sql.exec("DROP TABLE IF EXISTS spools");
}

/**
 * A temporary buffer for the body of a request or a response. It is in memory while the budget allows, and otherwise in
 * the sandbox's SQLite database. A slow client therefore holds one block of memory, and never a database.
 */
export class Spool {
  readonly group: SpoolGroup;
  /** The number of bytes written. */
  size = 0;
  usedAt = Date.now();
  readonly #id: number;
  readonly #reservedBytes: number;
  /** The number of blocks in SQLite. The bytes of `#chunks` follow them. */
  #blockCount = 0;
  #chunks: Uint8Array[] = [];
  #chunkBytes = 0;
  #isClosed = false;

  constructor(group: SpoolGroup, reservedBytes: number) {
    lastSpoolId++;
    this.#id = lastSpoolId;
    this.group = group;
    this.#reservedBytes = reservedBytes;
    openSpools.add(this);
  }

  get memoryBytes(): number {
    return Math.max(this.#chunkBytes, this.#reservedBytes);
  }

  /** Appends `chunk`, which the caller must not modify afterwards. */
  write(chunk: Uint8Array): void {
    this.#markUsed();
    this.#chunks.push(chunk);
    this.#chunkBytes += chunk.length;
    this.size += chunk.length;
    if (this.#chunkBytes <= BLOCK_BYTES) return;
    if (this.#blockCount > 0 || !this.group.hasRoom(0)) this.#storeChunks();
  }

  /** Yields everything that was written, in chunks of at most `BLOCK_BYTES`. It may be called more than once. */
  *read(): Generator<Uint8Array> {
    this.#markUsed();
    for (let position = 0; position < this.#blockCount; position++) {
      const query = "SELECT bytes FROM spools WHERE id = ? AND position = ?";
      yield new Uint8Array(this.group.sql.exec<{ bytes: ArrayBuffer }>(query, this.#id, position).one().bytes);
      this.#markUsed();
    }
    for (const chunk of this.#chunks) {
      yield* splitBytes(chunk, BLOCK_BYTES);
      this.#markUsed();
    }
  }

  clear(): void {
    if (this.#blockCount > 0) this.group.sql.exec("DELETE FROM spools WHERE id = ?", this.#id);
    this.#blockCount = 0;
    this.#chunks = [];
    this.#chunkBytes = 0;
    this.size = 0;
  }

  /** Frees the memory and the storage. Reading or writing then throws. */
  close(): void {
    this.#isClosed = true;
    openSpools.delete(this);
    this.clear();
  }

  #markUsed(): void {
    if (this.#isClosed || this.group.isClosed) throw new Error("The transfer was cancelled.");
    this.usedAt = Date.now();
  }

  #storeChunks(): void {
    const { sql } = this.group;
    if (this.#blockCount === 0) {
      sql.exec("CREATE TABLE IF NOT EXISTS spools (id INTEGER, position INTEGER, bytes BLOB, UNIQUE (id, position))");
    }
    // A single chunk can be a whole response, which is too large to copy.
    const [firstChunk] = this.#chunks;
    const bytes = firstChunk?.length === this.#chunkBytes ? firstChunk : concatBytes(this.#chunks);
    for (const block of splitBytes(bytes, BLOCK_BYTES)) {
      sql.exec("INSERT INTO spools VALUES (?, ?, ?)", this.#id, this.#blockCount, block);
      this.#blockCount++;
    }
    this.#chunks = [];
    this.#chunkBytes = 0;
  }
}
