import { useRef, useState } from "preact/hooks";

/**
 * Makes `action` single-flight. Returns a handler for a form's submit event, which does nothing while an earlier call
 * is pending, and whether one is. `action` must handle its own errors.
 */
export function useSubmit(
  action: () => Promise<unknown>,
): [submit: (event?: Event) => Promise<void>, isPending: boolean] {
  const [isPending, setIsPending] = useState(false);
  // A second event can arrive before the render that updates `isPending`.
  const isLocked = useRef(false);
  async function submit(event?: Event) {
    event?.preventDefault();
    if (isLocked.current) return;
    isLocked.current = true;
    setIsPending(true);
    try {
      await action();
    } finally {
      isLocked.current = false;
      setIsPending(false);
    }
  }
  return [submit, isPending];
}
