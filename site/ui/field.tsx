import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { fieldStrings } from "../strings/field.ts";
import { useStrings } from "../strings/use-strings.ts";
import { joinClasses } from "./classes.ts";
import { useReportInvalid } from "./field-group.tsx";
import { type NumberRule, parseNumberInput } from "./number-input.ts";
import type { Option } from "./segmented.tsx";

interface FieldProps {
  label: string;
  /** Shows the label only to screen readers, for example in a table row. */
  hideLabel?: boolean;
  hint?: string;
  error?: string;
  disabled?: boolean;
  class?: string;
}

interface ValueFieldProps<Value> extends FieldProps {
  value: Value;
  onChange: (value: Value) => void;
}

interface ControlProps {
  id: string;
  class: string;
  disabled?: boolean;
  "aria-invalid"?: true;
  "aria-describedby"?: string;
}

/** Renders a label and a hint or error around a control. `children` must spread its argument onto that control. */
export function Field(props: FieldProps & { children: (control: ControlProps) => ComponentChildren }) {
  const id = useId();
  const note = props.error ?? props.hint;
  const noteId = note && `${id}-note`;
  return (
    <div class={joinClasses("field", props.class)}>
      <label for={id} class={joinClasses(props.hideLabel && "visually-hidden")}>
        {props.label}
      </label>
      {props.children({
        id,
        class: "input",
        disabled: props.disabled,
        "aria-invalid": props.error ? true : undefined,
        "aria-describedby": noteId,
      })}
      {note && (
        <p id={noteId} class="field-note" role={props.error ? "alert" : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

type TextFieldProps = ValueFieldProps<string> & {
  placeholder?: string;
  mono?: boolean;
  rows?: number;
  autofocus?: boolean;
};

/** A single-line text input, or a text area if `rows` is given. */
export function TextField({ value, onChange, placeholder, mono, rows, autofocus, ...field }: TextFieldProps) {
  return (
    <Field {...field}>
      {(control) => {
        const inputProps = {
          ...control,
          class: joinClasses(control.class, mono && "mono"),
          value,
          placeholder,
          autofocus,
          spellcheck: false,
          onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
        };
        return rows ? <textarea rows={rows} {...inputProps} /> : <input type="text" {...inputProps} />;
      }}
    </Field>
  );
}

type NumberFieldProps = ValueFieldProps<number> & NumberRule;

/** The user's input since the field last showed `value`. */
interface NumberEdit {
  /** Undefined if the browser cannot parse the input, because it then withholds the text. */
  text?: string;
  initialValue: number;
  /** The latest argument of `onChange`, or `initialValue`. */
  reportedValue: number;
}

/**
 * A number input that calls `onChange` only with valid numbers. Invalid text stays, with its error, and it blocks the
 * submission of its form and is reported to its `FieldGroup`. It also restores the value from before the edit, so that
 * typing 50000 above a maximum of 40000 does not leave the caller with 5000.
 */
export function NumberField({ value, onChange, min, max, step, zeroPlaceholder, ...field }: NumberFieldProps) {
  const t = useStrings(fieldStrings);
  const input = useRef<HTMLInputElement>(null);
  const [edit, setEdit] = useState<NumberEdit>();
  const valueText = zeroPlaceholder && value === 0 ? "" : String(value);
  const rule = { min, max, step, zeroPlaceholder };
  const parsedValue = parseNumberInput(edit ? edit.text : valueText, rule);
  const ruleError = parsedValue === undefined ? t.enterNumber(step !== "any", min, max) : undefined;
  useReportInvalid(ruleError !== undefined);

  function applyEdit(next: NumberEdit): void {
    const reportedValue = parseNumberInput(next.text, rule) ?? next.initialValue;
    setEdit({ ...next, reportedValue });
    if (reportedValue !== next.reportedValue) onChange(reportedValue);
  }

  useLayoutEffect(() => input.current?.setCustomValidity(ruleError ?? ""), [ruleError]);
  // A change of the range can make the text valid.
  useLayoutEffect(() => {
    if (edit) applyEdit(edit);
  }, [min, max]);
  // A value from elsewhere, as after an undo, replaces the text. While the user types, `value` may only be lagging.
  useLayoutEffect(() => {
    if (value !== edit?.reportedValue && !input.current?.matches(":focus")) setEdit(undefined);
  }, [value]);

  return (
    <Field {...field} error={ruleError ?? field.error}>
      {(control) => (
        <input
          {...control}
          ref={input}
          type="number"
          value={edit ? (edit.text ?? "") : valueText}
          placeholder={zeroPlaceholder}
          min={min}
          max={max}
          step={step}
          onInput={({ currentTarget }) => {
            const text = currentTarget.validity.badInput ? undefined : currentTarget.value;
            applyEdit({ initialValue: value, reportedValue: value, ...edit, text });
          }}
          onBlur={() => {
            if (!ruleError) setEdit(undefined);
          }}
        />
      )}
    </Field>
  );
}

type SelectProps<Value extends string> = ValueFieldProps<Value> & { options: readonly Option<Value>[] };

export function Select<Value extends string>({ value, onChange, options, ...field }: SelectProps<Value>) {
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, hint, value, onChange, disabled }: ValueFieldProps<boolean>) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <span class="field-note">{hint}</span>}
      </span>
    </label>
  );
}
