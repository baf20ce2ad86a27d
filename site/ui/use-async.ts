import { useEffect, useState } from "preact/hooks";

export interface AsyncState<Value> {
  value?: Value;
  error?: unknown;
  loading: boolean;
}

/**
 * Calls `load` whenever `inputs` change. The previous value remains while the next one loads, which avoids flicker.
 * A superseded call's signal is aborted, and its result is discarded.
 */
export function useAsync<Value>(
  load: (signal: AbortSignal) => Promise<Value> | undefined,
  inputs: unknown[],
): AsyncState<Value> {
  const [state, setState] = useState<AsyncState<Value>>({ loading: true });
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: AsyncState<Value>) => {
      if (!controller.signal.aborted) setState(next);
    };
    setState((previous) => (previous.loading ? previous : { value: previous.value, loading: true }));
    Promise.resolve(load(controller.signal)).then(
      (value) => settle({ value, loading: false }),
      (error: unknown) => settle({ error, loading: false }),
    );
    return () => controller.abort();
  }, inputs);
  return state;
}
