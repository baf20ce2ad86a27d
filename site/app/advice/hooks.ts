import { useState } from "preact/hooks";
import type { Database, Step } from "../../../jsbridge/client/index.ts";
import type { Advice, Call, CallText } from "../../../jsbridge/contract/index.ts";
import { adviceStrings } from "../../strings/advice.ts";
import { showErrorToast, showToast } from "../../ui/toast.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useSession } from "../session/hooks.ts";
import { getStrings } from "../state/preferences.ts";

/** Serializes the request of a call, as the engine's methods expect it. */
export function toCallText({ operation, request }: Call): CallText {
  return { operation, request: JSON.stringify(request) };
}

/**
 * Returns the result of `runQuery`, and runs it again whenever the data or `queryKey` changes, once no request is
 * running. A result for an earlier `queryKey` is never returned.
 */
export function useEngineQuery<Result>(queryKey: unknown, runQuery: (db: Database) => Promise<Result> | undefined) {
  const session = useSession();
  const db = session.database.value;
  const { value } = useAsync(
    async (signal) => {
      await session.results.yieldToRuns();
      return signal.aborted || !db ? undefined : { queryKey, result: await runQuery(db) };
    },
    [db, session.revision.value, queryKey],
  );
  return value && value.queryKey === queryKey ? value.result : undefined;
}

/** Applies advice: `steps` change the table, and `rewritten` replaces the request that the advice was for. */
export type ApplyAdvice = (steps: Step[], rewritten?: Call) => unknown;

/** Returns the `applying` and `onApply` props of an `AdviceCard`. The outcome of `apply` is reported in a toast. */
export function useApplyAdvice(advice: Advice, apply: ApplyAdvice) {
  const [applying, setApplying] = useState(false);
  async function onApply() {
    const t = getStrings(adviceStrings);
    setApplying(true);
    try {
      await apply("change" in advice ? [advice.change] : [], "rewrite" in advice ? advice.rewrite.call : undefined);
      if (advice.kind === "new-index") showToast(t.indexAdded(advice.index));
      if (advice.kind === "projection") showToast(t.rebuilt(advice.table));
      if (advice.kind === "unused-index") showToast(t.indexRemoved(advice.index));
    } catch (error) {
      showErrorToast(error);
    }
    setApplying(false);
  }
  return { applying, onApply };
}
