import type { FeedEntry } from "../client/index.ts";

/** The limit on the entries of all the feeds in one buffer. */
export const MAX_FEED_BYTES = 4 << 20;
const MAX_ENTRIES_PER_FEED = 100;
/** A page reads an entry within seconds, so a feed whose newest entry is this old has been read or abandoned. */
const STALE_AFTER_MS = 60_000;

interface FeedRecord {
  position: number;
  bytes: number;
  entry: FeedEntry;
}

interface FeedContents {
  id: string;
  /** Oldest first. */
  records: FeedRecord[];
  bytes: number;
  updatedAt: number;
}

/**
 * Holds the entries of any number of feeds within `MAX_FEED_BYTES`. When it is full, it drops the oldest entries of a
 * stale feed or else of the largest one, so that a busy feed cannot displace the entries of a small one.
 */
export class FeedBuffer {
  readonly #feeds = new Map<string, FeedContents>();
  #totalBytes = 0;

  add(id: string, record: FeedRecord): void {
    const feed = this.#feeds.get(id) ?? { id, records: [], bytes: 0, updatedAt: 0 };
    this.#feeds.set(id, feed);
    feed.records.push(record);
    feed.bytes += record.bytes;
    feed.updatedAt = Date.now();
    this.#totalBytes += record.bytes;
    if (feed.records.length > MAX_ENTRIES_PER_FEED) this.#dropOldestRecord(feed);
    while (this.#totalBytes > MAX_FEED_BYTES) this.#dropOldestRecord(this.#selectFeedToTrim());
  }

  /** Returns the entries of feed `id` from `startPosition` on, oldest first. */
  listEntries(id: string, startPosition: number): FeedEntry[] {
    const records = this.#feeds.get(id)?.records ?? [];
    return records.filter(({ position }) => position >= startPosition).map(({ entry }) => entry);
  }

  #selectFeedToTrim(): FeedContents {
    const feeds = [...this.#feeds.values()];
    const staleBefore = Date.now() - STALE_AFTER_MS;
    const staleFeed = feeds.find(({ updatedAt }) => updatedAt < staleBefore);
    return staleFeed ?? feeds.reduce((largest, feed) => (feed.bytes > largest.bytes ? feed : largest));
  }

  #dropOldestRecord(feed: FeedContents): void {
    const bytes = feed.records.shift()?.bytes ?? 0;
    feed.bytes -= bytes;
    this.#totalBytes -= bytes;
    if (feed.records.length === 0) this.#feeds.delete(feed.id);
  }
}
