import type { ShellState } from "../../commands/index.ts";
import type {
  CreateTableRequest,
  Design,
  Item,
  Limits,
  RetainedWarmThroughput,
  Settings,
  TableSettings,
} from "../../contract/index.ts";

/** The `format` and `version` members of a workspace document. */
export const WORKSPACE_FORMAT = "dynascope-workspace";
export const WORKSPACE_VERSION = 2;
/** The versions of a file or link that can be opened. Each adds only optional members, so none needs a migration. */
export const READABLE_VERSIONS = [1, WORKSPACE_VERSION];

/** A database with its design, settings and editor contents, as plain data. Files, links and samples each contain one. */
export interface Workspace {
  name: string;
  tables: WorkspaceTable[];
  design: Design;
  settings: WorkspaceSettings;
  request?: WorkspaceRequest;
  /** The variables and files that commands have set, if there are any. */
  shell?: ShellState;
}

export interface WorkspaceTable {
  definition: CreateTableRequest;
  /** The attribute that holds each item's expiry time. */
  timeToLive?: string;
  /** The warm throughput that the table and its GSIs keep from earlier capacity, which `definition` does not state. */
  warmThroughput?: RetainedWarmThroughput[];
  settings?: WorkspaceTableSettings;
  items: Item[];
}

/** The table settings that a workspace stores. A stream's policy needs the stream's ARN, which a new table changes. */
export type WorkspaceTableSettings = Omit<TableSettings, "streamPolicy">;

/**
 * The settings that a workspace stores. It excludes those that the host chooses: the limits on stored bytes and tables,
 * and whether real time deletes expired items.
 */
export interface WorkspaceSettings extends Omit<Settings, "limits" | "ttlClock"> {
  limits?: Pick<Limits, "partitionBytes" | "itemCollectionBytes" | "initialPartitions">;
}

export const EDITOR_MODES = ["form", "cli", "partiql", "json", "javascript"] as const;

/** The contents of the editor. Opening a workspace displays the request and never runs it. */
export interface WorkspaceRequest {
  mode: (typeof EDITOR_MODES)[number];
  text: string;
  /** The JSON text of the event that a Lambda handler in `text` is invoked with. */
  event?: string;
  /** The command-line arguments of the script in `text`, in the syntax of a shell. */
  args?: string;
}

/** The members of a workspace that are not stored in its database. */
export type WorkspaceLabel = Pick<Workspace, "name" | "request">;

export type WorkspaceFault = "damaged" | "newer" | "too-large";

/** The error for a file or link that cannot be opened or created. A page uses `fault` to translate the message. */
export class WorkspaceError extends Error {
  override name = "WorkspaceError";
  readonly fault: WorkspaceFault;

  constructor(fault: WorkspaceFault, message: string) {
    super(message);
    this.fault = fault;
  }
}
