import { useEffect, useRef, useState } from "preact/hooks";
import type { Outcome } from "../../../jsbridge/client/index.ts";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import { fetchAll, fetchNext, getPageList, type Requester } from "../../../jsbridge/commands/index.ts";
import { resultStrings } from "../../strings/results.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import type { Sorter } from "./sorting.ts";

export interface Paging {
  /** Fetches further pages, and sorts the fetched rows. */
  db: Requester & Sorter;
  /** Receives the outcome with the new pages merged into it. */
  onFetched: (outcome: Outcome) => void;
}

/** Fetching stops at this many rows, because all of them stay in memory. */
const MAX_ROWS = 200_000;

/** Buttons that fetch the next page, or all remaining pages, of `outcome`. */
export function Pager({ outcome, paging: { db, onFetched } }: { outcome: Outcome; paging: Paging }) {
  const t = useStrings(resultStrings);
  const [fetchedCount, setFetchedCount] = useState<number>();
  const [errorMessage, setErrorMessage] = useState<string>();
  const activeController = useRef<AbortController>(null);
  useEffect(
    () => () => {
      activeController.current?.abort();
      activeController.current = null;
    },
    [outcome],
  );

  async function fetchMore(fetchesAllPages: boolean) {
    if (activeController.current) return;
    const controller = new AbortController();
    activeController.current = controller;
    function onProgress({ done }: { done: number }) {
      setFetchedCount(done);
      if (done >= MAX_ROWS) controller.abort();
    }
    try {
      if (fetchesAllPages) setFetchedCount(getPageList(outcome).length);
      const merged = await (fetchesAllPages
        ? fetchAll(db, outcome, { signal: controller.signal, onProgress })
        : fetchNext(db, outcome));
      setErrorMessage(merged.stoppedBy && `${merged.stoppedBy.name}: ${merged.stoppedBy.message}`);
      // The result is discarded if `outcome` was replaced during the fetch.
      if (activeController.current === controller) onFetched(merged);
    } catch (error) {
      setErrorMessage(getErrorMessage(error));
    }
    activeController.current = null;
    setFetchedCount(undefined);
  }

  if (fetchedCount !== undefined) {
    return (
      <div class="pane-foot">
        <ProgressBar label={t.fetching} done={fetchedCount} onCancel={() => activeController.current?.abort()} />
      </div>
    );
  }
  const isFull = getPageList(outcome).length >= MAX_ROWS;
  return (
    <div class="pane-foot row">
      <Button small disabled={isFull} onClick={() => fetchMore(false)}>
        {t.nextPage}
      </Button>
      <Button small disabled={isFull} onClick={() => fetchMore(true)}>
        {t.fetchAll}
      </Button>
      {errorMessage ? (
        <span class="truncate pager-failure" role="alert" title={errorMessage}>
          {errorMessage}
        </span>
      ) : (
        <span class="muted">{isFull ? t.gridFull : t.stoppedBy[outcome.trace.stop ?? "end"]}</span>
      )}
    </div>
  );
}
