import { waitForNextTask as defaultWaitForNextTask } from "#scheduler";

/** Resolves after `ms` milliseconds. With the default of 0 it only yields to the event loop. */
export function sleep(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

interface YielderOptions {
  signal?: AbortSignal;
  /** How long the caller may run between two yields. */
  timeSliceMs?: number;
  /** Called before each yield, for example to report progress. */
  beforeYield?: () => void;
  /** Performs the yield. */
  waitForNextTask?: () => Promise<void>;
}

/** About one frame at 60 Hz. */
const DEFAULT_TIME_SLICE_MS = 15;

/**
 * Returns a function for a long-running loop to await in each iteration. Once `timeSliceMs` has elapsed since the last
 * yield, it yields to the event loop, so that other requests and abort events are handled. It rejects if `signal` has
 * been aborted.
 */
export function createEventLoopYielder({
  signal,
  timeSliceMs = DEFAULT_TIME_SLICE_MS,
  beforeYield,
  waitForNextTask = defaultWaitForNextTask,
}: YielderOptions = {}): () => Promise<void> {
  let deadline = performance.now() + timeSliceMs;
  return async () => {
    if (performance.now() >= deadline) {
      beforeYield?.();
      await waitForNextTask();
      deadline = performance.now() + timeSliceMs;
    }
    signal?.throwIfAborted();
  };
}

/** Resolves in a new task by posting a message. Browsers throttle a background tab's timers, but not its messages. */
export function waitForMessageTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
