/** The field components that the item editor, the query form and the item generator share. */

import { useState } from "preact/hooks";
import { highlight } from "../../../jsbridge/commands/index.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { valueStrings } from "../../strings/values.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Select, TextField } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import type { KeyRole } from "./keys.ts";
import type { ScalarType } from "./scalar.ts";
import "../../ui/syntax.css";
import "./fields.css";

interface ScalarFieldProps {
  label: string;
  type: ScalarType;
  text: string;
  placeholder?: string;
  error?: string;
  autofocus?: boolean;
  onChange: (text: string) => void;
}

const MAX_SINGLE_LINE_LENGTH = 80;
const booleanOptions = ["true", "false"].map((value) => ({ value, label: value }));

export function ScalarField({ type, text, placeholder, autofocus, ...field }: ScalarFieldProps) {
  // A single-line input would drop line breaks. This is decided once, so that the element is not replaced while focused.
  const [isMultiline] = useState(text.length > MAX_SINGLE_LINE_LENGTH || /[\r\n]/.test(text));
  const commonProps = { ...field, hideLabel: true, class: "attribute-value" };
  if (type === "BOOL")
    return <Select {...commonProps} options={booleanOptions} value={text === "false" ? text : "true"} />;
  return (
    <TextField
      {...commonProps}
      mono
      value={text}
      placeholder={placeholder}
      autofocus={autofocus}
      rows={isMultiline ? 3 : undefined}
    />
  );
}

export function KeyName({ name, role }: { name: string; role: KeyRole }) {
  const t = useStrings(valueStrings);
  return (
    <span class="attribute-fixed">
      <b class="truncate">{name}</b>
      <Badge tone={role === "indexKey" ? "gsi" : "accent"} title={t[role]}>
        {{ partitionKey: "PK", sortKey: "SK", indexKey: t.indexKey }[role]}
      </Badge>
    </span>
  );
}

export function RemoveButton({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <Button
      class="attribute-remove"
      variant="quiet"
      ignoresDoubleClick
      aria-label={label}
      title={label}
      onClick={onClick}
    >
      <Icon name="close" />
    </Button>
  );
}

/** Focuses the last row of a list after the next render. Call it on a click of the add button that follows the list. */
export function focusNewRow({ currentTarget }: MouseEvent): void {
  const list = (currentTarget as HTMLElement).previousElementSibling;
  requestAnimationFrame(() =>
    list?.lastElementChild?.querySelector<HTMLElement>(":is(input, select):enabled")?.focus(),
  );
}

const MAX_PREVIEW_LENGTH = 4000;

/** Shows the start of a request's text with syntax highlighting. */
export function RequestText({ label, text }: { label: string; text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <figure class="request-text" aria-label={label} tabIndex={0}>
      <pre>
        {highlight(text.slice(0, MAX_PREVIEW_LENGTH)).map(({ text: part, kind }, index) => (
          <span key={index} class={kind && `token-${kind}`}>
            {part}
          </span>
        ))}
        {text.length > MAX_PREVIEW_LENGTH && "…"}
      </pre>
    </figure>
  );
}
