import type { Settings } from "../../../jsbridge/contract/index.ts";
import type { Workspace, WorkspaceRequest } from "../../../jsbridge/files/index.ts";
import type { Client, Progress } from "../../../jsbridge/index.ts";

/** The engine settings of every database that the page opens, unless its workspace overrides them. */
export const DEFAULT_SETTINGS: Settings = { throttle: true };

/** The maximum size of replaced data that the undo history retains. */
export const MAX_UNDO_BYTES = 64 * 1024 * 1024;

/** The part of a workspace that is stored outside its database: the engine's settings and the editor's request. */
export type WorkspaceMetadata = Pick<Workspace, "settings" | "request">;

/** A URL parameter that selects the database to open instead of a saved workspace: a share link or an endpoint. */
export interface UrlTarget {
  parameter: "share" | "attach";
  value: string;
}

/** An open database, and where it came from. */
export interface Connection {
  db: Client;
  origin: "first-visit" | "sample" | "saved" | "link" | "copy" | "attached" | "tour";
  name: string;
  /** Where writes are stored. "nowhere" means in memory, because browser storage is full or unavailable. */
  storage: "browser" | "memory" | "nowhere" | "endpoint";
  /** The editor's initial contents. */
  request?: WorkspaceRequest;
  urlTarget?: UrlTarget;
  /** The absolute URL of the attached endpoint. */
  endpoint?: string;
  /** Opens the same source again after the engine has stopped. `name` is the workspace's current name. */
  reopen?(name: string, onProgress?: ProgressListener): Promise<Connection>;
}

/** Opens a database. It may report how many of the stored bytes it has read. */
export type Opener = (onProgress?: ProgressListener) => Promise<Connection>;
export type ProgressListener = (progress: Progress) => void;

/** What a session supports. Features test these instead of the kind of session. */
export interface Capabilities {
  /** The database keeps an undo history. An endpoint does not, since Undo would revert other clients' writes too. */
  canUndo: boolean;
  /** The database is the user's own, so its contents are saved or can be. A tour's database is discarded. */
  canSave: boolean;
  /** An application sends requests to the database, and the session reports them. */
  hasLiveFeed: boolean;
}

export function getCapabilities(connection?: Connection): Capabilities {
  const isTour = connection?.origin === "tour";
  const isAttached = connection?.endpoint !== undefined;
  return {
    canUndo: connection !== undefined && !isTour && !isAttached,
    canSave: !isTour,
    hasLiveFeed: isAttached,
  };
}
