import { type ComponentChildren, createContext } from "preact";
import { type Dispatch, type StateUpdater, useContext, useLayoutEffect, useState } from "preact/hooks";

const InvalidCountContext = createContext<[number, Dispatch<StateUpdater<number>>]>([0, () => {}]);

/**
 * Counts the invalid number fields among its descendants, for `useHasInvalidField`. It is for values that are used
 * without submitting a `<form>`, which the browser blocks by itself.
 */
export function FieldGroup({ children }: { children: ComponentChildren }) {
  return <InvalidCountContext.Provider value={useState(0)}>{children}</InvalidCountContext.Provider>;
}

/** Whether a field of the enclosing `FieldGroup` shows text that is not its value. Nothing may use the values then. */
export function useHasInvalidField(): boolean {
  const [invalidCount] = useContext(InvalidCountContext);
  return invalidCount > 0;
}

/** Counts the calling field in the enclosing `FieldGroup` while it is mounted and `isInvalid`. */
export function useReportInvalid(isInvalid: boolean): void {
  const [, setInvalidCount] = useContext(InvalidCountContext);
  useLayoutEffect(() => {
    if (!isInvalid) return;
    setInvalidCount((count) => count + 1);
    return () => setInvalidCount((count) => count - 1);
  }, [isInvalid]);
}
