import type { Database, Step } from "../../client/index.ts";
import { scanItemPages, withUnthrottledCopy } from "../../client/index.ts";
import { createShellStep, isEmptyShellState, readShellState, removeCredentials } from "../../commands/index.ts";
import type { Call, Item, Status, TableSummary } from "../../contract/index.ts";
import { createDesignStep, readDesign } from "../../design/index.ts";
import { buildSettingsCalls } from "./table-settings.ts";
import type { Workspace, WorkspaceLabel, WorkspaceRequest, WorkspaceSettings, WorkspaceTable } from "./workspace.ts";

/** The `ttlDelayMs` of a workspace that does not specify one. It is the engine's default. */
const DEFAULT_TTL_DELAY_MS = 48 * 60 * 60 * 1000;

export function buildTimeToLiveCall(TableName: string, AttributeName: string, Enabled: boolean): Call {
  return { operation: "UpdateTimeToLive", request: { TableName, TimeToLiveSpecification: { Enabled, AttributeName } } };
}

/** Returns the steps that apply what CreateTable cannot: a table's TTL, retained warm throughput and `settings`. */
export function buildTableSettingsSteps(table: WorkspaceTable): Step[] {
  const { definition, timeToLive, warmThroughput } = table;
  const { TableName } = definition;
  const steps: Step[] = [];
  if (timeToLive !== undefined) steps.push(buildTimeToLiveCall(TableName, timeToLive, true));
  if (warmThroughput) steps.push({ operation: "RestoreWarmThroughput", request: { TableName, warmThroughput } });
  return [...steps, ...buildSettingsCalls(TableName, table.settings)];
}

/** Returns the steps that create a table, restore its items and apply its settings. */
export function buildTableSteps(table: WorkspaceTable): Step[] {
  const { definition, items } = table;
  const steps: Step[] = [{ operation: "CreateTable", request: definition }];
  if (items.length > 0) steps.push({ load: definition.TableName, items, restore: true });
  return [...steps, ...buildTableSettingsSteps(table)];
}

/** Returns the steps that store a workspace's design, variables and files. */
export function buildDocumentSteps({ design, shell }: Workspace): Step[] {
  return [createDesignStep(design), ...(shell ? [createShellStep(shell)] : [])];
}

/** Returns the steps that create a workspace's tables and documents. They omit its settings, which `loadWorkspace` applies. */
export function buildWorkspaceSteps(workspace: Workspace): Step[] {
  return [...workspace.tables.flatMap(buildTableSteps), ...buildDocumentSteps(workspace)];
}

/** Loads `workspace` into the empty database `db`. Settings are applied first, because limits affect partitioning. */
export async function loadWorkspace(db: Database, workspace: Workspace): Promise<void> {
  await db.ask("configure", workspace.settings);
  await db.apply(buildWorkspaceSteps(workspace));
}

/** Returns the settings that a workspace stores. The limits and the TTL delay are omitted if they have their defaults. */
export function getPortableSettings(status: Status): WorkspaceSettings {
  const { clock, throttle, lagMs, hold, ttlDelayMs, scaled, limits } = status;
  const { partitionBytes, itemCollectionBytes, initialPartitions } = limits;
  const settings = { clock, throttle, lagMs, hold, ...(ttlDelayMs !== DEFAULT_TTL_DELAY_MS && { ttlDelayMs }) };
  return scaled ? { ...settings, limits: { partitionBytes, itemCollectionBytes, initialPartitions } } : settings;
}

/** Returns the editor's contents as they may be stored, shared or exported. */
export function removeRequestCredentials({ mode, text, event, args }: WorkspaceRequest): WorkspaceRequest {
  return {
    mode,
    text: removeCredentials(text),
    ...(event !== undefined && { event: removeCredentials(event) }),
    ...(args !== undefined && { args: removeCredentials(args) }),
  };
}

function buildEmptyTable({
  definition,
  timeToLive,
  warmThroughput,
  settings: allSettings,
}: TableSummary): WorkspaceTable {
  const { streamPolicy: _streamPolicy, ...settings } = allSettings ?? {};
  return {
    definition,
    ...(timeToLive && { timeToLive }),
    ...(warmThroughput && { warmThroughput }),
    ...(Object.keys(settings).length > 0 && { settings }),
    items: [],
  };
}

/** Reads the workspace without its items: the settings from `db`, and the tables and the design from `source`. */
export async function readOutline(db: Database, label: WorkspaceLabel, source = db): Promise<Workspace> {
  const [status, tables, design, shell] = await Promise.all([
    db.ask("status", {}),
    source.ask("tables", {}),
    readDesign(source),
    readShellState(source),
  ]);
  return {
    name: label.name,
    tables: tables.map(buildEmptyTable),
    design,
    settings: getPortableSettings(status),
    ...(label.request && { request: removeRequestCredentials(label.request) }),
    ...(!isEmptyShellState(shell) && { shell }),
  };
}

/** Reads the whole database into memory. `streamWorkspaceFile` writes a large database without doing so. */
export function readWorkspace(db: Database, label: WorkspaceLabel): Promise<Workspace> {
  return withUnthrottledCopy(db, async (copy) => {
    const workspace = await readOutline(db, label, copy);
    for (const table of workspace.tables) {
      const pages: Item[][] = [];
      for await (const page of scanItemPages(copy, table.definition.TableName)) pages.push(page);
      table.items = pages.flat();
    }
    return workspace;
  });
}
