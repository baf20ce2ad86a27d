import { useLayoutEffect } from "preact/hooks";
import type { TableSummary } from "../../../jsbridge/contract/index.ts";
import { formStrings } from "../../strings/form.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import { focusNewRow, RequestText } from "../items/fields.tsx";
import { useSession } from "../session/hooks.ts";
import { ConditionRow } from "./condition-row.tsx";
import { FormOptions } from "./form-options.tsx";
import {
  changeFormValues,
  createEmptyFormValues,
  createRow,
  type FormValues,
  listAttributeNames,
} from "./form-values.ts";
import { PlanView } from "./plan-view.tsx";
import { getFormState } from "./state.ts";
import "./form.css";

/** The option that lets the planner choose the index. It is not a valid index name. */
const AUTOMATIC_INDEX = "*";

interface QueryFormProps {
  table: TableSummary;
  values: FormValues;
  onChange: (changes: Partial<FormValues>) => void;
}

function SourceFields({ table, values, onChange }: QueryFormProps) {
  const session = useSession();
  const t = useStrings(formStrings);
  const form = getFormState(session);
  function chooseTable(name: string) {
    session.selectedTableName.value = name;
    form.setValues(createEmptyFormValues(session.tables.value.find((candidate) => candidate.name === name) ?? table));
  }
  const sources = [
    { value: AUTOMATIC_INDEX, label: t.automatic },
    { value: "", label: t.tableItself },
    ...table.indexes.map(({ name, kind }) => ({ value: name, label: `${name} (${kind})` })),
  ];
  return (
    <div class="form-source">
      <Select
        label={t.table}
        value={table.name}
        options={session.tables.value.map(({ name }) => ({ value: name, label: name }))}
        onChange={chooseTable}
      />
      {table.indexes.length > 0 && (
        <Select
          label={t.source}
          value={values.index ?? AUTOMATIC_INDEX}
          options={sources}
          onChange={(index) => onChange({ index: index === AUTOMATIC_INDEX ? undefined : index })}
        />
      )}
    </div>
  );
}

function ConditionFields({ table, values: { rows }, onChange }: QueryFormProps) {
  const t = useStrings(formStrings);
  function addCondition(event: MouseEvent) {
    const unusedAttribute = listAttributeNames(table).find((name) => !rows.some(({ attribute }) => attribute === name));
    onChange({ rows: [...rows, createRow(table, unusedAttribute ?? "")] });
    focusNewRow(event);
  }
  return (
    <fieldset class="attribute-list">
      <legend>{t.conditionsTitle}</legend>
      <ul>
        {rows.map((row, index) => (
          <ConditionRow
            key={row.id}
            table={table}
            row={row}
            position={index + 1}
            onChange={(next) => onChange({ rows: rows.with(index, next) })}
            onRemove={() => onChange({ rows: rows.toSpliced(index, 1) })}
          />
        ))}
      </ul>
      <Button small onClick={addCondition}>
        <Icon name="plus" />
        {t.addCondition}
      </Button>
    </fieldset>
  );
}

function QueryForm({ table, values, onRun }: Omit<QueryFormProps, "onChange"> & { onRun: () => void }) {
  const t = useStrings(formStrings);
  const form = getFormState(useSession());
  const { plan, errorMessage } = form.planState.value;
  const onChange = (changes: Partial<FormValues>) => form.setValues(changeFormValues(table, values, changes));

  async function runOnEnter(event: KeyboardEvent) {
    const isSubmitShortcut = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey;
    // An input method, as for Japanese, uses Enter to confirm a composition.
    if (event.key !== "Enter" || event.isComposing || !isSubmitShortcut) return;
    event.preventDefault();
    await form.waitForSync();
    if (form.planState.peek().plan) onRun();
  }

  return (
    <form class="request-form" aria-label={t.form} onKeyDown={runOnEnter}>
      <div class="form-question">
        <SourceFields table={table} values={values} onChange={onChange} />
        <ConditionFields table={table} values={values} onChange={onChange} />
        <FormOptions table={table} formValues={values} onChange={onChange} />
      </div>
      <div class="form-plan">
        {plan ? (
          <PlanView plan={plan} table={table} formValues={values} onUseIndex={(index) => onChange({ index })} />
        ) : (
          <p class="muted" role="status">
            {errorMessage ?? t.unfinished}
          </p>
        )}
      </div>
    </form>
  );
}

/** Form mode: the user enters conditions, and the engine's planner writes the request into `requestText`. */
export function RequestForm({ onRun }: { onRun: () => void }) {
  const session = useSession();
  const t = useStrings(formStrings);
  const form = getFormState(session);
  useLayoutEffect(() => form.syncWithEditor(), [form]);
  const values = form.values.value;
  const table = session.tables.value.find(({ name }) => name === values?.table);
  if (form.isUnsupportedRequest.value) {
    return (
      <div class="form-foreign">
        <RequestText label={t.current} text={session.editor.text.value} />
        <div class="row">
          {session.tables.value.length > 0 && <Button onClick={() => form.restore()}>{t.startOver}</Button>}
          <p class="muted">{t.unsupportedRequest}</p>
        </div>
      </div>
    );
  }
  if (values && table) return <QueryForm table={table} values={values} onRun={onRun} />;
  return <p class="empty">{session.tables.value.length === 0 && t.noTables}</p>;
}
