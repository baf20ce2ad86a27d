import { useSignal } from "@preact/signals";
import type { SimulationReport } from "../../../jsbridge/contract/index.ts";
import { Card } from "../../ui/card.tsx";
import { HeatMap } from "../simulate/charts/heat-map.tsx";
import { TrafficChart } from "../simulate/charts/traffic-chart.tsx";

const WRITE_CAPACITY_KIND = 1;

export function SimulationFigure({ caption, report }: { caption: string; report: SimulationReport }) {
  const cursor = useSignal<number>();
  const [space] = report.spaces;
  return (
    <Card class="lesson-chart" title={caption}>
      <TrafficChart report={report} cursor={cursor} />
      {space && <HeatMap report={report} indexReport={space} capacityKind={WRITE_CAPACITY_KIND} cursor={cursor} />}
    </Card>
  );
}
