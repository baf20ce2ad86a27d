import { computed, signal } from "@preact/signals";
import type { Call, FilledPattern } from "../../../jsbridge/contract/index.ts";
import { fillPatterns } from "../../../jsbridge/design/index.ts";
import { defineSessionState } from "../session/session.ts";
import { getPatternState } from "./state.ts";

/**
 * Returns the requests of all steps of the session's access patterns. A later step keeps its placeholders, which still
 * shows the index that it reads.
 */
export const getPatternCalls = defineSessionState((session) => {
  const { patterns } = getPatternState(session);
  /** `patterns` with their parameters substituted into their first request. It is updated one engine call after `patterns`. */
  const filledPatterns = signal<FilledPattern[]>([]);

  session.watch(() => {
    const [db, savedPatterns] = [session.database.value, patterns.value];
    if (!db) return;
    // A rejection is reported elsewhere: a closed database by the session, and oversized parameters by the checks.
    void fillPatterns(db, savedPatterns)
      .catch(() => [])
      .then((filled) => {
        if (savedPatterns === patterns.peek()) filledPatterns.value = filled;
      });
  });

  return computed((): Call[] => [
    ...filledPatterns.value,
    ...patterns.value.flatMap(({ nextSteps = [] }) => nextSteps),
  ]);
});
