import { useState } from "preact/hooks";
import type { TableSummary } from "../../../jsbridge/contract/index.ts";
import { formStrings } from "../../strings/form.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Checkbox, Select, TextField } from "../../ui/field.tsx";
import { type FormValues, listAttributeNames, parseLimit } from "./form-values.ts";

interface FormOptionsProps {
  table: TableSummary;
  formValues: FormValues;
  onChange: (changes: Partial<FormValues>) => void;
}

/** The collapsible section for order, limit, consistency and projection. It is open whenever one of them is set. */
export function FormOptions({ table, formValues, onChange }: FormOptionsProps) {
  const t = useStrings(formStrings);
  const { orderBy = "", descending, limit, consistent = false, attributes = [] } = formValues;
  const [opened, setOpened] = useState(false);
  const hasOptions = Boolean(orderBy || limit || consistent || attributes.length > 0);
  const names = [...new Set([...listAttributeNames(table), ...attributes])];
  return (
    <details
      class="form-options"
      open={opened || hasOptions}
      onToggle={({ currentTarget }) => setOpened(currentTarget.open)}
    >
      <summary>{t.more}</summary>
      <div class="form-fields">
        <Select
          label={t.orderBy}
          value={orderBy}
          options={[{ value: "", label: t.anyOrder }, ...names.map((value) => ({ value, label: value }))]}
          onChange={(next) => onChange({ orderBy: next, descending: next !== "" && descending })}
        />
        <Select
          label={t.direction}
          disabled={!orderBy}
          value={descending ? "descending" : "ascending"}
          options={(["ascending", "descending"] as const).map((value) => ({ value, label: t[value] }))}
          onChange={(next) => onChange({ descending: next === "descending" })}
        />
        <TextField
          label={t.limit}
          value={limit}
          placeholder={t.noLimit}
          error={parseLimit(formValues) === undefined ? t.invalidLimit : undefined}
          onChange={(next) => onChange({ limit: next })}
        />
        <Checkbox label={t.consistent} value={consistent} onChange={(next) => onChange({ consistent: next })} />
      </div>
      <fieldset class="form-attributes">
        <legend>{t.attributes}</legend>
        {names.map((name) => (
          <Checkbox
            key={name}
            label={name}
            value={attributes.includes(name)}
            onChange={(checked) =>
              onChange({ attributes: checked ? [...attributes, name] : attributes.filter((other) => other !== name) })
            }
          />
        ))}
      </fieldset>
    </details>
  );
}
