import { type DuplicateKeyInfo, LosslessNumber, parse } from "lossless-json";
import { isRecord, MAX_NESTING } from "../../../values/index.ts";
import { MAX_VALUES } from "../common/limits.ts";
import { throwImportError } from "../common/messages.ts";
import { getLineNumber } from "./lines.ts";

/** A double holds any 15 decimal digits exactly. */
const EXACT_DIGITS = 15;
const [QUOTE, BACKSLASH, COLON, DOT, ZERO, NINE, LOWER_E, UPPER_E] = [34, 92, 58, 46, 48, 57, 101, 69];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [123, 125, 91, 93];

function findStringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

/** Uses the much faster `JSON.parse` if `fitsDoubles`, and lossless-json to keep digits or to locate a syntax error. */
function parseValue(text: string, start: number, end: number, fitsDoubles: boolean): unknown {
  const value = text.slice(start, end);
  try {
    if (fitsDoubles) return JSON.parse(value);
  } catch {
    // The parser below reports the syntax error with its position.
  }
  try {
    return parse(value, null, { onDuplicateKey: ({ newValue }) => newValue });
  } catch (error) {
    const [detail = "", position = 0] = (error as Error).message.split(/ at position (\d+)$/);
    return throwImportError("syntax", "JSON", getLineNumber(text, start + Number(position)), detail);
  }
}

export type RepeatedMemberListener = (line: number, name: string) => void;

/** Returns the number of members of all the objects in `value`. */
function countMembers(value: unknown): number {
  let count = 0;
  if (Array.isArray(value)) {
    for (const element of value) count += countMembers(element);
  } else if (isObject(value)) {
    for (const name in value) count += 1 + countMembers(value[name]);
  }
  return count;
}

/** Returns the first member in the valid JSON `text` whose object has an earlier member with its name and another value. */
function findRepeatedMember(text: string): DuplicateKeyInfo | undefined {
  let first: DuplicateKeyInfo | undefined;
  parse(text, null, {
    onDuplicateKey: (member) => {
      first ??= member;
    },
  });
  return first;
}

/**
 * Parses a sequence of JSON objects and arrays: a JSON file, JSON Lines, or concatenated documents. If an object repeats
 * a name, the last value is kept, and `onRepeatedMember` is called for the first such member in `text`.
 */
export function parseJsonValues(text: string, onRepeatedMember?: RepeatedMemberListener): unknown[] {
  const values: unknown[] = [];
  let start = 0;
  let depth = 0;
  let containers = 0;
  let digits = 0;
  let fitsDoubles = true;
  let memberCount = 0;
  let repeated: DuplicateKeyInfo | undefined;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if ((code >= ZERO && code <= NINE) || code === DOT) {
      digits++;
      if (digits > EXACT_DIGITS) fitsDoubles = false;
      continue;
    }
    if (digits > 0 && (code === LOWER_E || code === UPPER_E)) fitsDoubles = false;
    digits = 0;
    if (code === QUOTE) offset = findStringEnd(text, offset);
    else if (code === COLON) memberCount++;
    else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      depth++;
      containers++;
      if (depth > MAX_NESTING) throwImportError("tooDeep", MAX_NESTING);
      if (containers > MAX_VALUES) throwImportError("tooComplex");
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      depth--;
      if (depth > 0) continue;
      const value = parseValue(text, start, offset + 1, fitsDoubles);
      values.push(value);
      // JSON.parse does not report a repeated name, but its result then has fewer members than the text.
      if (onRepeatedMember && !repeated && countMembers(value) < memberCount) {
        repeated = findRepeatedMember(text.slice(start, offset + 1));
        if (repeated) onRepeatedMember(getLineNumber(text, start + repeated.position), repeated.key);
      }
      memberCount = 0;
      // Lines copied from an array end in commas.
      start = text[offset + 1] === "," ? offset + 2 : offset + 1;
      fitsDoubles = true;
    }
  }
  if (text.slice(start).trim()) values.push(parseValue(text, start, text.length, fitsDoubles));
  return values;
}

/** Returns the text of a number from either parser, or undefined if `value` is not a number. */
export function getNumberText(value: unknown): string | undefined {
  return typeof value === "number" || value instanceof LosslessNumber ? String(value) : undefined;
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return isRecord(value) && !(value instanceof LosslessNumber);
}

// These accessors traverse documents of unknown structure. A value of another type gives {}, [] or undefined.
export const toObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const toList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const toText = (value: unknown): string | undefined =>
  typeof value === "string" ? value : typeof value === "boolean" ? String(value) : getNumberText(value);

export function mapMembers<T>(members: JsonObject, convert: (value: unknown, key: string) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(members).map(([key, value]) => [key, convert(value, key)]));
}
