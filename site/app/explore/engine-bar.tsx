import { engineStrings } from "../../strings/engine.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { changeEngineSetting } from "../session/actions.ts";
import { useSession } from "../session/hooks.ts";
import { ActiveFaults } from "./active-faults.tsx";
import { useExpiryStep } from "./expiry-step.ts";

const CLOCK_STEPS_MS = [1000, 60000, 3600000] as const;

/** Shown while faults are active, the clock is paused or writes are held or pending, so that none is overlooked. */
export function EngineBar() {
  const session = useSession();
  const t = useStrings(engineStrings);
  const expiryStep = useExpiryStep();
  if (!session.status.value) return null;
  const { hold, pendingCount, clock, now } = session.status.value;
  const renderButton = (label: string, onClick: () => void, disabled = false) => (
    <Button key={label} small disabled={disabled} onClick={() => void onClick()}>
      {label}
    </Button>
  );
  return (
    <>
      <ActiveFaults />
      {(hold || pendingCount > 0) && (
        <div class="engine-bar row tone-warning">
          <p>
            {hold && <b>{t.held}</b>} {t.pending(pendingCount)}
          </p>
          <div class="row">
            {renderButton(
              t.releaseOne,
              () => changeEngineSetting(session, "release", { count: 1 }),
              pendingCount === 0,
            )}
            {renderButton(t.releaseAll, () => changeEngineSetting(session, "release", {}), pendingCount === 0)}
            {hold && renderButton(t.stopHolding, () => changeEngineSetting(session, "configure", { hold: false }))}
          </div>
        </div>
      )}
      {/* The sv-SE locale gives an ISO date, which shows the effect of a step of whole days. */}
      {clock === "manual" && (
        <div class="engine-bar row tone-neutral">
          <b>{t.paused(new Date(now).toLocaleString("sv-SE"))}</b>
          <div class="row">
            {CLOCK_STEPS_MS.map((ms) =>
              renderButton(t.step[ms], () => changeEngineSetting(session, "advance", { ms })),
            )}
            {renderButton(expiryStep.label, () => changeEngineSetting(session, "advance", { ms: expiryStep.ms }))}
            {renderButton(t.resume, () => changeEngineSetting(session, "configure", { clock: "real" }))}
          </div>
        </div>
      )}
    </>
  );
}
