import { signal } from "@preact/signals";
import { createContext } from "preact";
import { type StateUpdater, useContext, useMemo } from "preact/hooks";
import { defineSessionState, type Session } from "./session.ts";

export const SessionContext = createContext<Session | undefined>(undefined);

/** Returns the session that the page shows: the top of the stack. */
export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession was called outside a SessionContext provider");
  return session;
}

type DraftState<Value> = [value: Value, setValue: (update: StateUpdater<Value>) => void, discard: () => void];

/**
 * Declares a draft, and returns its hook. The hook works like `useState`, but the value is kept in the session, so it
 * survives navigation and tours. There is one value for each `key`. It is `createInitial()` until it is first set, and
 * again after `discard`. A form passes `listKeys`, which returns the keys that the user can still open. A value under one
 * of them sets the session's `hasUnfinishedForm`.
 */
export function defineDraft<Value>(
  listKeys?: (session: Session) => string[],
): (createInitial: () => Value, key?: string) => DraftState<Value> {
  const getDrafts = defineSessionState((session) => {
    const drafts = signal(new Map<string, Value>());
    if (listKeys) session.trackForm(() => listKeys(session).some((key) => drafts.peek().has(key)));
    return drafts;
  });
  return function useDraft(createInitial, key = "") {
    const drafts = getDrafts(useSession());
    const initial = useMemo(createInitial, [drafts, key]);
    const getValue = () => (drafts.value.has(key) ? (drafts.value.get(key) as Value) : initial);
    function setValue(update: StateUpdater<Value>) {
      const value = update instanceof Function ? update(getValue()) : update;
      drafts.value = new Map(drafts.value).set(key, value);
    }
    function discard() {
      drafts.value = new Map([...drafts.value].filter(([otherKey]) => otherKey !== key));
    }
    return [getValue(), setValue, discard];
  };
}
