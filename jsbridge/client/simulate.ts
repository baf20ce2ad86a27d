import type { SimulationReport, Workload } from "../contract/index.ts";
import { createEventLoopYielder, waitForMessageTask } from "./common/event-loop.ts";
import type { LongRunningOptions } from "./common/transport.ts";
import type { Database } from "./database.ts";

/** Runs `workload` on a copy of `db`, in simulated time. Progress is reported in simulated seconds. */
export async function simulate(
  db: Database,
  workload: Workload,
  { signal, onProgress }: LongRunningOptions = {},
): Promise<SimulationReport> {
  // A database runs one simulation at a time, so concurrent calls each need their own copy.
  const copy = await db.copy();
  try {
    const initialProgress = await copy.ask("startSimulation", workload);
    onProgress?.(initialProgress);
    const yieldIfDue = createEventLoopYielder({ signal, waitForNextTask: waitForMessageTask });
    for (;;) {
      await yieldIfDue();
      const { report, ...progress } = await copy.ask("stepSimulation", {});
      onProgress?.(progress);
      if (report) return report;
    }
  } finally {
    await copy.close();
  }
}
