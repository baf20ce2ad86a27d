import type { CapacityReport } from "../../../../jsbridge/contract/index.ts";
import { reportStrings } from "../../../strings/simulate-report.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { buildStepArea, buildStepLine, roundAxisMax, roundCoordinate, type Timeline } from "./geometry.ts";
import { type Cursor, formatFrameValues, Legend, Plot, UnitSquare, ValueAxis } from "./plot.tsx";

interface CapacityChartProps {
  timeline: Timeline;
  capacity: CapacityReport;
  title: string;
  cursor: Cursor;
}

/** Provisioned, requested and consumed capacity over time. A band marks each delay between an alarm and auto scaling. */
export function CapacityChart({ timeline, capacity, title, cursor }: CapacityChartProps) {
  const t = useStrings(reportStrings);
  const { demanded, consumed, provisioned, scalings } = capacity;
  const axisMax = roundAxisMax(Math.max(...demanded, ...provisioned) * 1.05);
  const entries = [
    { swatch: "served", label: t.consumed, series: consumed },
    { swatch: "demanded", label: t.demanded, series: demanded },
    { swatch: "provisioned", label: t.provisioned, series: provisioned },
  ];
  const getX = (second: number) => roundCoordinate(Math.min(1, second / timeline.seconds));
  const scalingDelayPath = scalings
    .map(({ alarmAt, at }) => `M${getX(alarmAt)} 0H${getX(at)}V1H${getX(alarmAt)}Z`)
    .join("");
  return (
    <Plot
      timeline={timeline}
      cursor={cursor}
      label={title}
      describeFrame={(frame) => formatFrameValues(entries, frame)}
      height={112}
      caption={
        <Legend
          title={title}
          entries={scalingDelayPath ? [...entries, { swatch: "waiting", label: t.waiting }] : entries}
        />
      }
      left={<ValueAxis axisMax={axisMax} />}
    >
      <UnitSquare>
        <path class="area-waiting" d={scalingDelayPath} />
        <path class="area-served" d={buildStepArea(timeline, consumed, axisMax)} />
        <path class="line-demanded" d={buildStepLine(timeline, demanded, axisMax)} />
        <path class="line-provisioned" d={buildStepLine(timeline, provisioned, axisMax)} />
      </UnitSquare>
    </Plot>
  );
}

/** The remaining burst capacity over time, which explains why throttling starts later than the overload. */
export function BurstChart({ timeline, capacity: { burst }, title, cursor }: CapacityChartProps) {
  const axisMax = roundAxisMax(Math.max(...burst));
  const entries = [{ swatch: "burst", label: useStrings(reportStrings).unitsLeft, series: burst }];
  return (
    <Plot
      timeline={timeline}
      cursor={cursor}
      label={title}
      describeFrame={(frame) => formatFrameValues(entries, frame)}
      height={48}
      caption={<Legend title={title} entries={entries} />}
      left={<ValueAxis axisMax={axisMax} />}
    >
      <UnitSquare>
        <path class="area-burst" d={buildStepArea(timeline, burst, axisMax)} />
      </UnitSquare>
    </Plot>
  );
}
