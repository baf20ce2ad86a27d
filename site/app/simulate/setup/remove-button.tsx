import { simulateStrings } from "../../../strings/simulate.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Button } from "../../../ui/button.tsx";

/** Ignores the second click of a double click, which would hit the button that has moved into this one's position. */
export function RemoveButton({ name, onRemove }: { name: string; onRemove(): void }) {
  const t = useStrings(simulateStrings);
  return (
    <Button
      small
      variant="quiet"
      class="disclosure-remove"
      aria-label={t.removeNamed(name)}
      ignoresDoubleClick
      onClick={onRemove}
    >
      {t.remove}
    </Button>
  );
}
