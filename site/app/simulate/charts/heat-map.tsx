import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { IndexReport, SimulationReport } from "../../../../jsbridge/contract/index.ts";
import { formatNumber } from "../../../strings/format.ts";
import { reportStrings } from "../../../strings/simulate-report.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { toCssPercentage } from "./format.ts";
import { roundCoordinate } from "./geometry.ts";
import {
  buildCellsPath,
  buildHeatMapRows,
  type CapacityKind,
  COLOUR_THRESHOLDS,
  getColourIndex,
  type HeatMapRow,
} from "./heat-map-rows.ts";
import { type Cursor, Hatch, Plot, UnitSquare } from "./plot.tsx";

const MAX_LABELS = 20;
const LABEL_HEIGHT = 14;

/** Caps `utilization` at 100%: a request may overdraw its token bucket briefly, but not on average. */
const formatUtilization = (utilization: number) =>
  utilization > 0 && utilization < 0.005 ? "<1%" : `${formatNumber(Math.min(utilization, 1) * 100, 0)}%`;

/** Each row's utilization in the frame under the cursor, or in the last frame if there is no cursor. */
function UtilizationLabels({ rows, cursor }: { rows: HeatMapRow[]; cursor: Cursor }) {
  return (
    <div class="heat-labels heat-utilization">
      {rows.map(({ id, utilization }) => (
        <span key={id}>{formatUtilization(utilization.at(cursor.value ?? -1) ?? 0)}</span>
      ))}
    </div>
  );
}

interface HeatMapProps {
  report: SimulationReport;
  indexReport: IndexReport;
  capacityKind: CapacityKind;
  cursor?: Cursor;
}

/** The utilization of each partition of a table or GSI over time, in key order. A row divides where a partition splits. */
export function HeatMap({ report, indexReport, capacityKind, cursor: sharedCursor }: HeatMapProps) {
  const t = useStrings(reportStrings);
  const localCursor = useSignal<number>();
  const cursor = sharedCursor ?? localCursor;
  const limit = report.partitionLimit[capacityKind];
  const rows = useMemo(
    () => buildHeatMapRows(report, indexReport.partitions, capacityKind, limit),
    [indexReport, capacityKind],
  );
  const hasLabels = rows.length <= MAX_LABELS;
  const height = Math.min(
    Math.max(rows.length * LABEL_HEIGHT, Math.min(rows.length * 24, 132), 36),
    MAX_LABELS * LABEL_HEIGHT,
  );
  const borders = rows
    .map(
      ({ splitTime }, index) =>
        `M${roundCoordinate(splitTime / report.seconds)} ${roundCoordinate(index / rows.length)}H1`,
    )
    .slice(1);

  function describeFrame(frame: number): string {
    const hottest = rows.reduce((best, row) =>
      (row.utilization[frame] ?? 0) > (best.utilization[frame] ?? 0) ? row : best,
    );
    return t.hottest(
      hottest.id,
      formatUtilization(hottest.utilization[frame] ?? 0),
      rows.some((row) => row.throttled[frame]),
    );
  }

  const caption = (
    <>
      <strong>{t.heat[capacityKind]}</strong>
      <span class="legend-entry">
        0
        <span class="heat-scale">
          {COLOUR_THRESHOLDS.map((threshold, index) => (
            <i key={threshold} class={`heat-${index}`} />
          ))}
        </span>
        {t.limit(limit, capacityKind)}
      </span>
      <span class="legend-entry">
        <i class="heat-throttled" />
        {t.throttled}
      </span>
      {rows.some(({ splitTime }) => splitTime > 0) && (
        <span class="legend-entry">
          <i class="heat-split" />
          {t.split}
        </span>
      )}
      {rows.length < indexReport.partitions.length && <span>{t.grouped(indexReport.partitions.length)}</span>}
    </>
  );
  return (
    <Plot
      timeline={report}
      cursor={cursor}
      label={`${indexReport.index ?? indexReport.table}: ${t.heat[capacityKind]}`}
      describeFrame={describeFrame}
      hideTooltip={hasLabels}
      height={height}
      caption={caption}
      left={<div class="heat-labels">{hasLabels && rows.map(({ id }) => <span key={id}>{id}</span>)}</div>}
      right={hasLabels && <UtilizationLabels rows={rows} cursor={cursor} />}
    >
      <UnitSquare>
        <rect class="heat-idle" width="1" height="1" />
        {COLOUR_THRESHOLDS.map((threshold, index) => (
          <path
            key={threshold}
            class={`heat-${index}`}
            d={buildCellsPath(report, rows, (row, frame) => getColourIndex(row.utilization[frame] ?? 0) === index)}
          />
        ))}
      </UnitSquare>
      <Hatch class="hatch-heat" path={buildCellsPath(report, rows, (row, frame) => row.throttled[frame] ?? false)} />
      <UnitSquare>
        <path class={hasLabels ? "heat-borders" : "heat-borders thin"} d={borders.join("")} />
      </UnitSquare>
      {rows.map(
        ({ id, splitTime }, index) =>
          splitTime > 0 && (
            <i
              key={id}
              class="heat-split"
              style={{ left: toCssPercentage(splitTime / report.seconds), top: toCssPercentage(index / rows.length) }}
            />
          ),
      )}
    </Plot>
  );
}
