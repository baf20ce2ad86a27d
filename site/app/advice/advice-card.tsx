import { Fragment } from "preact";
import type { Advice } from "../../../jsbridge/contract/index.ts";
import { adviceStrings } from "../../strings/advice.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { joinClasses } from "../../ui/classes.ts";
import { type Bar, buildAdviceViewModel } from "./advice-view-model.ts";

interface AdviceCardProps {
  advice: Advice;
  /** Handles the card's button. Without it, the card has no button. */
  onApply?: () => void;
  applying?: boolean;
  class?: string;
}

/** The minimum bar width, which keeps a bar visible beside one that is a thousand times longer. */
const MIN_BAR_PERCENT = 1.5;

function BarChart({ bars }: { bars: Bar[] }) {
  const maxAmount = Math.max(...bars.map(({ amount }) => amount));
  return (
    <dl class="advice-bars">
      {bars.map(({ label, amount, valueText, wasteful }, index) => (
        <Fragment key={index}>
          <dt class="truncate">{label}</dt>
          <dd aria-hidden="true">
            <svg aria-hidden="true" class={joinClasses(wasteful && "wasteful")}>
              <rect
                width={`${Math.max(MIN_BAR_PERCENT, (100 * amount) / maxAmount).toFixed(1)}%`}
                height="100%"
                rx="3"
              />
            </svg>
          </dd>
          <dd class="mono">{valueText}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Renders one piece of advice from its props alone. The caller must import advice.css. */
export function AdviceCard({ advice, onApply, applying, class: className }: AdviceCardProps) {
  const t = useStrings(adviceStrings);
  const { title, lead, bars, caveat, facts = [], notes, action } = buildAdviceViewModel(advice, t);
  const note = notes.filter(Boolean).join(" ");
  return (
    <div class={joinClasses("advice", className)} role="note" aria-label={t.advice}>
      <strong>{title}</strong>
      {lead && <p class="advice-note">{lead}</p>}
      {bars.length > 0 && <BarChart bars={bars} />}
      {caveat && <p class="advice-fact">{caveat}</p>}
      {action && onApply && (
        <Button disabled={applying} onClick={onApply}>
          {applying ? t.applying : action}
        </Button>
      )}
      {facts.map(([label, text]) => (
        <p key={label} class="advice-fact">
          <b>{label}</b> {text}
        </p>
      ))}
      {note && <p class="advice-note">{note}</p>}
    </div>
  );
}
