import { stringify } from "lossless-json";
import { getOwnMember } from "../common/context.ts";
import { parseJsonValues, toList, toObject, toText } from "../syntax/json.ts";
import { isAbsent, isTrue } from "./table-draft.ts";
import { findNestedUnresolved, UnresolvedValue } from "./unresolved-value.ts";

const toStringValue = (value: unknown) => toText(value) ?? "";
const toNumber = (value: unknown) => Number(toText(value));
const getLength = (value: unknown) => (typeof value === "string" ? value : Object.keys(value ?? {})).length;
const isEqual = (a: unknown, b: unknown) =>
  typeof a === "object" || typeof b === "object"
    ? !a === !b && getLength(a) === 0 && getLength(b) === 0
    : toStringValue(a) === toStringValue(b);
const getSortedEntries = (map: unknown) => Object.entries(toObject(map)).sort(([a], [b]) => (a < b ? -1 : 1));

/** Terraform's operators, and the functions that table definitions commonly use. */
export const FUNCTIONS: Record<string, (...args: unknown[]) => unknown> = {
  "||": (a, b) => isTrue(a) || isTrue(b),
  "&&": (a, b) => isTrue(a) && isTrue(b),
  "!": (a) => !isTrue(a),
  "==": isEqual,
  "!=": (a, b) => !isEqual(a, b),
  "<": (a, b) => toNumber(a) < toNumber(b),
  "<=": (a, b) => toNumber(a) <= toNumber(b),
  ">": (a, b) => toNumber(a) > toNumber(b),
  ">=": (a, b) => toNumber(a) >= toNumber(b),
  "+": (a, b) => toNumber(a) + toNumber(b),
  "-": (a, b) => toNumber(a) - toNumber(b),
  "*": (a, b) => toNumber(a) * toNumber(b),
  "/": (a, b) => toNumber(a) / toNumber(b),
  "%": (a, b) => toNumber(a) % toNumber(b),
  negate: (a) => (typeof a === "string" ? `-${a}` : -toNumber(a)),
  coalesce: (...values) => values.find((value) => !isAbsent(value)),
  compact: (list) => toList(list).filter((value) => !isAbsent(value)),
  concat: (...lists) => lists.flatMap(toList),
  contains: (list, value) => toList(list).some((member) => isEqual(member, value)),
  distinct: (list) => [...new Set(toList(list))],
  element: (list, index) => toList(list)[toNumber(index) % toList(list).length],
  format: (pattern, ...values) =>
    toStringValue(pattern).replace(/%[sdv%]/g, (verb) => (verb === "%%" ? "%" : toStringValue(values.shift()))),
  join: (separator, list) =>
    findNestedUnresolved(list) ?? toList(list).map(toStringValue).join(toStringValue(separator)),
  jsondecode: (json) => parseJsonValues(toStringValue(json))[0],
  jsonencode: (value) => findNestedUnresolved(value) ?? stringify(value),
  keys: (map) => getSortedEntries(map).map(([key]) => key),
  length: getLength,
  lookup: (map, key, fallback) => getOwnMember(toObject(map), toStringValue(key)) ?? fallback,
  lower: (value) => toStringValue(value).toLowerCase(),
  max: (...values) => Math.max(...values.map(toNumber)),
  merge: (...maps) => Object.fromEntries(maps.flatMap((map) => Object.entries(toObject(map)))),
  min: (...values) => Math.min(...values.map(toNumber)),
  replace: (value, from, to) =>
    /^\/.+\/$/.test(toStringValue(from))
      ? new UnresolvedValue("a regular expression")
      : toStringValue(value).split(toStringValue(from)).join(toStringValue(to)),
  title: (value) => toStringValue(value).replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
  tolist: (list) => list,
  tomap: (map) => map,
  tonumber: (value) => value,
  toset: (list) => [...new Set(toList(list))],
  tostring: toStringValue,
  trimspace: (value) => toStringValue(value).trim(),
  upper: (value) => toStringValue(value).toUpperCase(),
  values: (map) => getSortedEntries(map).map(([, value]) => value),
};
