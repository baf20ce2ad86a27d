import type { Bill } from "../../../../jsbridge/contract/index.ts";
import { costStrings } from "../../../strings/cost.ts";
import { formatDollars } from "../../../strings/format-dollars.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Badge } from "../../../ui/badge.tsx";

export const BILLING_PLANS = ["onDemand", "fixed", "autoScaled"] as const;

/** A design's monthly cost as configured and under each billing plan. `maxCost` is the cost of a full-width bar. */
export function PlanBars({ title, bill: { total }, maxCost }: { title?: string; bill: Bill; maxCost: number }) {
  const t = useStrings(costStrings);
  const totals = BILLING_PLANS.map((plan) => total[plan]);
  const lowest = Math.min(...totals);
  return (
    <div class="plans">
      <p class="plans-total">
        {title && <span>{title}</span>}
        <strong>{formatDollars(total.configured)}</strong> <span class="muted">{t.asConfigured}</span>
      </p>
      <dl>
        {BILLING_PLANS.map((plan) => (
          <div key={plan}>
            <dt>
              {t.plan[plan]}{" "}
              {total[plan] === lowest && lowest < Math.max(...totals) && <Badge tone="success">{t.cheapest}</Badge>}
            </dt>
            <dd style={{ "--share": String(maxCost > 0 ? total[plan] / maxCost : 0) }}>{formatDollars(total[plan])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
