import type { Trace } from "../../../jsbridge/contract/index.ts";
import { partitionStrings } from "../../strings/partitions.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { containsIndex, listVisits, type PartitionMap } from "../common/partition-maps.ts";

const states = ["untouched", "filtered", "returned", "throttled"] as const;
export type BarState = (typeof states)[number];

const OVERVIEW_HEIGHT = 44;
const MAX_BAR_HEIGHT = 34;

/**
 * Builds the SVG paths of a bar chart with one bar per partition. A bar is one unit wide, its height shows the item count,
 * and a tick below it means that the request accessed it. Bars in the same state share a path, so there are at most four.
 */
export function buildOverviewPaths(partitionMap: PartitionMap, trace?: Trace): { state: BarState; path: string }[] {
  const stateById = new Map<string, BarState>();
  for (const { id, itemsReturned } of listVisits(partitionMap, trace)) {
    const isReturnedOrWritten = itemsReturned > 0 || trace?.method === "write" || stateById.get(id) === "returned";
    stateById.set(id, isReturnedOrWritten ? "returned" : "filtered");
  }
  for (const throttle of trace?.throttles ?? [])
    if (containsIndex(partitionMap, throttle)) stateById.set(throttle.partition, "throttled");

  const maxItemCount = Math.max(1, ...partitionMap.partitions.map(({ itemCount }) => itemCount));
  const width = partitionMap.partitions.length > 200 ? 1 : 0.85;
  const bars = partitionMap.partitions.map(({ id, itemCount }, x) => {
    const height = 3 + Math.round(((MAX_BAR_HEIGHT - 3) * itemCount) / maxItemCount);
    const tick = stateById.has(id) ? `M${x} ${MAX_BAR_HEIGHT + 4}h${width}v5H${x}z` : "";
    return {
      state: stateById.get(id) ?? "untouched",
      path: `M${x} ${MAX_BAR_HEIGHT}h${width}v-${height}H${x}z${tick}`,
    };
  });
  return states
    .map((state) => ({ state, path: bars.map((bar) => (bar.state === state ? bar.path : "")).join("") }))
    .filter(({ path }) => path);
}

interface OverviewProps {
  partitionMap: PartitionMap;
  trace?: Trace;
  onOpen?: (partition: string) => void;
}

/** A bar chart of all partitions, for a partition map that has too many to show as cards. */
export function Overview({ partitionMap, trace, onOpen }: OverviewProps) {
  const t = useStrings(partitionStrings);
  const count = partitionMap.partitions.length;
  const accessedCount = new Set(listVisits(partitionMap, trace).map(({ id }) => id)).size;
  function openClickedPartition(event: MouseEvent & { currentTarget: Element }) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const partition = partitionMap.partitions[Math.floor(((event.clientX - left) / width) * count)];
    if (partition) onOpen?.(partition.id);
  }
  return (
    <figure class="overview">
      <svg
        viewBox={`0 0 ${count} ${OVERVIEW_HEIGHT}`}
        preserveAspectRatio="none"
        aria-hidden="true"
        onClick={openClickedPartition}
      >
        {buildOverviewPaths(partitionMap, trace).map(({ state, path }) => (
          <path key={state} class={state} d={path} />
        ))}
      </svg>
      <figcaption class="muted">{t.overview(count, accessedCount)}</figcaption>
    </figure>
  );
}
