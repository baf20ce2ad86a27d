/** Connects the session stack to the browser: the URL, the unload prompt and storage. */
import { effect } from "@preact/signals";
import type { Opener } from "../session/connection.ts";
import { route } from "../state/route.ts";
import { sessions } from "../state/sessions.ts";
import { confirmDiscard } from "./confirm-discard.ts";
import { autosaveMetadata } from "./metadata.ts";
import { openLastWorkspace, openUrlTarget } from "./openers.ts";
import { protectSavedWork } from "./persistent-storage.ts";
import { watchUndoKeys } from "./undo.ts";
import { isSameTarget, readUrlTarget, writeUrlTarget } from "./url-target.ts";

/** Opens the database that the URL selects, or else the last workspace. On the embed screen it waits for navigation. */
export function startSession(): void {
  if (isEmbedded()) {
    addEventListener("hashchange", startSession, { once: true });
    return;
  }
  const target = readUrlTarget();
  void sessions.open(target ? () => openUrlTarget(target) : openLastWorkspace);
  addEventListener("hashchange", handleHashChange);
  addEventListener("beforeunload", (event) => {
    if (sessions.findUnsavedSession()) event.preventDefault();
  });
  effect(() => {
    const connection = sessions.root.value.connection.value;
    if (connection) writeUrlTarget(connection.urlTarget);
  });
  effect(() => autosaveMetadata(sessions.root.value));
  effect(() => {
    const session = sessions.root.value;
    if (session.connection.value?.storage === "browser" && session.isModified) void protectSavedWork();
  });
  watchUndoKeys();
}

/** Calls `sessions.open(opener)`, first asking the user to confirm if that would discard unsaved changes. */
export async function switchSession(opener: Opener): Promise<void> {
  if (await confirmDiscard(sessions.findUnsavedSession())) await sessions.open(opener);
  else restoreUrlTarget();
}

export function attachEndpoint(endpoint: string): Promise<void> {
  return switchSession(() => openUrlTarget({ parameter: "attach", value: endpoint }));
}

export function detachEndpoint(): Promise<void> {
  return switchSession(openLastWorkspace);
}

/** Clears `openFailure`, and restores the URL of the session that is still open. */
export function dismissOpenFailure(): void {
  sessions.openFailure.value = undefined;
  restoreUrlTarget();
}

function getCurrentUrlTarget() {
  return sessions.root.value.connection.value?.urlTarget;
}

function restoreUrlTarget(): void {
  writeUrlTarget(getCurrentUrlTarget());
}

/** The embed screen has no session: it decodes the share link in the URL itself. */
function isEmbedded(): boolean {
  return route.peek().screen === "embed";
}

/** Switches session if the URL selects another database; otherwise writes the current target back to the URL. */
async function handleHashChange(): Promise<void> {
  if (isEmbedded()) return;
  const target = readUrlTarget();
  await sessions.waitUntilSettled();
  if (target && !isSameTarget(target, getCurrentUrlTarget())) await switchSession(() => openUrlTarget(target));
  else restoreUrlTarget();
}
