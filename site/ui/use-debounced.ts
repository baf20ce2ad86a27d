import { useEffect, useState } from "preact/hooks";

/** The delay for work that is too expensive to start between the keystrokes of a slow typist. */
export const LONG_DEBOUNCE_MS = 300;

/** Returns the latest `value` that remained unchanged for `delayMs`, so that work does not start on each keystroke. */
export function useDebounced<Value>(value: Value, delayMs = 150): Value {
  const [debouncedValue, setDebouncedValue] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebouncedValue(value), delayMs);
    return () => clearTimeout(timer);
  }, [value]);
  return debouncedValue;
}
