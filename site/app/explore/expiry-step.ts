import { expiryStrings } from "../../strings/expiry.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { useSession } from "../session/hooks.ts";

const HOUR_MS = 3_600_000;
/** A shorter TTL delay still gets a step of two days, which also passes the retention period of a stream. */
const MIN_STEP_HOURS = 48;

/** Returns a clock step that is long enough to delete every expired item, with its label and a hint that names it. */
export function useExpiryStep(): { ms: number; label: string; hint: string } {
  const t = useStrings(expiryStrings);
  const ttlDelayMs = useSession().status.value?.ttlDelayMs ?? 0;
  const hours = Math.max(Math.ceil(ttlDelayMs / HOUR_MS), MIN_STEP_HOURS);
  const label = t.stepHours(hours);
  return { ms: hours * HOUR_MS, label, hint: t.howToRemove(label) };
}
