export type Chunk = Uint8Array<ArrayBuffer>;

/** Persists one opaque byte stream. A write is durable once its promise resolves. */
export interface Store {
  /** Set if the stream is only the initial contents of a database, which saves nothing to it. */
  readonly isSeed?: boolean;
  read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** If it rejects, the stream is unchanged. A crash during the call may leave a prefix of `chunks` in the stream. */
  append(chunks: Iterable<Chunk>): Promise<void>;
  /** Replaces the stream atomically: after an error or a crash, either the old or the new stream is intact. */
  replace(chunks: Iterable<Chunk>): Promise<void>;
  close(): Promise<void>;
  /**
   * For a store whose appends are transactions: returns the length that they have committed. A crash cannot tear such
   * an append, so anything missing before that offset is damage.
   */
  getCommittedBytes?(): number | Promise<number>;
  /** For a store whose appends a crash can tear: shortens the stream to `length` bytes. It needs no free space. */
  truncate?(length: number): Promise<void>;
  /** For such a store too: overwrites the first bytes of the stream atomically, once all the others are durable. */
  overwriteHeader?(header: Chunk): Promise<void>;
  /** Resolves, to the error to report, if another owner takes over the store. */
  readonly ownershipLost?: Promise<Error>;
}

/** Describes a browser store. It is not in indexed-db.ts, because the package's types must not import `idb`. */
export interface WorkspaceInfo {
  name: string;
  /** The time of the last write, in epoch milliseconds. */
  savedAt: number;
  bytes: number;
}
