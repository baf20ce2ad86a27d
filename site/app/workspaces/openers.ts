/** Functions that open a database and return its `Connection`. */

import {
  createNamedError,
  createWorkspace,
  listWorkspaces,
  readWorkspaceBytes,
} from "../../../jsbridge/client/index.ts";
import type { Limits } from "../../../jsbridge/contract/index.ts";
import type { Workspace } from "../../../jsbridge/files/index.ts";
import { loadWorkspace } from "../../../jsbridge/files/index.ts";
import type { Client } from "../../../jsbridge/index.ts";
import { loadSample, type SampleName } from "../../../jsbridge/samples/index.ts";
import { openInWorker } from "../../engine/open-in-worker.ts";
import { sampleStrings } from "../../strings/samples.ts";
import { workspaceStrings } from "../../strings/workspaces.ts";
import {
  type Connection,
  DEFAULT_SETTINGS,
  MAX_UNDO_BYTES,
  type ProgressListener,
  type UrlTarget,
  type WorkspaceMetadata,
} from "../session/connection.ts";
import { getStrings, language } from "../state/preferences.ts";
import { readLastWorkspaceNames, readMetadata, writeMetadata } from "./metadata.ts";
import { protectSavedWork } from "./persistent-storage.ts";

/** A short link can describe thousands of indexes and partitions, so the size of its database is limited too. */
const LINK_LIMITS: Limits = { storedBytes: 128 * 1024 * 1024 };

/** A serialized database, with its workspace name and metadata. */
export interface WorkspaceSnapshot extends WorkspaceMetadata {
  name: string;
  bytes: Blob;
}

function buildEngineOptions({ settings }: WorkspaceMetadata) {
  return { ...DEFAULT_SETTINGS, ...settings, undoBytes: MAX_UNDO_BYTES };
}

/** Populates the empty database `db`, and returns the workspace's name and metadata. */
type DatabaseLoader = (db: Client) => Promise<Omit<WorkspaceSnapshot, "bytes">>;

function createWorkspaceLoader(source: Workspace | Promise<Workspace>): DatabaseLoader {
  return async (db) => {
    const workspace = await source;
    await loadWorkspace(db, workspace);
    return workspace;
  };
}

/**
 * Runs `load` on a temporary database and returns its snapshot. This way a workspace is stored atomically, and its
 * creation is not an undo step.
 */
async function buildSnapshot(load: DatabaseLoader, limits?: Limits): Promise<WorkspaceSnapshot> {
  const db = await openInWorker({ limits });
  try {
    const { name, settings, request } = await load(db);
    return {
      name: name.trim() || getStrings(workspaceStrings).untitled,
      settings,
      request,
      bytes: await db.snapshot(),
    };
  } finally {
    await db.close();
  }
}

/**
 * Calls `create` with `requestedName`, adding a numeric suffix until the name is unused, and stores `metadata` under
 * that name. Returns the name.
 */
export async function createWithUniqueName(
  requestedName: string,
  metadata: WorkspaceMetadata,
  create: (name: string) => Promise<void>,
): Promise<string> {
  for (let suffix = 1; ; suffix++) {
    const name = suffix === 1 ? requestedName : `${requestedName} ${suffix}`;
    try {
      await create(name);
      writeMetadata(name, metadata);
      return name;
    } catch (error) {
      if ((error as Error).name !== "WorkspaceExistsError") throw error;
    }
  }
}

/** Stores `snapshot` as a new workspace, and returns the unique name that it received. */
export function storeSnapshot(snapshot: WorkspaceSnapshot): Promise<string> {
  return createWithUniqueName(snapshot.name, snapshot, (name) => createWorkspace(name, snapshot.bytes));
}

/** Opens workspace `name`, taking it from another tab if `takeOver` is set. Errors get `name` as their `workspace`. */
export async function openSavedWorkspace(
  name: string,
  onProgress?: ProgressListener,
  takeOver = false,
): Promise<Connection> {
  try {
    // `openInWorker` creates a missing workspace, which would silently replace a deleted one with an empty one.
    const [workspaces, metadata] = await Promise.all([listWorkspaces(), readMetadata(name)]);
    const stored = workspaces.find((workspace) => workspace.name === name);
    if (!stored) throw createNamedError("WorkspaceNotFoundError", `There is no workspace named "${name}".`);
    const db = await openInWorker({
      ...buildEngineOptions(metadata),
      storage: name,
      takeOver,
      onProgress: ({ done }) => onProgress?.({ done, total: stored.bytes }),
    });
    return {
      db,
      origin: "saved",
      name,
      storage: "browser",
      request: metadata.request,
      reopen: openSavedWorkspace,
    };
  } catch (error) {
    throw Object.assign(error as Error, { workspace: name });
  }
}

