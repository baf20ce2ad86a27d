import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../../../ui/icon.tsx";

interface DisclosureProps {
  title: ComponentChildren;
  metric?: ComponentChildren;
  note?: ComponentChildren;
  defaultOpen?: boolean;
  children: ComponentChildren;
}

/** A summary line that expands to show form fields. */
export function Disclosure({ title, metric, note, defaultOpen = false, children }: DisclosureProps) {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details class="disclosure" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="right" />
        <strong class="truncate">{title}</strong>
        <span class="mono">{metric}</span>
        {note && <span class="field-note">{note}</span>}
      </summary>
      {open && <div class="disclosure-fields">{children}</div>}
    </details>
  );
}

/** Converts a record of labels by value into the options of a select. */
export function toSelectOptions<Value extends string>(labels: Record<Value, string>) {
  return (Object.entries(labels) as [Value, string][]).map(([value, label]) => ({ value, label }));
}
