import type { Database, Outcome } from "../../../jsbridge/client/index.ts";
import type { Layout } from "../../../jsbridge/contract/index.ts";
import { listAllIndexes } from "../../../jsbridge/values/index.ts";
import { findPlacement } from "./partition-maps.ts";
import type { PaneViewModel, TableViewModel } from "./view-model.ts";
import { loadWindows } from "./windows.ts";

/** Returns the table name in `nameOrArn`. A request may identify a table by either. */
export function parseTableName(nameOrArn: string): string {
  return nameOrArn.replace(/^arn:.*?:table\//, "");
}

/** Returns the distinct names of the tables that a request accessed, then of those that it only named. */
export function listTableNames({ request, trace }: Outcome): string[] {
  const requestedNames = [
    request.TableName,
    request.TargetTableName,
    ...Object.keys(request.RequestItems ?? {}),
    trace.fault?.table,
  ];
  const accessedNames = [...trace.partitions, ...trace.throttles].map(({ table }) => table);
  return [
    ...new Set([...accessedNames, ...requestedNames.filter((name) => typeof name === "string").map(parseTableName)]),
  ];
}

const MAX_TABLES = 6;

/** Returns the layouts of those of `tables` that exist. */
async function loadLayouts(db: Database, tables: string[]): Promise<Layout[]> {
  const ignoreMissingTable = (error: Error) => {
    if (!["ResourceNotFoundException", "ValidationException"].includes(error.name)) throw error;
    return [];
  };
  return (await Promise.all(tables.map((table) => db.layout(table).catch(ignoreMissingTable)))).flat();
}

/**
 * Loads the data that the panes need to render `outcome`. `fallbackTable` is shown if the outcome names no existing
 * table. If `previous` is a view model of the same outcome and revision, its windows are reused where still valid.
 */
export async function loadViewModel(
  db: Database,
  outcome?: Outcome,
  { fallbackTable, previous }: { fallbackTable?: string; previous?: PaneViewModel } = {},
): Promise<PaneViewModel> {
  const names = outcome ? listTableNames(outcome).slice(0, MAX_TABLES) : [];
  const [status, namedLayouts] = await Promise.all([db.ask("status", {}), loadLayouts(db, names)]);
  const { throttle, lagMs, hold, scaled, limits, revision } = status;
  const reusableTables = previous?.status.revision === revision && previous.outcome === outcome ? previous.tables : [];

  async function loadTable(layout: Layout): Promise<TableViewModel> {
    const unchangedTable = reusableTables.find(
      (candidate) => buildWindowCacheKey(candidate.layout) === buildWindowCacheKey(layout),
    );
    if (unchangedTable) return { ...unchangedTable, layout };
    const [windows, pending] = await Promise.all([
      loadWindows(db, layout, outcome?.trace),
      layout.pendingCount > 0 ? db.ask("pending", { table: layout.table.name }) : [],
    ]);
    return { layout, windows, pending };
  }

  const layouts = namedLayouts.length === 0 && fallbackTable ? await loadLayouts(db, [fallbackTable]) : namedLayouts;
  const tables = await Promise.all(layouts.map(loadTable));
  return { outcome, tables, status: { throttle, lagMs, hold, scaled, limits, revision } };
}

/** Serializes the properties of a layout that can change its windows as time passes, with no new revision. */
function buildWindowCacheKey(layout: Layout): string {
  const { table, pendingCount, partitions } = layout;
  const indexes = listAllIndexes(table).map(({ name, status, itemCount }) => [
    status,
    itemCount,
    findPlacement(layout, name).partitions.length,
  ]);
  return JSON.stringify([table.name, pendingCount, partitions.length, indexes]);
}

export function sumBy<Entry>(list: readonly Entry[], getValue: (entry: Entry) => number): number {
  return list.reduce((total, entry) => total + getValue(entry), 0);
}
