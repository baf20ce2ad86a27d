import { computed, signal } from "@preact/signals";
import type { Step } from "../../../jsbridge/client/index.ts";
import type { Pattern, PatternResult } from "../../../jsbridge/contract/index.ts";
import { renamePatternInScenarios } from "../../../jsbridge/design/index.ts";
import { nameStep } from "../../strings/steps.ts";
import { changeDesign } from "../session/actions.ts";
import { defineSessionState, type Session } from "../session/session.ts";

/** Delays the checks after a change, so that a burst of changes, such as a script of writes, is checked once. */
const DEBOUNCE_MS = 200;
/** The pause between checks while a watched application writes. Each check downloads a copy of the endpoint's database. */
const WATCHED_INTERVAL_MS = 3000;

/** Returns the session's access patterns with the results of their checks, which run again after each change. */
export const getPatternState = defineSessionState((session) => {
  // Going through text keeps the array's identity, and so the results, when another part of the design changes.
  const patternsJson = computed(() => JSON.stringify(session.design.value.patterns));
  const patterns = computed((): Pattern[] => JSON.parse(patternsJson.value));
  /** The latest results by pattern name. They remain until the next checks have finished. */
  const patternResults = signal(new Map<string, PatternResult>());
  const isChecking = signal(false);
  const entitiesJson = computed(() => JSON.stringify(session.design.value.entities));
  const currentVersion = computed(() => session.status.value?.dataVersion);
  // A watched application may never stop writing, so its writes wait for the running checks instead of restarting them.
  const sampledVersion = signal(0);
  const dataVersion = computed(() => (session.capabilities.hasLiveFeed ? sampledVersion.value : currentVersion.value));
  const needsSample = computed(
    () => session.capabilities.hasLiveFeed && !isChecking.value && sampledVersion.value !== currentVersion.value,
  );

  session.watch(() => {
    if (!needsSample.value) return;
    const timer = setTimeout(() => {
      sampledVersion.value = currentVersion.peek() ?? 0;
    }, WATCHED_INTERVAL_MS);
    return () => clearTimeout(timer);
  });

  session.watch(() => {
    // Reading the entities subscribes to them, since the checks compare keys with their templates.
    const [db, savedPatterns] = [session.database.value, patterns.value, entitiesJson.value];
    if (!db || dataVersion.value === undefined || savedPatterns.length === 0) return;
    const abortController = new AbortController();
    const allHaveResults = savedPatterns.every(({ name }) => patternResults.peek().has(name));
    const runChecks = async () => {
      await session.results.yieldToRuns(allHaveResults ? DEBOUNCE_MS : undefined);
      // A failing pattern is a result. The task rejects only if it is aborted, or if the database has been closed,
      // which the session reports.
      const results = await db
        .runTask("checkPatterns", savedPatterns, { signal: abortController.signal })
        .catch(() => []);
      if (abortController.signal.aborted) return;
      patternResults.value = new Map(results.map((result) => [result.name, result]));
      isChecking.value = false;
    };
    void runChecks();
    isChecking.value = true;
    return () => {
      abortController.abort();
      isChecking.value = false;
    };
  });

  return { patterns, patternResults, isChecking };
});

/** Applies `steps`, then replaces the pattern called `replacedName` with `pattern`, or appends it. It is one undo step. */
export function savePattern(
  session: Session,
  pattern: Pattern,
  replacedName = pattern.name,
  steps?: Step[],
): Promise<void> {
  return changeDesign(
    session,
    nameStep((t) => t.savePattern(pattern.name)),
    (current) => {
      const index = current.patterns.findIndex(({ name }) => name === replacedName);
      return {
        ...renamePatternInScenarios(current, replacedName, pattern.name),
        patterns: index < 0 ? [...current.patterns, pattern] : current.patterns.with(index, pattern),
      };
    },
    steps,
  );
}

export function deletePattern(session: Session, name: string): Promise<void> {
  return changeDesign(
    session,
    nameStep((t) => t.deletePattern(name)),
    (current) => ({
      ...current,
      patterns: current.patterns.filter((pattern) => pattern.name !== name),
    }),
  );
}
