/** Asks the browser to exempt the page's storage from eviction. */
import { workspaceStrings } from "../../strings/workspaces.ts";
import { showToast } from "../../ui/toast.tsx";
import { getStrings, readPreference, writePreference } from "../state/preferences.ts";

const OFFERED_PREFERENCE = "persistence-offered";

let hasRequested = false;

/** Resolves to false if the API is missing, as it is over plain HTTP, or rejects, as it does when storage is blocked. */
async function callStorageManager(method: "persist" | "persisted"): Promise<boolean> {
  return (await navigator.storage?.[method]().catch(() => false)) ?? false;
}

export function isStoragePersistent(): Promise<boolean> {
  return callStorageManager("persisted");
}

/** Requests persistent storage, and resolves to whether it was granted. Firefox prompts, so call it only on a click. */
export function requestPersistentStorage(): Promise<boolean> {
  return callStorageManager("persist");
}

/**
 * Requests persistent storage once for each page load. Call it when the user has saved work of their own. Chromium and
 * Safari decide silently. Firefox would prompt, and no API tells that in advance, so there a toast offers the request.
 */
export async function protectSavedWork(): Promise<void> {
  if (hasRequested) return;
  hasRequested = true;
  if (await isStoragePersistent()) return;
  if (!navigator.userAgent.includes("Firefox/")) {
    await requestPersistentStorage();
  } else if (!readPreference(OFFERED_PREFERENCE)) {
    writePreference(OFFERED_PREFERENCE, "1");
    const t = getStrings(workspaceStrings).eviction;
    showToast(t.offer, { sticky: true, action: { label: t.request, run: requestPersistentStorage } });
  }
}
