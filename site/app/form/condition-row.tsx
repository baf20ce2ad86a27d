import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TableSummary } from "../../../jsbridge/contract/index.ts";
import { formStrings } from "../../strings/form.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { valueStrings } from "../../strings/values.ts";
import { Select, TextField } from "../../ui/field.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { RemoveButton, ScalarField } from "../items/fields.tsx";
import { getAllKeyAttributes } from "../items/keys.ts";
import { SCALAR_TYPES } from "../items/scalar.ts";
import { useSession } from "../session/hooks.ts";
import {
  type ConditionValues,
  createRow,
  getOperandCount,
  getOperators,
  listAttributeNames,
  renameRow,
  setRowType,
  validateRow,
} from "./form-values.ts";

interface ConditionRowProps {
  table: TableSummary;
  row: ConditionValues;
  position: number;
  onChange: (row: ConditionValues) => void;
  onRemove: () => void;
}

export function ConditionRow({ table, row, position, onChange, onRemove }: ConditionRowProps) {
  const session = useSession();
  const t = useStrings(formStrings);
  const valueLabels = useStrings(valueStrings);
  const { id, attribute, operator, type, texts } = row;
  const attributeNames = listAttributeNames(table);
  const [isCustomAttribute, setIsCustomAttribute] = useState(!attributeNames.includes(attribute));
  const roles = new Map(getAllKeyAttributes(table).map(({ name, role }) => [name, valueLabels[role]]));
  const name = attribute || valueLabels.unnamed;
  const operandErrors = useAsync(async () => validateRow(await session.waitForDatabase(), row), [row]).value ?? [];

  // Choosing "Another attribute…" replaces the select with a text field, which takes over its focus.
  const element = useRef<HTMLLIElement>(null);
  const hasSelected = useRef(false);
  useLayoutEffect(() => {
    if (hasSelected.current) element.current?.querySelector("input")?.focus();
  }, [isCustomAttribute]);

  function selectAttribute(next: string) {
    hasSelected.current = true;
    setIsCustomAttribute(next === "");
    onChange({ ...createRow(table, next), id });
  }

  const attributeField = { label: t.attributeLabel(position), hideLabel: true, value: attribute };
  const getAttributeLabel = (value: string) => (roles.has(value) ? `${value} (${roles.get(value)})` : value);
  return (
    <li ref={element} class="condition-row">
      {isCustomAttribute ? (
        <TextField
          {...attributeField}
          placeholder={valueLabels.attribute}
          onChange={(next) => onChange(renameRow(table, row, next))}
        />
      ) : (
        <Select
          {...attributeField}
          options={[
            ...attributeNames.map((value) => ({ value, label: getAttributeLabel(value) })),
            { value: "", label: t.other },
          ]}
          onChange={selectAttribute}
        />
      )}
      <Select
        label={t.operatorLabel(name)}
        hideLabel
        value={operator}
        options={getOperators(type).map((value) => ({ value, label: t.operator[value] }))}
        onChange={(next) => onChange({ ...row, operator: next })}
      />
      <div class="condition-values">
        {texts.slice(0, getOperandCount(operator)).map((text, index) => {
          const operandError = operandErrors[index];
          return (
            <ScalarField
              key={index}
              label={index ? t.upperBoundLabel(name) : valueLabels.valueLabel(name)}
              type={type}
              text={text}
              placeholder={index ? t.upper : t.any}
              error={
                operandError && (operandError === "missing" ? t.incompleteRange : valueLabels.problem[operandError])
              }
              onChange={(next) => onChange({ ...row, texts: index ? [texts[0], next] : [next, texts[1]] })}
            />
          );
        })}
        {!roles.has(attribute) && getOperandCount(operator) > 0 && (
          <Select
            label={valueLabels.typeLabel(name)}
            hideLabel
            class="condition-type"
            value={type}
            options={SCALAR_TYPES.map((value) => ({ value, label: valueLabels.types[value] }))}
            onChange={(next) => onChange(setRowType(row, next))}
          />
        )}
      </div>
      <RemoveButton label={valueLabels.remove(name)} onClick={onRemove} />
    </li>
  );
}
