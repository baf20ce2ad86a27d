/** Fetches further pages of a paged request, and merges pages into one outcome. */

import type { Database, LongRunningOptions, Outcome, SerializedError } from "../../client/index.ts";
import type { Call, Trace } from "../../contract/index.ts";
import { isRecord } from "../../values/index.ts";
import { decodeToken } from "./starting-token.ts";

export type Requester = Pick<Database, "attempt">;

/** The names of the members through which an operation pages. */
export interface PageCursor {
  /** The request member that holds the start position. */
  input: string;
  /** The response member that holds the next start position. */
  output: string;
  /** The response member that holds the page's list. */
  list: string;
  /** Whether the AWS CLI fetches every page automatically. */
  automatic?: boolean;
}

const itemCursor = { input: "ExclusiveStartKey", output: "LastEvaluatedKey", list: "Items", automatic: true };

export const pageCursors = new Map<string, PageCursor>([
  ["Query", itemCursor],
  ["Scan", itemCursor],
  [
    "ListTables",
    { input: "ExclusiveStartTableName", output: "LastEvaluatedTableName", list: "TableNames", automatic: true },
  ],
  ["ListTagsOfResource", { input: "NextToken", output: "NextToken", list: "Tags", automatic: true }],
  [
    "ListBackups",
    { input: "ExclusiveStartBackupArn", output: "LastEvaluatedBackupArn", list: "BackupSummaries", automatic: true },
  ],
  ["ListContributorInsights", { input: "NextToken", output: "NextToken", list: "ContributorInsightsSummaries" }],
  ["ExecuteStatement", { input: "NextToken", output: "NextToken", list: "Items" }],
  ["ListStreams", { input: "ExclusiveStartStreamArn", output: "LastEvaluatedStreamArn", list: "Streams" }],
]);

/** Returns the request for the page after `outcome`, or undefined after the last page or a failure. */
export function getNextPageCall(outcome: Outcome): Call | undefined {
  return getContinuation(outcome)?.call;
}

export function hasMore(outcome: Outcome): boolean {
  return getContinuation(outcome) !== undefined;
}

/**
 * Returns the request for the next page, and the number of its items to skip. `skip` is positive when `--max-items`
 * truncated the response in the middle of a page.
 */
export function getContinuation({ operation, request, response }: Outcome): { call: Call; skip: number } | undefined {
  const cursor = pageCursors.get(operation);
  if (!cursor || !response) return undefined;
  const position =
    cursor.automatic && typeof response.NextToken === "string" && decodeToken(response.NextToken, cursor.input);
  const start = position ? position.start : response[cursor.output];
  if (!position && !start) return undefined;
  const { [cursor.input]: _previous, ...rest } = request;
  return {
    call: { operation, request: start ? { ...rest, [cursor.input]: start } : rest },
    skip: position ? position.skip : 0,
  };
}

/** If a page fails, for example by throttling, the outcome keeps the earlier pages and `stoppedBy` is the error. */
export type FetchedOutcome = Outcome & { stoppedBy?: SerializedError };

/** Returns `outcome` merged with its next page. */
export function fetchNext(db: Requester, outcome: Outcome): Promise<FetchedOutcome> {
  return fetchPages(db, outcome, 1, {});
}

/**
 * Returns `outcome` merged with all remaining pages. Aborting keeps the pages fetched so far, and `hasMore` stays true.
 */
export function fetchAll(db: Requester, outcome: Outcome, options: LongRunningOptions = {}): Promise<FetchedOutcome> {
  return fetchPages(db, outcome, Number.POSITIVE_INFINITY, options);
}

async function fetchPages(
  db: Requester,
  first: Outcome,
  maxPages: number,
  { signal, onProgress }: LongRunningOptions,
): Promise<FetchedOutcome> {
  const pages: Pages = [first];
  let done = getPageList(first).length;
  let failedPage: Outcome | undefined;
  for (let next = getContinuation(first); next && pages.length <= maxPages && !signal?.aborted; ) {
    const page = sliceList(await db.attempt(next.call.operation, next.call.request), next.skip);
    if (page.error) {
      failedPage = page;
      break;
    }
    pages.push(page);
    done += getPageList(page).length;
    onProgress?.({ done });
    next = getContinuation(page);
  }
  const merged = mergePages(pages);
  // A page that `--max-items` truncated is read twice, but its items count once.
  if (merged.response?.Items && "Count" in merged.response) merged.response.Count = done;
  if (!failedPage) return merged;
  return { ...merged, trace: mergeTraces(merged.trace, [merged.trace, failedPage.trace]), stoppedBy: failedPage.error };
}

/** Returns the list in a paged response, such as its `Items`, or an empty array. */
export function getPageList({ operation, response }: Outcome): unknown[] {
  const list = response?.[pageCursors.get(operation)?.list ?? ""];
  return Array.isArray(list) ? list : [];
}

/**
 * Returns `page` with its list sliced from `from` to `to`. The trace still shows everything that it read and consumed.
 */
export function sliceList(page: Outcome, from: number, to?: number): Outcome {
  const member = pageCursors.get(page.operation)?.list;
  if (!member || !page.response?.[member] || (from === 0 && to === undefined)) return page;
  const trace = { ...page.trace, returned: page.trace.returned.slice(from, to) };
  return { ...page, trace, response: { ...page.response, [member]: getPageList(page).slice(from, to) } };
}

export type Pages = [Outcome, ...Outcome[]];

/** Concatenates the lists, and sums the counts and the capacity. The last page supplies the cursor or the error. */
export function mergePages(pages: Pages): Outcome {
  const [{ operation, request }] = pages;
  const last = pages.at(-1) ?? pages[0];
  const trace = mergeTraces(
    last.trace,
    pages.map((page) => page.trace),
  );
  if (last.error) return { operation, request, error: last.error, trace };
  const response = { ...last.response };
  const list = pageCursors.get(operation)?.list;
  if (list && list in response) response[list] = pages.flatMap(getPageList);
  for (const member of ["Count", "ScannedCount", "ConsumedCapacity"]) {
    if (member in response) response[member] = pages.map((page) => page.response?.[member]).reduce(sumValues);
  }
  return { operation, request, response, trace };
}

/** Adds two numbers, or two objects member by member. For other values it returns the first that is present. */
function sumValues(a: unknown, b: unknown): unknown {
  if (typeof a === "number" && typeof b === "number") return a + b;
  if (!isRecord(a) || !isRecord(b)) return a ?? b;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((member) => [member, sumValues(a[member], b[member])]));
}

/** Concatenates `traces`. The members that do not accumulate come from `last`. */
function mergeTraces(last: Trace, traces: Trace[]): Trace {
  let visitCount = 0;
  const returned = traces.flatMap((trace) => {
    const visitOffset = visitCount;
    visitCount += trace.partitions.length;
    return visitOffset === 0
      ? trace.returned
      : trace.returned.map((item) => ({ ...item, visit: item.visit + visitOffset }));
  });
  const fault = traces.findLast((trace) => trace.fault)?.fault;
  return {
    ...last,
    method: traces[0]?.method ?? last.method,
    readUnits: traces.reduce((units, trace) => units + trace.readUnits, 0),
    itemsRead: traces.reduce((count, trace) => count + trace.itemsRead, 0),
    partitions: traces.flatMap((trace) => trace.partitions),
    charges: traces.flatMap((trace) => trace.charges),
    returned,
    splits: traces.flatMap((trace) => trace.splits),
    throttles: traces.flatMap((trace) => trace.throttles),
    ...(fault && { fault }),
    ...(traces.some((trace) => trace.lagging) && { lagging: true }),
  };
}
