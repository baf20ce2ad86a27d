import { batch, computed, signal } from "@preact/signals";
import {
  fetchReportText,
  fetchServedDatabases,
  resetReport,
  type ServedDatabases,
  sleep,
} from "../../../jsbridge/client/index.ts";
import type { Pattern, RequestGroup, RequestReport } from "../../../jsbridge/contract/index.ts";
import { getFeed } from "../session/feed.ts";
import { defineSessionState, type Session } from "../session/session.ts";
import { waitUntil } from "../session/wait-until.ts";
import { buildGroupRows } from "./group-rows.ts";

const MIN_INTERVAL_MS = 700;
const MAX_INTERVAL_MS = 5000;
/** The interval as a multiple of the time that a fetch took, so that a large report slows neither the page nor the server. */
const INTERVAL_FACTOR = 8;

/** The endpoint's report of every request that an application has sent, whether or not the live feed showed it. */
class Summary {
  readonly #session: Session;
  readonly #reportText = signal<string>();
  /** Changes to restart the polling, which discards a response that may predate a reset. */
  readonly #resetCount = signal(0);

  readonly report = computed(
    (): RequestReport | undefined => JSON.parse(this.#reportText.value ?? "null") ?? undefined,
  );
  readonly rows = computed(() => (this.report.value ? buildGroupRows(this.report.value) : []));
  readonly served = signal<ServedDatabases>();
  /** The error of the last fetch, if it failed. `report` is then the last one that arrived. */
  readonly error = signal<unknown>();
  /** The report is fetched only while this is set. */
  readonly isVisible = signal(false);
  /** The key of the row whose example the user asked for last. */
  readonly selectedKey = signal<string>();
  /** The pattern that the user is about to save, and the group that it was made from. */
  readonly patternDraft = signal<{ pattern: Pattern; group: RequestGroup }>();

  constructor(session: Session) {
    this.#session = session;
    session.watch(() => {
      const [endpoint] = [session.connection.value?.endpoint, this.#resetCount.value];
      const controller = new AbortController();
      if (endpoint && this.isVisible.value) queueMicrotask(() => this.#pollReport(endpoint, controller.signal));
      return () => controller.abort();
    });
  }

  /** Starts the endpoint's report afresh, for every page that watches it, and empties the live list. */
  async reset(endpoint: string): Promise<void> {
    await resetReport(endpoint);
    batch(() => {
      getFeed(this.#session).clear();
      this.selectedKey.value = undefined;
      this.#resetCount.value += 1;
    });
  }

  /** Fetches the report after each update of the feed, because a sandbox is billed for each request. It never rejects. */
  async #pollReport(endpoint: string, signal: AbortSignal): Promise<void> {
    const feed = getFeed(this.#session);
    while (!signal.aborted) {
      const [updateCount, startTime] = [feed.updateCount.peek(), performance.now()];
      await this.#fetchReport(endpoint, signal);
      await sleep(
        Math.min(Math.max(INTERVAL_FACTOR * (performance.now() - startTime), MIN_INTERVAL_MS), MAX_INTERVAL_MS),
      );
      // The feed reports only its own database, whereas the report covers all isolated ones.
      const needsPolling = this.served.peek()?.isolate || this.error.peek() !== undefined;
      await waitUntil(
        () => feed.updateCount.value !== updateCount || (needsPolling && feed.connection.value === "live"),
      );
    }
  }

  async #fetchReport(endpoint: string, signal: AbortSignal): Promise<void> {
    try {
      const served = this.served.peek();
      const [reportText, nextServed] = await Promise.all([
        fetchReportText(endpoint, "examples", signal),
        served?.isolate === false ? served : fetchServedDatabases(endpoint, signal),
      ]);
      if (signal.aborted) return;
      batch(() => {
        this.#reportText.value = reportText;
        this.served.value = nextServed;
        this.error.value = undefined;
      });
    } catch (error) {
      if (!signal.aborted) this.error.value = error;
    }
  }
}

export const getSummary = defineSessionState((session) => new Summary(session));
