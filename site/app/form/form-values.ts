/** The values of the form's fields, and their conversion to and from the engine's query specification. */

import type { Database } from "../../../jsbridge/client/index.ts";
import type { Condition, Question, ScalarError, TableSummary } from "../../../jsbridge/contract/index.ts";
import { getAllKeyAttributes, getKeyAttributes } from "../items/keys.ts";
import { isScalarType, parseScalar, type ScalarType, validateScalars } from "../items/scalar.ts";

export type Operator = Condition["operator"];

export interface ConditionValues {
  id: number;
  attribute: string;
  operator: Operator;
  type: ScalarType;
  /** The operands as typed. The second is the upper bound of BETWEEN. */
  texts: [string, string];
  /** The type to return to when the typed attribute name stops matching one whose type is known. */
  fallbackType?: ScalarType;
}

/** The options that can exclude items or attributes from the result, with their values when they exclude nothing. */
const UNRESTRICTED_OPTIONS = { index: undefined, limit: "", attributes: undefined };

type NarrowingOption = keyof typeof UNRESTRICTED_OPTIONS;

export interface FormValues extends Omit<Question, "conditions" | "limit"> {
  rows: ConditionValues[];
  limit: string;
  /** The narrowing options that came from the editor's request, and that the user has not set in the form. */
  inheritedOptions: NarrowingOption[];
}

const COMPARISONS = ["=", "<>", "<", "<=", ">", ">=", "BETWEEN"] as const;
const EXISTENCE_CHECKS = ["attribute_exists", "attribute_not_exists"] as const;

export function getOperators(type: ScalarType): Operator[] {
  if (type === "BOOL") return ["=", "<>", "contains", ...EXISTENCE_CHECKS];
  return [...COMPARISONS, ...(type === "N" ? [] : ["begins_with" as const]), "contains", ...EXISTENCE_CHECKS];
}

export function getOperandCount(operator: Operator): number {
  return operator === "BETWEEN" ? 2 : operator.startsWith("attribute_") ? 0 : 1;
}

let lastRowId = 0;

/** Returns the type of `attribute` in a key definition or, failing that, in the table's items. */
function findAttributeType(table: TableSummary, attribute: string): string | undefined {
  return [...getAllKeyAttributes(table), ...table.attributes].find(({ name }) => name === attribute)?.type;
}

/** Returns an empty row for `attribute`, typed as in the table's items. For a set or a list, the operator is `contains`. */
export function createRow(table: TableSummary, attribute: string): ConditionValues {
  const observedType = findAttributeType(table, attribute) ?? "S";
  const type = /^[SNB]S$/.test(observedType) ? observedType[0] : observedType;
  const operator = type === observedType && observedType !== "L" ? "=" : "contains";
  lastRowId++;
  return { id: lastRowId, attribute, operator, type: isScalarType(type) ? type : "S", texts: ["", ""] };
}

/** Returns `row` with `type`. An operator that the type lacks becomes "=". */
export function setRowType(row: ConditionValues, type: ScalarType): ConditionValues {
  const operator = getOperators(type).includes(row.operator) ? row.operator : "=";
  return { ...row, type, operator, fallbackType: undefined };
}

/** Returns `row` for the typed name `attribute`. A known attribute sets the type, for as long as the name matches it. */
export function renameRow(table: TableSummary, row: ConditionValues, attribute: string): ConditionValues {
  const fallbackType = row.fallbackType ?? row.type;
  const knownType = findAttributeType(table, attribute);
  return { ...setRowType(row, isScalarType(knownType) ? knownType : fallbackType), attribute, fallbackType };
}

/**
 * Applies the user's `changes` to `values`. Only an explicit choice may narrow a search, so changing the conditions
 * clears the inherited options. It also gives each key its own type, which the form has no field to correct.
 */
export function changeFormValues(table: TableSummary, values: FormValues, changes: Partial<FormValues>): FormValues {
  const inheritedOptions = values.inheritedOptions.filter((option) => !(option in changes));
  if (!changes.rows) return { ...values, ...changes, inheritedOptions };
  const clearedOptions = Object.fromEntries(inheritedOptions.map((option) => [option, UNRESTRICTED_OPTIONS[option]]));
  const keyNames = getAllKeyAttributes(table).map(({ name }) => name);
  const rows = changes.rows.map((row) =>
    keyNames.includes(row.attribute) ? renameRow(table, row, row.attribute) : row,
  );
  return { ...values, ...clearedOptions, ...changes, rows, inheritedOptions: [] };
}

