import { setAttribute } from "../../../client/index.ts";
import type { AttributeValue, Item } from "../../../contract/index.ts";
import type { ImportContext, ItemBatch, KnownTypes, WriteRequest } from "../common/context.ts";
import { throwImportError } from "../common/messages.ts";
import { getNumberText, isObject, type JsonObject, toList, toObject } from "../syntax/json.ts";

const isText = (value: unknown) => typeof value === "string";
const isTextList = (value: unknown) => Array.isArray(value) && value.every(isText);

const PAYLOAD_CHECKS = new Map<string, (payload: unknown) => boolean>([
  ...["S", "N", "B"].map((type) => [type, isText] as const),
  ...["SS", "NS", "BS"].map((type) => [type, isTextList] as const),
  ["BOOL", (payload) => typeof payload === "boolean"],
  ["NULL", (payload) => payload === true],
  ["L", (payload) => Array.isArray(payload) && payload.every(isAttributeValue)],
  ["M", (payload) => isObject(payload) && Object.values(payload).every(isAttributeValue)],
]);

/** Reports whether `value` has the structure of DynamoDB JSON, such as `{ "S": "a" }`. */
export function isAttributeValue(value: unknown): value is AttributeValue {
  const [entry, ...others] = Object.entries(toObject(value));
  return entry !== undefined && others.length === 0 && PAYLOAD_CHECKS.get(entry[0])?.(entry[1]) === true;
}

function marshalItem(members: JsonObject): Item {
  const item: Item = {};
  for (const name in members) setAttribute(item, name, marshalValue(members[name]));
  return item;
}

/** Converts a plain JSON value to DynamoDB JSON. */
export function marshalValue(value: unknown): AttributeValue {
  if (typeof value === "string") return { S: value };
  if (typeof value === "boolean") return { BOOL: value };
  if (Array.isArray(value)) return { L: value.map(marshalValue) };
  if (isObject(value)) return { M: marshalItem(value) };
  return value === null ? { NULL: true } : { N: getNumberText(value) as string };
}

/** DynamoDB's type names by their lower case. AWS Data Pipeline writes them as `s`, `sS`, `bOOL` and `nULLValue`. */
const TYPE_NAMES = new Map([
  ...[...PAYLOAD_CHECKS.keys()].map((type) => [type.toLowerCase(), type] as const),
  ["nullvalue", "NULL"],
]);

/**
 * Converts common variants of DynamoDB JSON to the standard form, in place and recursively: type names in another
 * letter case, unused types set to null, and unquoted numbers such as `{ "N": 5 }`.
 */
function normalizeTypedValue(value: unknown): void {
  if (!isObject(value)) return;
  for (const name in value) {
    const payload = value[name];
    const type = PAYLOAD_CHECKS.has(name) ? name : TYPE_NAMES.get(name.toLowerCase());
    if (type === undefined || (type === name && payload !== null)) continue;
    if (payload !== null && type in value) continue;
    delete value[name];
    if (payload !== null) value[type] = payload;
  }
  if (value.N !== undefined) value.N = getNumberText(value.N) ?? value.N;
  else if (Array.isArray(value.NS)) value.NS = value.NS.map((member) => getNumberText(member) ?? member);
  else if (value.L) toList(value.L).forEach(normalizeTypedValue);
  else if (value.M) Object.values(toObject(value.M)).forEach(normalizeTypedValue);
}

/** Reports whether every member of `row` is an object whose members all have type names, in any letter case. */
export function hasTypeNames(row: JsonObject): boolean {
  const isTypeName = (name: string) => TYPE_NAMES.has(name.toLowerCase());
  return Object.values(row).every((value) => isObject(value) && Object.keys(value).every(isTypeName));
}

/** Reports whether `row` is DynamoDB JSON: all its members are objects, whereas a plain item needs a scalar key. */
export function isTypedItem(row: JsonObject): boolean {
  for (const name in row) if (!isObject(row[name])) return false;
  return true;
}

/** Converts key attributes to the types in `keys`. Plain JSON has no binary type, and has IDs as numbers or strings. */
function coerceKeyTypes(item: Item, keys: KnownTypes["keys"]): Item {
  for (const [name, type] of keys) {
    const value = Object.hasOwn(item, name) ? (item[name] as JsonObject) : {};
    const text = value.S ?? (type === "S" ? value.N : undefined);
    if (text !== undefined && !(type in value)) setAttribute(item, name, { [type]: text } as AttributeValue);
  }
  return item;
}

/** Converts a `row` of plain JSON or DynamoDB JSON to an item. `keys` has the types of the table's key attributes. */
export function toItem(row: JsonObject, keys: KnownTypes["keys"] = new Map()): Item {
  if (!isTypedItem(row)) return coerceKeyTypes(marshalItem(row), keys);
  for (const name in row) normalizeTypedValue(row[name]);
  return row as Item;
}

/**
 * Creates a batch from `rows` of plain JSON or DynamoDB JSON. The engine validates the values when it loads them.
 * `requestsByRow` has the writes other than unconditional puts, by index in `rows`.
 */
export function createJsonBatch(
  table: string | undefined,
  rows: unknown[],
  context: ImportContext,
  requestsByRow?: Map<number, WriteRequest>,
): ItemBatch {
  const attributes = new Set<string>();
  const recordNumbers: number[] = [];
  const requests = new Map<number, WriteRequest>();
  for (const [index, row] of rows.entries()) {
    if (!isObject(row)) throwImportError("notAnItem", index + 1);
    const names = Object.keys(row);
    if (names.length === 0) continue;
    for (const name of names) attributes.add(name);
    const request = requestsByRow?.get(index);
    if (request) requests.set(recordNumbers.length, request);
    recordNumbers.push(index + 1);
  }
  if (recordNumbers.length < rows.length) context.addNote("emptyItems", rows.length - recordNumbers.length);
  return {
    table,
    attributes: [...attributes],
    readItems: ({ keys }) => recordNumbers.map((number) => toItem(rows[number - 1] as JsonObject, keys)),
    requests,
    unit: "item",
    getRecordNumber: (index) => recordNumbers[index] as number,
  };
}
