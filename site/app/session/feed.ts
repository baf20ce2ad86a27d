import { signal } from "@preact/signals";
import { type Outcome, watch } from "../../../jsbridge/client/index.ts";
import type { Run } from "./results.ts";
import { defineSessionState, type Session } from "./session.ts";

const MAX_FEED_RUNS = 100;

type FeedConnection = "connecting" | "live" | "busy" | "unreachable" | "deleted";

const CONNECTION_BY_ERROR_NAME = new Map<string, FeedConnection>([
  ["SandboxNotFoundException", "deleted"],
  ["ServiceUnavailable", "busy"],
  ["RequestLimitExceeded", "busy"],
]);

/** The requests that the user's application has sent to a session's endpoint. */
class Feed {
  readonly #session: Session;
  /** Newest first. */
  readonly runs = signal<Run[]>([]);
  /** The number of requests that the endpoint could not report, because they came too fast or were too large. */
  readonly missedCount = signal(0);
  readonly connection = signal<FeedConnection>("connecting");
  /** Increases whenever requests have arrived, or the endpoint's state or `connection` has changed. */
  readonly updateCount = signal(0);
  /** Whether the panes show each new request automatically. */
  readonly isFollowing = signal(true);

  constructor(session: Session) {
    this.#session = session;
    session.watch(() => {
      const endpoint = session.connection.value?.endpoint;
      const controller = new AbortController();
      if (endpoint) this.#receiveRequests(endpoint, controller.signal).catch(session.reportError);
      return () => controller.abort();
    });
    // Following stops when the user runs a request, or the application's next request would replace that result.
    session.watch(() => {
      if (session.results.runController.value) this.isFollowing.value = false;
    });
  }

  setFollowing(enabled: boolean): void {
    this.isFollowing.value = enabled;
    const [newest] = this.runs.peek();
    if (enabled && newest) this.#session.results.show(newest);
  }

  clear(): void {
    this.runs.value = [];
    this.missedCount.value = 0;
  }

  async #receiveRequests(endpoint: string, signal: AbortSignal): Promise<void> {
    const session = this.#session;
    for await (const { outcomes, missed, hasOtherChanges, trouble } of watch(endpoint, signal)) {
      const hasUpdates = outcomes.length + missed > 0 || hasOtherChanges;
      // The error is ignored, because the next batch reports an unreachable endpoint.
      if (hasUpdates) await session.refresh().catch(() => {});
      if (signal.aborted) return;
      const newRuns = buildRuns(outcomes, session.status.peek()?.dataVersion).reverse();
      this.runs.value = [...newRuns, ...this.runs.peek()].slice(0, MAX_FEED_RUNS);
      this.missedCount.value += missed;
      const connection = trouble ? (CONNECTION_BY_ERROR_NAME.get(trouble.name) ?? "unreachable") : "live";
      if (hasUpdates || connection !== this.connection.peek()) this.updateCount.value += 1;
      this.connection.value = connection;
      if (connection === "deleted") return session.warnOfError(trouble);
      if (newRuns[0] && this.isFollowing.peek()) session.results.show(newRuns[0]);
    }
  }
}

/**
 * Wraps each outcome in its own run. Only the last write and the outcomes after it get the current `dataVersion`,
 * because the earlier ones saw older data.
 */
function buildRuns(outcomes: Outcome[], dataVersion?: number): Run[] {
  const lastWriteIndex = outcomes.findLastIndex(({ trace }) => trace.writes.length > 0);
  return outcomes.map((outcome, index) => ({
    outcomes: [outcome],
    shownIndex: 0,
    isWatched: true,
    dataVersion: index >= lastWriteIndex ? dataVersion : undefined,
  }));
}

/** Returns the session's feed. The first call starts watching the endpoint. */
export const getFeed = defineSessionState((session) => new Feed(session));
