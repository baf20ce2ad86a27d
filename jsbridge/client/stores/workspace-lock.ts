import { createNamedError } from "../common/errors.ts";
import { type WorkspaceRecord, wrapBrowserError } from "./indexed-db.ts";

/** How long to wait for the lock. During a reload, the old page holds its locks briefly after the new one starts. */
const LOCK_TIMEOUT_MS = 700;

export interface WorkspaceLock {
  release(): Promise<void>;
  /** Resolves if another tab takes the lock. */
  stolen: Promise<void>;
}

/** Acquires a workspace's Web Lock. If it is held, rejects with a "StorageBusyError", unless `steal` is set. */
export function lockWorkspace({ id, name }: WorkspaceRecord, steal = false): Promise<WorkspaceLock> {
  return new Promise<WorkspaceLock>((resolveLock, rejectLock) => {
    const options = steal ? { steal } : { signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) };
    const lockRequest: Promise<unknown> = navigator.locks.request(`dynascope-workspace:${id}`, options, async () => {
      await new Promise<void>((endLockCallback) => {
        const release = async () => {
          endLockCallback();
          await Promise.allSettled([lockRequest]);
        };
        resolveLock({ release, stolen: new Promise((resolve) => lockRequest.catch(() => resolve())) });
      });
    });
    lockRequest.catch(rejectLock);
  }).catch((error) => {
    if (error.name !== "TimeoutError" && error.name !== "AbortError") throw wrapBrowserError(error);
    throw createNamedError("StorageBusyError", `The workspace "${name}" is open in another tab.`);
  });
}
