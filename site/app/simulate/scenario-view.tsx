import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Progress } from "../../../jsbridge/client/index.ts";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import { buildWorkload, type Scenario } from "../../simulation/scenario.ts";
import { fieldStrings } from "../../strings/field.ts";
import { simulateStrings } from "../../strings/simulate.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { joinClasses } from "../../ui/classes.ts";
import { Select } from "../../ui/field.tsx";
import { useHasInvalidField } from "../../ui/field-group.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import { LONG_DEBOUNCE_MS, useDebounced } from "../../ui/use-debounced.ts";
import { useSession } from "../session/hooks.ts";
import { formatRoute } from "../state/route.ts";
import { getPeakRate } from "./charts/traffic-chart.tsx";
import { getDesignEditor } from "./common/design-editor.ts";
import type { ScenarioProps } from "./common/scenario-change.ts";
import { CostCard } from "./cost/cost-card.tsx";
import { useBills, useSimulation } from "./hooks.ts";
import { DesignResult } from "./results/design-result.tsx";
import { describeDesign } from "./setup/design-summary.ts";
import { DesignsCard } from "./setup/designs-card.tsx";
import { LoadsCard } from "./setup/loads-card.tsx";
import { useSimulationDatabases } from "./simulation-databases.ts";

const DURATION_MINUTES = [2, 10, 30, 60, 180, 360, 1440];

/** A separate component, so that a progress update re-renders nothing else. */
function SimulationProgress({ progress, onCancel }: { progress: Signal<Progress | undefined>; onCancel(): void }) {
  const t = useStrings(simulateStrings);
  return <ProgressBar label={t.simulating} {...progress.value} onCancel={onCancel} />;
}

/** Returns the scenario with the workload of each design, as one value that changes only when its contents do. */
function useRunSetup(scenario: Scenario) {
  const { example, productionItemCount = 0 } = scenario;
  const { productionItemCounts } = getDesignEditor(useSession()).design.value;
  const counts = example ? { [example.definition.TableName]: productionItemCount } : productionItemCounts;
  const setup = {
    scenario,
    workloads: scenario.designs.map((_, designIndex) => buildWorkload(scenario, designIndex, counts)),
  };
  return useMemo(() => setup, [JSON.stringify(setup)]);
}

interface ScenarioViewProps extends ScenarioProps {
  /** The scenario's title and description. */
  children: ComponentChildren;
}

export function ScenarioView({ scenario, onChange, children }: ScenarioViewProps) {
  const session = useSession();
  const t = useStrings(simulateStrings);
  const { correctFields } = useStrings(fieldStrings);
  const cursor = useSignal<number>();
  const [runCount, setRunCount] = useState(0);
  const hasInvalidField = useHasInvalidField();
  const setup = useRunSetup(scenario);
  const debouncedSetup = useDebounced(setup, LONG_DEBOUNCE_MS);
  const { scenario: debouncedScenario, workloads } = debouncedSetup;
  const { simulationDbs, isOutdated } = useSimulationDatabases(
    debouncedScenario,
    JSON.stringify([debouncedScenario.designs, workloads, runCount]),
  );
  const input = { simulationDbs, workloads, isPaused: hasInvalidField || debouncedSetup !== setup };
  const simulation = useSimulation(input, runCount);
  const bills = useBills(input, scenario.example?.definition.TableName);
  const isRunning = !hasInvalidField && (simulation.loading || input.isPaused);
  // A run of no loads has nothing to show while the run with the first load is in progress.
  const hasResults = simulation.value?.some(
    ({ report, skippedLoads }) => report.loads.length + skippedLoads.length > 0,
  );
  const results = (hasResults && simulation.value) || [];
  const peakRate = Math.max(...results.map(({ report }) => getPeakRate(report)));
  const hasNoLoads = workloads.every(({ loads }) => loads.length === 0);
  const durationMinutes = [...new Set([...DURATION_MINUTES, scenario.seconds / 60])].sort((a, b) => a - b);
  // The cost card waits for the first run, so that the results do not push it down. It then stays, as it has fields.
  const hasFirstRunEnded = useRef(false);
  hasFirstRunEnded.current ||= !simulation.loading || hasInvalidField;

  function runAgain(): void {
    if (!isRunning) setRunCount(runCount + 1);
  }

  return (
    <>
      <header class="scenario-header">
        <div class="scenario-description">{children}</div>
        <div class="scenario-run row">
          <Select
            label={t.duration}
            hideLabel
            value={String(scenario.seconds / 60)}
            options={durationMinutes.map((minutes) => ({ value: String(minutes), label: t.simulatedTime(minutes) }))}
            onChange={(minutes) =>
              onChange({ ...scenario, seconds: Math.round(Number(minutes) * 60) }, (steps) => steps.changeDuration)
            }
          />
          <Button variant="primary" disabled={hasNoLoads || hasInvalidField} onClick={runAgain}>
            <Icon name="play" />
            {t.run}
          </Button>
        </div>
      </header>
      <div class="scenario-setup">
        <LoadsCard scenario={scenario} measured={bills.value?.flatMap((bill) => bill.requests)} onChange={onChange} />
        <DesignsCard scenario={scenario} onChange={onChange} />
      </div>
      <div class={joinClasses("scenario-results", hasInvalidField && "has-invalid-field")} aria-busy={isRunning}>
        {hasInvalidField && (
          <div class="scenario-blocked">
            <Notice tone="warning">{correctFields}</Notice>
          </div>
        )}
        {simulation.loading && !input.isPaused && (
          <div class="scenario-progress">
            <SimulationProgress progress={simulation.progress} onCancel={simulation.cancel} />
          </div>
        )}
        {!scenario.example && session.status.value?.scaled && <Notice tone="warning">{t.scaled}</Notice>}
        {isOutdated && results.length > 0 && (
          <Notice tone="warning" title={t.outdated}>
            {t.outdatedHint}
          </Notice>
        )}
        {simulation.cancelled && <Notice tone="neutral">{t.cancelled}</Notice>}
        {simulation.error !== undefined && (
          <Notice tone="danger" title={t.failed}>
            {getErrorMessage(simulation.error)}
          </Notice>
        )}
        {hasNoLoads ? (
          <p class="card empty">
            {t.noLoads} <a href={formatRoute("simulate", "split")}>{t.seeExample}</a>
          </p>
        ) : (
          <div class="design-results">
            {results.map((result, designIndex) => (
              <DesignResult
                key={designIndex}
                {...result}
                {...describeDesign(session, debouncedScenario, designIndex, t)}
                bill={bills.value?.[designIndex]}
                peakRate={peakRate}
                cursor={cursor}
              />
            ))}
          </div>
        )}
        {results.length > 0 && !hasNoLoads && <p class="field-note">{t.modelled}</p>}
        {hasFirstRunEnded.current && <CostCard bills={bills} scenario={scenario} onChange={onChange} />}
      </div>
    </>
  );
}
