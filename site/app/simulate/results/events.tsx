import { useState } from "preact/hooks";
import type { IndexReport, Split } from "../../../../jsbridge/contract/index.ts";
import { type ReportStrings, reportStrings } from "../../../strings/simulate-report.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Button } from "../../../ui/button.tsx";
import { formatElapsedTime } from "../charts/format.ts";

const COLLAPSED_EVENT_COUNT = 5;

/** Returns one event for each group of splits that have the same time and cause. */
function buildSplitEvents({ partitions }: IndexReport, t: ReportStrings) {
  const groups = new Map<string, [Split, number]>();
  for (const { split } of partitions) {
    if (!split) continue;
    const groupKey = `${split.at} ${split.cause}`;
    groups.set(groupKey, [split, (groups.get(groupKey)?.[1] ?? 0) + 1]);
  }
  return [...groups.values()].map(([split, count]) => ({
    at: split.at,
    text: count > 1 ? t.splits(count, t.splitCause[split.cause]) : t.oneSplit(split, t.splitCause[split.cause]),
  }));
}

function buildScalingEvents({ capacity }: IndexReport, seconds: number, t: ReportStrings) {
  return capacity.flatMap(({ scalings }, capacityKind) =>
    scalings
      .filter(({ at }) => at < seconds)
      .map(({ from, to, alarmAt, at }) => ({
        at,
        text: t.scaled(from, to, capacityKind ? "WCU" : "RCU", formatElapsedTime(alarmAt)),
      })),
  );
}

/** The partition splits and auto scaling events of a table or a GSI, in chronological order. */
export function EventList({ indexReport, seconds }: { indexReport: IndexReport; seconds: number }) {
  const t = useStrings(reportStrings);
  const [isExpanded, setIsExpanded] = useState(false);
  const events = [...buildScalingEvents(indexReport, seconds, t), ...buildSplitEvents(indexReport, t)].sort(
    (a, b) => a.at - b.at,
  );
  return (
    <div>
      <h4>{t.events}</h4>
      {events.length === 0 && <p class="muted">{t.noEvents}</p>}
      <ol class="run-events">
        {events.slice(0, isExpanded ? undefined : COLLAPSED_EVENT_COUNT).map(({ at, text }) => (
          <li key={`${at} ${text}`}>
            <span class="muted">{formatElapsedTime(at)}</span>
            {text}
          </li>
        ))}
      </ol>
      {events.length > COLLAPSED_EVENT_COUNT && (
        <Button small variant="quiet" aria-expanded={isExpanded} onClick={() => setIsExpanded(!isExpanded)}>
          {isExpanded ? t.fewer : t.more(events.length - COLLAPSED_EVENT_COUNT)}
        </Button>
      )}
    </div>
  );
}
