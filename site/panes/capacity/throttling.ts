import type { Bucket, Layout, Placement, Throttle, Trace } from "../../../jsbridge/contract/index.ts";
import type { PaneViewModel } from "../common/view-model.ts";

/** A token bucket, with the label of the table, GSI or partition that owns it. */
export interface NamedBucket extends Bucket {
  owner: string;
  kind: Throttle["kind"];
}

function isBalanceLow({ balance, size }: Bucket): boolean {
  return balance < size * 0.75;
}

/** Applies the selection of listWatchedBuckets to one table, its GSIs and their partitions. */
function listWatchedTableBuckets({ table, globalIndexes, ...tablePlacement }: Layout, trace?: Trace): NamedBucket[] {
  const hasConfiguredLimit = table.billingMode === "PROVISIONED" || table.definition.OnDemandThroughput !== undefined;
  const events = [...(trace?.charges ?? []), ...(trace?.throttles ?? [])]
    .filter((event) => event.table === table.name)
    // An LSI consumes its table's capacity.
    .map((event) => ({
      ...event,
      index: event.index !== null && Object.hasOwn(globalIndexes, event.index) ? event.index : null,
    }));
  const placements: [string | null, Placement][] = [[null, tablePlacement], ...Object.entries(globalIndexes)];

  return placements.flatMap(([index, placement]) =>
    (["read", "write"] as const).flatMap((kind) => {
      const owner = index ?? table.name;
      const bucketEvents = events.filter((event) => event.index === index && event.kind === kind);
      const hotPartitionIds = bucketEvents
        .filter((event) => "cause" in event && event.cause === "KeyRange")
        .map((event) => event.partition);
      const sharedBuckets =
        (hasConfiguredLimit && bucketEvents.length > 0) || isBalanceLow(placement[kind])
          ? [{ ...placement[kind], owner, kind }]
          : [];
      const partitionBuckets = placement.partitions
        .filter((partition) => hotPartitionIds.includes(partition.id) || isBalanceLow(partition[kind]))
        .map((partition) => ({ ...partition[kind], owner: `${owner} ${partition.id}`, kind }));
      return [...sharedBuckets, ...partitionBuckets];
    }),
  );
}

const MAX_BUCKETS = 5;

/**
 * Returns the token buckets to display: those with a user-configured rate that the request used, those of partitions
 * that throttled it, and any with a low balance. An on-demand table's other buckets are too large to visibly drain.
 */
export function listWatchedBuckets({ outcome, tables, status }: PaneViewModel): NamedBucket[] {
  if (!status.throttle) return [];
  return tables.flatMap(({ layout }) => listWatchedTableBuckets(layout, outcome?.trace)).slice(0, MAX_BUCKETS);
}
