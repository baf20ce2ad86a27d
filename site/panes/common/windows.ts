import type { Database } from "../../../jsbridge/client/index.ts";
import type {
  KeyedSummary,
  Layout,
  Partition,
  PartitionPage,
  Position,
  Trace,
  Visit,
} from "../../../jsbridge/contract/index.ts";
import { listWriteEffects } from "./marks.ts";
import {
  getItemTotals,
  HASH_DIGITS,
  type IndexInfo,
  listPartitionMaps,
  type PartitionMap,
  selectFeaturedPartitions,
} from "./partition-maps.ts";
import type { PartitionWindow } from "./view-model.ts";

/** A partition with at most this many items is shown in full. */
const MAX_ITEMS_SHOWN_IN_FULL = 12;

/** Reports whether each item collection has one item, as in a table with no sort key. Such items share one row. */
export function hasSingleItemCollections({ index, summary }: { index: string | null; summary: KeyedSummary }): boolean {
  return index === null && summary.sortKey.length === 0;
}

/** Reports whether `window` has an item at exactly `position`. */
export function containsPosition(window: PartitionPage, position: Position): boolean {
  return window.collections.some(({ items }) => items.some((item) => item.position === position));
}

/** Reports whether `position` is in a key range that the window loaded, even if it has no item, as after a delete. */
function coversPosition({ collections, next }: PartitionPage, position: Position): boolean {
  const collection = collections.findLast(({ start }) => start <= position);
  return position < (collection?.next ?? next ?? "g");
}

/** The partition, and the table or index in it, to load a window from. */
interface WindowTarget {
  partitionMap: PartitionMap;
  indexInfo: IndexInfo;
  partition: Partition;
}

/** Returns the first position in the target that the request returned, wrote or read, in that order of preference. */
function findAnchor(
  { partitionMap: { table }, indexInfo: { index }, partition }: WindowTarget,
  trace?: Trace,
): Position | undefined {
  if (!trace) return undefined;
  const isInPartition = (position?: Position) =>
    position !== undefined && partition.from <= position && position < partition.to;
  const isSameIndex = (visit?: Visit) => visit?.table === table && visit.index === index;
  const isVisited = trace.partitions.some((visit) => isSameIndex(visit) && visit.id === partition.id);
  const firstReturnedIndex = isVisited
    ? trace.returned.findIndex(({ visit, position }) => isSameIndex(trace.partitions[visit]) && isInPartition(position))
    : -1;
  // A descending read returns items in reverse display order, so the lowest of the first few positions is the anchor.
  const returned =
    firstReturnedIndex < 0
      ? []
      : trace.returned
          .slice(firstReturnedIndex, firstReturnedIndex + 4)
          .filter(({ visit }) => isSameIndex(trace.partitions[visit]));
  return [
    ...returned.map(({ position }) => position).sort(),
    ...listWriteEffects({ table, index }, trace.writes).flatMap(({ after, before }) => [
      after?.position,
      before?.position,
    ]),
    ...trace.partitions.filter(isSameIndex).map(({ ranges }) => ranges[0]?.from),
  ].find(isInPartition);
}

/** Loads a small window on the target's items. If `anchor` is given, the window covers that position. */
export async function loadWindow(
  db: Database,
  { partitionMap, indexInfo, partition }: WindowTarget,
  anchor?: Position,
): Promise<PartitionWindow> {
  const partitionRef = { table: partitionMap.table, index: indexInfo.index, partition: partition.id };
  const { itemCount } = getItemTotals(partition, partitionMap, indexInfo);
  if (itemCount === 0) return { ...partitionRef, collections: [] };
  const isShownInFull = itemCount <= MAX_ITEMS_SHOWN_IN_FULL || hasSingleItemCollections(indexInfo);
  const size = isShownInFull
    ? { collections: MAX_ITEMS_SHOWN_IN_FULL, items: MAX_ITEMS_SHOWN_IN_FULL }
    : { collections: 3, items: anchor ? 6 : 3 };
  const loadFrom = async (from?: Position) => ({
    ...partitionRef,
    from,
    ...(await db.ask("window", { ...partitionRef, ...size, from })),
  });

  const firstWindow = await loadFrom();
  if (!anchor || coversPosition(firstWindow, anchor)) return firstWindow;
  const collectionStart = anchor.slice(0, HASH_DIGITS);
  if (collectionStart > partition.from) {
    const collectionWindow = await loadFrom(collectionStart);
    if (coversPosition(collectionWindow, anchor)) return collectionWindow;
  }
  return loadFrom(anchor);
}

/** Loads a window on the table and each index in every partition that is shown as a card. */
export function loadWindows(db: Database, layout: Layout, trace?: Trace): Promise<PartitionWindow[]> {
  const targets = listPartitionMaps(layout).flatMap((partitionMap) =>
    selectFeaturedPartitions(partitionMap, trace).flatMap((partition) =>
      partitionMap.indexes.map((indexInfo) => ({ partitionMap, indexInfo, partition })),
    ),
  );
  return Promise.all(targets.map((target) => loadWindow(db, target, findAnchor(target, trace))));
}