async function openUnsavedWorkspace(
  snapshot: WorkspaceSnapshot,
  source: Pick<Connection, "origin" | "storage" | "urlTarget">,
): Promise<Connection> {
  // A workspace that was never written to has no bytes, which `from` rejects.
  const from = snapshot.bytes.size > 0 ? snapshot.bytes : undefined;
  const db = await openInWorker({ ...buildEngineOptions(snapshot), from });
  return {
    ...source,
    db,
    name: snapshot.name,
    request: snapshot.request,
    reopen: () => openUnsavedWorkspace(snapshot, source),
  };
}

export async function openUnsavedCopy(name: string): Promise<Connection> {
  const snapshot = { name, ...(await readMetadata(name)), bytes: await readWorkspaceBytes(name) };
  return openUnsavedWorkspace(snapshot, { origin: "copy", storage: "memory" });
}

function isStorageError(error: unknown): boolean {
  return ["StorageFullError", "StorageUnavailableError"].includes((error as Error).name);
}

/** Creates, stores and opens a workspace. If browser storage fails, opens it in memory with `storage: "nowhere"`. */
export async function openNewWorkspace(load: DatabaseLoader, origin: Connection["origin"]): Promise<Connection> {
  const snapshot = await buildSnapshot(load);
  try {
    const connection = await openSavedWorkspace(await storeSnapshot(snapshot));
    if (origin === "saved") void protectSavedWork();
    return { ...connection, origin };
  } catch (error) {
    if (!isStorageError(error)) throw error;
    return openUnsavedWorkspace(snapshot, { origin, storage: "nowhere" });
  }
}

export function openEmptyWorkspace(name: string): Promise<Connection> {
  return openNewWorkspace(async () => ({ name, settings: {} }), "saved");
}

export function openSample(sample: SampleName, origin: Connection["origin"] = "sample"): Promise<Connection> {
  const { name } = getStrings(sampleStrings)[sample];
  return openNewWorkspace(
    createWorkspaceLoader(loadSample(sample, language.peek()).then((workspace) => ({ ...workspace, name }))),
    origin,
  );
}

/** Opens the most recently used workspace, or the shop sample if there are no workspaces. */
export async function openLastWorkspace(onProgress?: ProgressListener): Promise<Connection> {
  const workspaces = await listWorkspaces().catch((error) => {
    if (!isStorageError(error)) throw error;
    return [];
  });
  const names = workspaces.map(({ name }) => name);
  const name = readLastWorkspaceNames().find((last): last is string => names.includes(last as string)) ?? names[0];
  return name === undefined ? openSample("shop", "first-visit") : openSavedWorkspace(name, onProgress);
}

async function openLink(urlTarget: UrlTarget): Promise<Connection> {
  const { openShareFragment } = await import("./share-link.ts");
  const workspace = await openShareFragment(String(new URLSearchParams({ share: urlTarget.value })));
  return openUnsavedWorkspace(await buildSnapshot(createWorkspaceLoader(workspace), LINK_LIMITS), {
    origin: "link",
    storage: "memory",
    urlTarget,
  });
}

async function openEndpoint(urlTarget: UrlTarget): Promise<Connection> {
  const url = new URL(urlTarget.value, location.href);
  // Without this check, a crafted link could send the visitor's requests to a third party's server.
  if (url.origin !== location.origin)
    throw createNamedError("EndpointError", getStrings(workspaceStrings).endpointNotAllowed);
  const db = await openInWorker({ endpoint: url.href });
  return {
    db,
    origin: "attached",
    name: url.host,
    storage: "endpoint",
    endpoint: url.href,
    urlTarget,
    reopen: () => openEndpoint(urlTarget),
  };
}

export function openUrlTarget(urlTarget: UrlTarget): Promise<Connection> {
  return urlTarget.parameter === "share" ? openLink(urlTarget) : openEndpoint(urlTarget);
}
