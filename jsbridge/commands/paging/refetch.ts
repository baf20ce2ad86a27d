import type { Outcome } from "../../client/index.ts";
import { fetchWithAutoPaging } from "./auto-paging.ts";
import { getContinuation, getPageList, mergePages, type Pages, pageCursors, type Requester } from "./pages.ts";

/**
 * Sends the request of `previous` again, and fetches as much of its result as `previous` has: every page if it reached
 * the last one, and otherwise pages until as many items have been read. The result has the same `request` object.
 */
export async function refetchPages(db: Requester, previous: Outcome): Promise<Outcome> {
  const continuation = getContinuation(previous);
  const cursor = pageCursors.get(previous.operation);
  const isTruncatedByMaxItems = continuation !== undefined && continuation.skip > 0;
  if (cursor && isTruncatedByMaxItems) {
    const paging = { maxItems: getPageList(previous).length, skip: 0 };
    return (await fetchWithAutoPaging(db, previous, cursor, paging, {})).outcome;
  }

  const minItemsRead = continuation ? previous.trace.itemsRead : Number.POSITIVE_INFINITY;
  const firstPage = await db.attempt(previous.operation, previous.request);
  const pages: Pages = [firstPage];
  let itemsRead = firstPage.trace.itemsRead;
  let next = getContinuation(firstPage);
  while (next && itemsRead < minItemsRead) {
    const page = await db.attempt(next.call.operation, next.call.request);
    pages.push(page);
    itemsRead += page.trace.itemsRead;
    next = getContinuation(page);
  }
  return mergePages(pages);
}