/** Returns the attribute names to offer: first the keys, which allow a cheap read, then the others in order. */
export function listAttributeNames(table: TableSummary): string[] {
  const others = table.attributes.map(({ name }) => name).sort();
  return [...new Set([...getAllKeyAttributes(table).map(({ name }) => name), ...others])];
}

export function createEmptyFormValues(table: TableSummary): FormValues {
  const rows = getKeyAttributes(table).map(({ name }) => createRow(table, name));
  return { table: table.name, rows, limit: "", inheritedOptions: [] };
}

/** Reports whether the row has no attribute or no operand, in which case it adds no condition. */
function isRowEmpty({ attribute, operator, type, texts }: ConditionValues): boolean {
  const operands = texts.slice(0, getOperandCount(operator));
  return attribute === "" || (type !== "BOOL" && operands.length > 0 && operands.every((text) => text === ""));
}

/** Returns, for each operand of `row`, its error or "". */
export async function validateRow(db: Database, row: ConditionValues): Promise<(ScalarError | "missing")[]> {
  if (isRowEmpty(row) || row.type === "BOOL") return [];
  const operands = row.texts
    .slice(0, getOperandCount(row.operator))
    .map((text, index) => ({ type: row.type, text, isUpperBound: index > 0 }));
  const errors = await validateScalars(db, operands);
  return errors.map((error, index) => (row.texts[index] ? error : "missing"));
}

/** Returns the limit: 0 if the field is empty, and undefined if it is not a positive integer. */
export function parseLimit({ limit }: FormValues): number | undefined {
  const digits = limit.normalize("NFKC").trim();
  return /^([1-9]\d{0,8})?$/.test(digits) ? Number(digits) : undefined;
}

/** Returns the query specification for the planner, or undefined if a field is invalid. */
export async function buildQuerySpec(db: Database, formValues: FormValues): Promise<Question | undefined> {
  const { rows, inheritedOptions: _, ...options } = formValues;
  const limit = parseLimit(formValues);
  const rowErrors = await Promise.all(rows.map((row) => validateRow(db, row)));
  if (limit === undefined || rowErrors.flat().some(Boolean)) return undefined;
  const conditions = rows
    .filter((row) => !isRowEmpty(row))
    .map(({ attribute, operator, type, texts }) => ({
      attribute,
      operator,
      values: texts.slice(0, getOperandCount(operator)).map((text) => parseScalar(type, text)),
    }));
  return { ...options, limit, conditions };
}

/** The inverse of `buildQuerySpec`. Returns undefined if no field can hold an operand, such as a list or an empty string. */
export function buildFormValues(
  { conditions, limit, ...options }: Question,
  table: TableSummary,
): FormValues | undefined {
  const rows: ConditionValues[] = [];
  for (const { attribute, operator, values } of conditions) {
    const row = { ...createRow(table, attribute), operator };
    for (const [index, value] of values.entries()) {
      const [type, content] = Object.entries(value)[0] ?? [];
      if (!isScalarType(type) || content === "" || (index > 0 && type !== row.type)) return undefined;
      row.type = type;
      row.texts[index] = String(content);
    }
    rows.push(row);
  }
  const emptyKeyRows = createEmptyFormValues(table).rows.filter(
    (key) => !rows.some(({ attribute }) => attribute === key.attribute),
  );
  const order = listAttributeNames(table);
  const getRank = ({ attribute }: ConditionValues) =>
    order.includes(attribute) ? order.indexOf(attribute) : order.length;
  const isSet = { index: options.index !== undefined, limit, attributes: options.attributes?.length };
  return {
    ...options,
    inheritedOptions: (["index", "limit", "attributes"] as const).filter((option) => isSet[option]),
    rows: [...rows, ...emptyKeyRows].sort((a, b) => getRank(a) - getRank(b)),
    limit: limit ? String(limit) : "",
  };
}
