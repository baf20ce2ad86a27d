import { scheduler } from "node:timers/promises";

/** Resolves in a new task. Test runners' fake timers replace `setTimeout` and `setImmediate`, but not the scheduler. */
export function waitForNextTask(): Promise<void> {
  return scheduler.yield();
}
