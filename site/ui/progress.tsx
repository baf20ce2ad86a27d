import { formatNumber } from "../strings/format.ts";
import { uiStrings } from "../strings/ui.ts";
import { useStrings } from "../strings/use-strings.ts";
import { Button } from "./button.tsx";

interface ProgressProps {
  label: string;
  done?: number;
  /** If omitted, the bar is indeterminate. */
  total?: number;
  onCancel?: () => void;
}

export function ProgressBar({ label, done, total, onCancel }: ProgressProps) {
  const t = useStrings(uiStrings);
  const counts = [done, total].filter((count) => count !== undefined);
  return (
    <div class="progress row">
      <span>{label}</span>
      <progress aria-label={label} {...(total ? { value: done, max: total } : {})} />
      <span class="muted mono">{counts.map((count) => formatNumber(count)).join(" / ")}</span>
      {onCancel && (
        <Button small onClick={onCancel}>
          {t.cancel}
        </Button>
      )}
    </div>
  );
}
