/**
 * Workspace metadata, stored outside the database: the engine's settings and the editor's text. If they were stored
 * inside it, undo would revert them with the data, and every keystroke would count as a change to the design.
 */

import { computed, effect } from "@preact/signals";
import {
  getPortableSettings,
  removeRequestCredentials,
  WORKSPACE_FORMAT,
  WORKSPACE_VERSION,
} from "../../../jsbridge/files/index.ts";
import type { WorkspaceMetadata } from "../session/connection.ts";
import type { Session } from "../session/session.ts";
import { readPreference, writePreference } from "../state/preferences.ts";

const LAST_WORKSPACE_PREFERENCE = "last-workspace";
const LAST_WORKSPACE_TAB_KEY = "dynascope.v1.last-workspace";

/** Stores the metadata as a workspace file with no tables, to reuse that format's versioning and validation. */
export function writeMetadata(name: string, { settings, request }: WorkspaceMetadata): void {
  const document = {
    format: WORKSPACE_FORMAT,
    version: WORKSPACE_VERSION,
    name,
    settings,
    request: request && removeRequestCredentials(request),
    tables: [],
  };
  writePreference(`workspace.${name}`, JSON.stringify(document));
}

export function loadMetadataParser() {
  return import("./document-parser.ts");
}

/** Returns defaults if the metadata is missing or invalid, so that the workspace's data still opens. */
export async function readMetadata(name: string): Promise<WorkspaceMetadata> {
  const { parseWorkspaceDocument } = await loadMetadataParser();
  try {
    const { settings, request } = parseWorkspaceDocument(JSON.parse(readPreference(`workspace.${name}`) ?? ""));
    return { settings, request };
  } catch {
    return { settings: {} };
  }
}

export function getMetadata({ status, editor }: Session): WorkspaceMetadata {
  return { settings: status.value ? getPortableSettings(status.value) : {}, request: editor.getRequest() };
}

/**
 * If `session` is a saved workspace, stores its metadata as it changes, and its name as the last one opened. Returns a
 * function that stops doing so.
 */
export function autosaveMetadata(session: Session): (() => void) | undefined {
  if (session.connection.value?.storage !== "browser") return undefined;
  const name = session.name.value;
  writeLastWorkspaceName(name);
  // Serializing prevents a write for each `status` change that only advances the clock.
  const metadataJson = computed(() => JSON.stringify(getMetadata(session)));
  return effect(() => writeMetadata(name, JSON.parse(metadataJson.value)));
}

export function deleteMetadata(name: string): void {
  writePreference(`workspace.${name}`, undefined);
}

function writeLastWorkspaceName(name: string): void {
  writePreference(LAST_WORKSPACE_PREFERENCE, name);
  writePreference("returning", "1");
  try {
    sessionStorage.setItem(LAST_WORKSPACE_TAB_KEY, name);
  } catch {
    // Without sessionStorage, a reload opens the workspace that any tab opened last.
  }
}

/** Returns the workspace names last opened by this tab and by any tab, in that order. Either may be missing. */
export function readLastWorkspaceNames(): unknown[] {
  try {
    return [sessionStorage.getItem(LAST_WORKSPACE_TAB_KEY), readPreference(LAST_WORKSPACE_PREFERENCE)];
  } catch {
    return [readPreference(LAST_WORKSPACE_PREFERENCE)];
  }
}
