import type { Body } from "../../contract/index.ts";
import { parseErrorBody } from "../common/errors.ts";
import { sleep } from "../common/event-loop.ts";
import type { Outcome } from "../common/json-codec.ts";
import { callControlMethod } from "./control-request.ts";
import type { FeedCursor, FeedEntry, FeedPage } from "./protocol.ts";

/** The delay between polls. It batches a busy application's requests, so a page redraws only a few times a second. */
const POLL_INTERVAL_MS = 150;
const IDLE_POLL_INTERVAL_MS = 4000;

export interface RequestBatch {
  /** The requests, oldest first. `at` is the time of the response, in epoch milliseconds. */
  outcomes: (Outcome & { at: number })[];
  /** The number of requests that the endpoint dropped from its feed, because they were too frequent or too large. */
  missed: number;
  /** Set if a route under `/_dynascope/` has changed a database, its faults or the report since the last batch. */
  hasOtherChanges?: true;
  /** The error of a failed poll. Polling continues, and resumes the feed when the endpoint responds again. */
  trouble?: Error;
}

/**
 * Yields the requests that applications send to `endpoint`, until `signal` aborts. The first batch is immediate and
 * empty. Every later request appears in `outcomes` or is counted in `missed`.
 */
export async function* watch(endpoint: string, signal?: AbortSignal): AsyncGenerator<RequestBatch> {
  let cursor: Partial<FeedCursor> = {};
  while (!signal?.aborted) {
    let batch: RequestBatch;
    let intervalMs = IDLE_POLL_INTERVAL_MS;
    try {
      const page: FeedPage = await callControlMethod(endpoint, "Watch", cursor, signal);
      if (!page.quiet) intervalMs = POLL_INTERVAL_MS;
      batch = { outcomes: page.entries.map(parseFeedEntry), missed: page.missed };
      if (cursor.feed && cursor.changeCount !== page.cursor.changeCount) batch.hasOtherChanges = true;
      cursor = page.cursor;
    } catch (error) {
      if (signal?.aborted) return;
      batch = { outcomes: [], missed: 0, trouble: error as Error };
    }
    yield batch;
    await sleep(intervalMs);
  }
}

function parseFeedEntry({ at, operation, request, status, body, trace }: FeedEntry): Outcome & { at: number } {
  const common = { at, operation, request: parseObjectOrEmpty(request), trace: JSON.parse(trace) };
  return status === 200
    ? { ...common, response: parseObjectOrEmpty(body) }
    : { ...common, error: parseErrorBody(parseObjectOrEmpty(body)) };
}

/** Parses a JSON object. Invalid JSON, which the feed can contain as a rejected request, becomes an empty object. */
function parseObjectOrEmpty(text: string): Body {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
