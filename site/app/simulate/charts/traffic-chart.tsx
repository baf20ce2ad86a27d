import { useSignal } from "@preact/signals";
import type { LoadReport, SimulationReport } from "../../../../jsbridge/contract/index.ts";
import { reportStrings } from "../../../strings/simulate-report.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { buildStepArea, buildStepLine, roundAxisMax, sumSeries } from "./geometry.ts";
import { type Cursor, formatFrameValues, Hatch, Legend, Plot, UnitSquare, ValueAxis } from "./plot.tsx";

const sumOutcome = ({ loads }: SimulationReport, outcome: keyof LoadReport["series"]) =>
  sumSeries(loads.map(({ series }) => series[outcome]));

const sumOffered = (report: SimulationReport) => sumSeries(report.loads.flatMap(({ series }) => Object.values(series)));

export const getPeakRate = (report: SimulationReport) => Math.max(0, ...sumOffered(report));

interface TrafficChartProps {
  report: SimulationReport;
  /** The rate that the value axis must include, so that two charts can share a scale. */
  peakRate?: number;
  cursor?: Cursor;
}

/** Requests per second, with throttled requests stacked on served ones. */
export function TrafficChart({ report, peakRate = getPeakRate(report), cursor: sharedCursor }: TrafficChartProps) {
  const t = useStrings(reportStrings);
  const localCursor = useSignal<number>();
  const cursor = sharedCursor ?? localCursor;
  const axisMax = roundAxisMax(peakRate);
  const served = sumOutcome(report, "served");
  const throttled = sumOutcome(report, "throttled");
  const rejected = sumOutcome(report, "rejected");
  const servedAndThrottledPath = buildStepArea(report, sumSeries([served, throttled]), axisMax);
  const entries = [
    { swatch: "served", label: t.served, series: served },
    { swatch: "throttled", label: t.throttled, series: throttled },
    ...(rejected.some(Boolean) ? [{ swatch: "rejected", label: t.rejected, series: rejected }] : []),
  ];
  return (
    <Plot
      timeline={report}
      cursor={cursor}
      label={t.requestsPerSecond}
      describeFrame={(frame) => formatFrameValues(entries, frame)}
      height={112}
      caption={<Legend title={t.requestsPerSecond} entries={entries} />}
      left={<ValueAxis axisMax={axisMax} />}
    >
      <UnitSquare>
        {rejected.some(Boolean) && (
          <path class="area-rejected" d={buildStepArea(report, sumOffered(report), axisMax)} />
        )}
        <path class="area-throttled" d={servedAndThrottledPath} />
      </UnitSquare>
      <Hatch class="hatch-throttled" path={servedAndThrottledPath} />
      <UnitSquare>
        <path class="area-served" d={buildStepArea(report, served, axisMax)} />
        <path class="line-served" d={buildStepLine(report, served, axisMax)} />
      </UnitSquare>
    </Plot>
  );
}
