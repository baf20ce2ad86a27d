import type { Transport } from "../common/transport.ts";
import { LocalTransport } from "../local/transport.ts";

/** The requests that follow from one action of the user arrive at shorter intervals than this. */
const IDLE_DELAY_MS = 250;

let timer: ReturnType<typeof setTimeout> | undefined;

/** Lets the engine of `database` collect garbage after `IDLE_DELAY_MS`, unless this function is called again before then. */
export function scheduleIdleCollection(database: Transport | undefined): void {
  if (!(database instanceof LocalTransport)) return;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    try {
      await database.run((handle) => handle.callOwnerMethod("collectGarbageIfDue", {}));
    } catch {
      // The database has closed or its engine has stopped, which its next request reports.
    }
  }, IDLE_DELAY_MS);
}
