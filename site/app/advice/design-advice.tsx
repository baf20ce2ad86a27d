import type { Call } from "../../../jsbridge/contract/index.ts";
import { nameStep } from "../../strings/steps.ts";
import { useSession } from "../session/hooks.ts";
import { toCallText, useEngineQuery } from "./hooks.ts";
import { ApplicableAdvice } from "./request-advice.tsx";

/** Shows the problems that the engine finds in the keys and indexes of `table`, given the requests of all patterns. */
export function DesignAdvice({ table, calls }: { table: string; calls: Call[] }) {
  const session = useSession();
  const request = { table, calls: calls.map(toCallText) };
  const findings = useEngineQuery(JSON.stringify(request), (db) => db.ask("review", request));
  if (!findings?.length) return null;
  return (
    <div class="advice-list">
      {findings.map((advice) => (
        <ApplicableAdvice
          key={`${advice.kind} ${advice.index}`}
          advice={advice}
          onApply={(steps) =>
            session.dispatch({ name: nameStep((t) => t.applyAdvice), undoable: true, run: (db) => db.apply(steps) })
          }
        />
      ))}
    </div>
  );
}
