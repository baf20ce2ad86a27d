import type { FeedCursor, FeedPage, RawReply } from "../client/index.ts";
import { FeedBuffer, MAX_FEED_BYTES } from "./feed-buffer.ts";

/** How long a long poll waits for a request. It is shorter than the idle timeout of proxies. */
const POLL_TIMEOUT_MS = 20_000;
/** How long tracing stays on after a poll returns, so that no request is missed before the next poll. */
const GRACE_PERIOD_MS = 10_000;
/** Each waiting poll uses memory, so the oldest returns early when there are more than this. */
const MAX_PENDING_POLLS = 32;

const decoder = new TextDecoder();

/** A bounded buffer of applications' latest requests, which pages read by long polling. It fills only while watched. */
export class RequestFeed {
  readonly #id = crypto.randomUUID();
  readonly #pendingPolls = new Set<() => void>();
  readonly #buffer: FeedBuffer;
  #nextPosition = 0;
  #changeCount = 0;
  #watchedUntil = 0;
  #lastActivityTime = 0;
  readonly #idleTimeoutMs: number;

  /**
   * After `idleTimeoutMs` without a request, polls return immediately, since a Durable Object is billed while
   * one waits. Feeds that are given the same `buffer` share its memory.
   */
  constructor(idleTimeoutMs = Number.POSITIVE_INFINITY, buffer = new FeedBuffer()) {
    this.#buffer = buffer;
    this.#idleTimeoutMs = idleTimeoutMs;
  }

  get isWatched(): boolean {
    return this.#pendingPolls.size > 0 || Date.now() < this.#watchedUntil;
  }

  /** Adds a request and its reply. One that has no trace or is too large is not stored, and counts as missed. */
  record(operation: string, request: Uint8Array, { status, body, trace }: RawReply): void {
    const position = this.#nextPosition;
    this.#nextPosition++;
    this.#lastActivityTime = Date.now();
    const bytes = request.length + body.length + trace.length;
    if (trace.length > 0 && bytes <= MAX_FEED_BYTES) {
      const texts = { request: decoder.decode(request), body: decoder.decode(body), trace: decoder.decode(trace) };
      this.#buffer.add(this.#id, { position, bytes, entry: { at: Date.now(), operation, status, ...texts } });
    }
    this.releasePolls();
  }

  /** Tells the readers of a change that no DynamoDB request made. */
  recordChange(): void {
    this.#changeCount++;
    this.releasePolls();
  }

  /**
   * Returns the entries after the cursor, waiting up to `POLL_TIMEOUT_MS` if there are none. Without a cursor it
   * returns only the current cursor. A cursor from before a restart has another `feed` ID, and reads from the start.
   */
  async read({ feed, next = 0, changeCount = 0 }: Partial<FeedCursor>): Promise<FeedPage> {
    if (feed === undefined) this.#lastActivityTime = Date.now();
    const quiet = Date.now() - this.#lastActivityTime > this.#idleTimeoutMs;
    const isUpToDate = feed === this.#id && next >= this.#nextPosition && changeCount >= this.#changeCount;
    if (!quiet && isUpToDate) await this.#waitForRequest();
    this.#watchedUntil = Date.now() + GRACE_PERIOD_MS;
    const cursorPosition = feed === this.#id ? next : 0;
    const startPosition = feed === undefined ? this.#nextPosition : Math.min(cursorPosition, this.#nextPosition);
    const entries = this.#buffer.listEntries(this.#id, startPosition);
    return {
      cursor: { feed: this.#id, next: this.#nextPosition, changeCount: this.#changeCount },
      entries,
      missed: this.#nextPosition - startPosition - entries.length,
      quiet,
    };
  }

  /** Makes every pending `read` return now. */
  releasePolls(): void {
    for (const releasePoll of this.#pendingPolls) releasePoll();
  }

  #waitForRequest(): Promise<void> {
    return new Promise((resolve) => {
      const releasePoll = () => {
        clearTimeout(timer);
        this.#pendingPolls.delete(releasePoll);
        this.#watchedUntil = Date.now() + GRACE_PERIOD_MS;
        resolve();
      };
      const timer = setTimeout(releasePoll, POLL_TIMEOUT_MS);
      this.#pendingPolls.add(releasePoll);
      const [releaseOldestPoll] = this.#pendingPolls;
      if (this.#pendingPolls.size > MAX_PENDING_POLLS) releaseOldestPoll?.();
    });
  }
}
