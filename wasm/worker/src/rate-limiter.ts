import { HttpError } from "../../../jsbridge/server/index.ts";

/** Transferring or processing this many bytes counts as one more request. */
const BYTES_PER_REQUEST = 64 * 1024;
/** The bucket holds this many seconds' worth of tokens. */
const BURST_SECONDS = 4;

/**
 * A token bucket that limits a sandbox's request rate. A request takes one token before it runs. Its bytes are charged
 * afterwards, which can make the balance negative.
 */
export class RateLimiter {
  readonly #requestsPerSecond: number;
  #balance: number;
  #refilledAt = Date.now();

  constructor(requestsPerSecond: number) {
    this.#requestsPerSecond = requestsPerSecond;
    this.#balance = requestsPerSecond * BURST_SECONDS;
  }

  /** Takes one token, or throws RequestLimitExceeded if there is none. */
  admitRequest(): void {
    const now = Date.now();
    const newTokens = ((now - this.#refilledAt) / 1000) * this.#requestsPerSecond;
    this.#balance = Math.min(this.#balance + newTokens, this.#requestsPerSecond * BURST_SECONDS);
    this.#refilledAt = now;
    if (this.#balance < 1) {
      // The AWS SDKs retry an error of this name, with backoff.
      const limit = `${this.#requestsPerSecond} requests a second, where every 64 KB transferred or loaded counts as one more`;
      throw new HttpError(400, "RequestLimitExceeded", `This sandbox has exceeded its limit of ${limit}.`);
    }
    this.#balance--;
  }

  chargeBytes(byteCount: number): void {
    this.#balance -= Math.floor(byteCount / BYTES_PER_REQUEST);
  }
}
