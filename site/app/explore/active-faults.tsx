import { engineStrings } from "../../strings/engine.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { changeEngineSetting } from "../session/actions.ts";
import { useSession } from "../session/hooks.ts";

/** Lists the injected faults that have not run out, with a button that clears them. Renders nothing if there are none. */
export function ActiveFaults() {
  const session = useSession();
  const t = useStrings(engineStrings);
  const faults = session.status.value?.faults;
  if (!faults) return null;
  return (
    <div class="engine-bar active-faults row tone-warning">
      <ul aria-label={t.activeFaults}>
        {faults.map(({ error, operation, table, remainingCount }, index) => (
          <li key={index}>
            <b>{t.fault(error)}</b>{" "}
            {[operation, table, remainingCount < 0 ? t.untilCleared : t.remaining(remainingCount)]
              .filter(Boolean)
              .join(" · ")}
          </li>
        ))}
      </ul>
      <Button small onClick={() => changeEngineSetting(session, "clearFaults", {})}>
        {t.clearFaults}
      </Button>
    </div>
  );
}
