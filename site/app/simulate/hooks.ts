import { type Signal, useSignal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import type { Database, Progress } from "../../../jsbridge/client/index.ts";
import type { Bill, Workload } from "../../../jsbridge/contract/index.ts";
import { runSimulation, type SimulationResult } from "../../simulation/run.ts";
import { type AsyncState, useAsync } from "../../ui/use-async.ts";
import { costOptions } from "./cost/pricing-options.ts";

/** A workload for each design, and the database at the same index to send it to. */
interface SimulationInput {
  simulationDbs: Promise<Database>[];
  workloads: Workload[];
  /** Stops all work, as while the user is typing. The previous results remain. */
  isPaused: boolean;
}

/** Returns a promise that never settles, so that `useAsync` keeps its previous value until its inputs change. */
const waitForNextInputs = () => new Promise<never>(() => {});

interface SimulationState extends AsyncState<SimulationResult[]> {
  /** The progress in simulated seconds, summed over all designs. */
  progress: Signal<Progress | undefined>;
  cancelled: boolean;
  cancel(): void;
}

/** Runs each workload. It runs again when the workload, its database or `runCount` changes. */
export function useSimulation(
  { simulationDbs, workloads, isPaused }: SimulationInput,
  runCount: number,
): SimulationState {
  const progress = useSignal<Progress>();
  const lastRuns = useMemo(
    () => new WeakMap<Database, { workloadJson: string; result: SimulationResult }>(),
    [runCount],
  );
  const [cancelledInputs, setCancelledInputs] = useState<unknown[]>();
  const inputs = [simulationDbs, JSON.stringify(workloads), runCount];
  const cancelled = inputs.every((input, index) => input === cancelledInputs?.[index]);

  async function runAllWorkloads(signal: AbortSignal): Promise<SimulationResult[]> {
    const results: SimulationResult[] = [];
    for (const [designIndex, workload] of workloads.entries()) {
      const onProgress = ({ done, total = 0 }: Progress) => {
        if (!signal.aborted) progress.value = { done: designIndex * total + done, total: total * workloads.length };
      };
      const simulationDb = await (simulationDbs[designIndex] as Promise<Database>);
      const workloadJson = JSON.stringify(workload);
      const lastRun = lastRuns.get(simulationDb);
      const result =
        lastRun?.workloadJson === workloadJson
          ? lastRun.result
          : await runSimulation(simulationDb, workload, { signal, onProgress });
      lastRuns.set(simulationDb, { workloadJson, result });
      results.push(result);
    }
    return results;
  }

  const loaded = useAsync(
    (signal) => {
      progress.value = undefined;
      if (cancelled || simulationDbs.length === 0) return undefined;
      return isPaused ? waitForNextInputs() : runAllWorkloads(signal);
    },
    [...inputs, cancelled, isPaused],
  );
  return { ...loaded, progress, cancelled, cancel: () => setCancelledInputs(inputs) };
}

/** Returns each design's bill for `table`, or for all tables if it is omitted. */
export function useBills({ simulationDbs, workloads, isPaused }: SimulationInput, table?: string): AsyncState<Bill[]> {
  const requests = workloads.map((workload) => ({
    ...workload,
    ...costOptions.value,
    tables: table ? [table] : undefined,
  }));
  const fetchBill = async (simulationDb: Promise<Database>, designIndex: number) =>
    (await simulationDb).ask("cost", requests[designIndex] ?? { loads: [] });
  return useAsync(
    () => (isPaused ? waitForNextInputs() : Promise.all(simulationDbs.map(fetchBill))),
    [simulationDbs, JSON.stringify(requests), isPaused],
  );
}
