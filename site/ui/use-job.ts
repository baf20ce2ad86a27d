import { useEffect, useRef, useState } from "preact/hooks";
import type { LongRunningOptions, Progress } from "../../jsbridge/client/index.ts";

export interface Job {
  /** Defined while the job is running. */
  progress?: Progress;
  error?: unknown;
  cancelled?: boolean;
  /** Does nothing while the job is running. */
  start(task: (options: LongRunningOptions) => Promise<void>): Promise<void>;
  cancel(): void;
  /** Clears `error` and `cancelled`. */
  clearError(): void;
}

/** Tracks a cancellable long-running task. Unmounting cancels it, and cancellation does not set `error`. */
export function useJob(): Job {
  const [state, setState] = useState<Pick<Job, "progress" | "error" | "cancelled">>({});
  const controller = useRef<AbortController>(null);
  const cancel = () => controller.current?.abort();
  useEffect(() => cancel, []);
  async function start(task: (options: LongRunningOptions) => Promise<void>) {
    if (controller.current) return;
    controller.current = new AbortController();
    const { signal } = controller.current;
    setState({ progress: { done: 0 } });
    try {
      await task({ signal, onProgress: (progress) => setState({ progress }) });
      setState({});
    } catch (error) {
      setState(signal.aborted ? { cancelled: true } : { error });
    }
    controller.current = null;
  }
  return { ...state, start, cancel, clearError: () => setState(({ progress }) => ({ progress })) };
}
