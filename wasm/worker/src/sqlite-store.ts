import type { Chunk, Store } from "../../../jsbridge/client/index.ts";
import { paceChunks } from "./pacing.ts";

/**
 * A store in a Durable Object's SQLite database, with one row for each chunk. A chunk is at most 1 MB, half of the row
 * size limit. Writes return at once, because the runtime's output gate delays each response until they are durable.
 */
export class SqliteStore implements Store {
  #storage: DurableObjectStorage;
  /** Each write has a random id, stored in the column `mark`. This is the id of the last write that this store saw. */
  #lastWriteId: number | undefined;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    storage.sql.exec(
      "CREATE TABLE IF NOT EXISTS chunks (position INTEGER PRIMARY KEY, mark REAL NOT NULL, bytes BLOB NOT NULL)",
    );
    this.#lastWriteId = readLastWriteId(storage);
  }

  /** Switches to the `storage` of a restarted Durable Object. The one from before the restart can no longer be used. */
  attachStorage(storage: DurableObjectStorage): void {
    this.#storage = storage;
  }

  /** Returns false if this store has not seen the last write, as when the object has run in another isolate. */
  isUpToDate(): boolean {
    return readLastWriteId(this.#storage) === this.#lastWriteId;
  }

  get lastWriteId(): number | undefined {
    return this.#lastWriteId;
  }

  read(): AsyncIterable<Uint8Array> {
    return paceChunks(this.#readRows());
  }

  *#readRows(): Generator<Uint8Array> {
    const rows = this.#storage.sql.exec<{ bytes: ArrayBuffer }>("SELECT bytes FROM chunks ORDER BY position");
    for (const { bytes } of rows) yield new Uint8Array(bytes);
  }

  getCommittedBytes(): number {
    return this.#storage.sql.exec<{ total: number }>("SELECT total(length(bytes)) AS total FROM chunks").one().total;
  }

  async append(chunks: Iterable<Chunk>): Promise<void> {
    this.#writeChunks(chunks, "append");
  }

  async replace(chunks: Iterable<Chunk>): Promise<void> {
    this.#writeChunks(chunks, "replace");
  }

  async close(): Promise<void> {}

  #writeChunks(chunks: Iterable<Chunk>, mode: "append" | "replace"): void {
    const { sql } = this.#storage;
    const writeId = Math.random();
    this.#storage.transactionSync(() => {
      if (mode === "replace") sql.exec("DELETE FROM chunks");
      for (const chunk of chunks) sql.exec("INSERT INTO chunks (mark, bytes) VALUES (?, ?)", writeId, chunk);
    });
    this.#lastWriteId = writeId;
  }
}

function readLastWriteId({ sql }: DurableObjectStorage): number | undefined {
  return sql.exec<{ mark: number }>("SELECT mark FROM chunks ORDER BY position DESC LIMIT 1").toArray()[0]?.mark;
}
