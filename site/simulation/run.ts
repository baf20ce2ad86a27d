import type { Database, LongRunningOptions } from "../../jsbridge/client/index.ts";
import { createUnthrottledCopy, simulate } from "../../jsbridge/client/index.ts";
import type { Measurement, SimulationReport, Workload } from "../../jsbridge/contract/index.ts";
import { buildTableSteps, type WorkspaceTable } from "../../jsbridge/files/index.ts";
import { type DesignOverrides, overrideDefinition } from "./design-overrides.ts";

/** A limit of 0 restores DynamoDB's own value. */
const DYNAMODB_LIMITS = { partitionBytes: 0, itemCollectionBytes: 0, initialPartitions: 0 };

async function addExampleTable(simulationDb: Database, { definition, items }: WorkspaceTable): Promise<void> {
  const exists = (await simulationDb.ask("tables", {})).some(({ name }) => name === definition.TableName);
  await simulationDb.ask("configure", { limits: DYNAMODB_LIMITS });
  if (exists) await simulationDb.call("DeleteTable", { TableName: definition.TableName });
  await simulationDb.apply(buildTableSteps({ definition, items }));
}

async function applyOverrides(simulationDb: Database, overrides: DesignOverrides): Promise<void> {
  const table = (await simulationDb.ask("tables", {})).find(({ name }) => name === overrides.table);
  if (overrides.partitionMegabytes > 0) {
    await simulationDb.ask("configure", { limits: { partitionBytes: overrides.partitionMegabytes * 2 ** 20 } });
  }
  const definition = table && overrideDefinition(table.definition, overrides);
  if (definition && definition !== table.definition) await simulationDb.apply([{ rebuild: table.name, definition }]);
}

/**
 * Returns an unthrottled copy of `db` without a storage limit, with the table of `example` added and `overrides`
 * applied. The caller must close it.
 */
export async function createSimulationDatabase(
  db: Database,
  example: WorkspaceTable | undefined,
  overrides: DesignOverrides,
): Promise<Database> {
  const simulationDb = await createUnthrottledCopy(db);
  try {
    await simulationDb.ask("configure", { limits: { storedBytes: 0 } });
    if (example) await addExampleTable(simulationDb, example);
    await applyOverrides(simulationDb, overrides);
    return simulationDb;
  } catch (error) {
    await simulationDb.close();
    throw error;
  }
}

export interface SimulationResult {
  report: SimulationReport;
  /** The loads that were not simulated because they consume no capacity in this design, as when it lacks their index. */
  skippedLoads: Measurement[];
}

/** Simulates those loads of `workload` that consume capacity in `simulationDb`. */
export async function runSimulation(
  simulationDb: Database,
  workload: Workload,
  options?: LongRunningOptions,
): Promise<SimulationResult> {
  const { requests } = await simulationDb.ask("cost", { ...workload, tables: [] });
  const loads = workload.loads.filter((_, index) => requests[index]?.parts.length);
  const report = await simulate(simulationDb, { ...workload, loads }, options);
  return { report, skippedLoads: requests.filter(({ parts }) => parts.length === 0) };
}
