import { type Database, withUnthrottledCopy } from "../../../client/index.ts";
import type { Item } from "../../../contract/index.ts";
import { getKeyNames } from "../../../values/index.ts";
import { SAMPLE_SIZE } from "../common/limits.ts";
import { applyPlan } from "./apply.ts";
import type { ImportPlan, PlannedTable } from "./plan.ts";
import type { PlannedWrite } from "./writes.ts";

/** A dry run of more items than this, or of streamed items, writes only each table's sample. */
const MAX_DRY_RUN_ITEMS = 10_000;

export const getSampleItems = ({ items }: PlannedTable) => items.slice(0, SAMPLE_SIZE);

/** Returns `plan` without its writes, except for the puts of each table's sample. */
function keepSampleWrites(plan: ImportPlan): ImportPlan {
  const writeSteps = new Set(plan.tables.flatMap(({ writes }) => writes.map(({ step }) => step)));
  // A script's other requests follow the tables' steps, and may depend on any item.
  const definitionSteps = plan.steps.filter((step) => !writeSteps.has(step) && !plan.calls.includes(step));
  const isRestored = ({ step }: PlannedWrite) => "load" in step && step.restore;
  const loads = plan.tables.map((table) => ({
    load: table.definition.TableName,
    items: getSampleItems(table),
    restore: plan.stream !== undefined || table.writes.some(isRestored),
  }));
  return { ...plan, stream: undefined, steps: [...definitionSteps, ...loads] };
}

/** Reads the sample items of `table` back from `db`, omitting those that a later write deleted. */
async function readStoredSample(db: Database, table: PlannedTable): Promise<Item[]> {
  const { TableName } = table.definition;
  const keyNames = getKeyNames(table.definition);
  const stored = new Map<string, Item>();
  for (const item of getSampleItems(table)) {
    const Key = Object.fromEntries(keyNames.map((name) => [name, item[name]])) as Item;
    // The read fails if a later request deleted or redefined the table.
    const response = await db
      .call<{ Item?: Item }>("GetItem", { TableName, Key, ConsistentRead: true })
      .catch(() => undefined);
    if (response?.Item) stored.set(JSON.stringify(Key), response.Item);
  }
  return [...stored.values()];
}

/** Applies `plan` to a copy of `db`, and returns each table's first items as stored. Throws what the import would. */
export function dryRunPlan(db: Database, plan: ImportPlan, signal: AbortSignal | undefined): Promise<Item[][]> {
  const itemCount = plan.tables.reduce((sum, table) => sum + table.items.length, 0);
  return withUnthrottledCopy(db, async (copy) => {
    await applyPlan(copy, plan.stream || itemCount > MAX_DRY_RUN_ITEMS ? keepSampleWrites(plan) : plan, { signal });
    return Promise.all(plan.tables.map((table) => readStoredSample(copy, table)));
  });
}
