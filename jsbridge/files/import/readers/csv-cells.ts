import type { AttributeValue, Item } from "../../../contract/index.ts";
import type { ColumnType } from "../common/options.ts";
import { getNumberText, isObject, parseJsonValues, toText } from "../syntax/json.ts";
import { isAttributeValue, marshalValue } from "./json-items.ts";

export type DecimalMark = "." | ",";

/** Localized number formats, by decimal mark. The thousands separator is the other mark, a space or an apostrophe. */
const NUMBERS = {
  ".": /^[-+]?(?=\.?\d)(?:[1-9]\d{0,2}(?:[,'’ \u00a0\u202f]\d{3}){1,12}|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?$/,
  ",": /^[-+]?(?=,?\d)(?:[1-9]\d{0,2}(?:[.'’ \u00a0\u202f]\d{3}){1,12}|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?$/,
};
const GROUPING = { ".": /[,'’\s]|^\+/g, ",": /[.'’\s]|^\+/g };
const BOOLEAN = /^(true|false)$/i;

const PLACEHOLDER = /^(n\/?a|nan|null|none|-?inf(inity)?|[-–—]+|#[A-Z/0]+[!?]?)$/i;

/** Converts full-width digits, which Japanese keyboards produce, to ASCII. */
export const normalizeDigits = (text: string) => (/[０-９]/.test(text) ? text.normalize("NFKC") : text);
/** Reports whether `text` stands for a missing number, such as "n/a" or "#DIV/0!". */
export const isPlaceholder = (text: string) => PLACEHOLDER.test(text);
export const isNumber = (text: string, mark: DecimalMark) => NUMBERS[mark].test(text);
export const isBoolean = (text: string) => BOOLEAN.test(text);

/** Matches a cell that a spreadsheet would evaluate. Our export prefixes it with a quote. */
const FORMULA = /^'*[=+\-@\t\r\n＝＋－＠]/;
export const escapeFormula = (text: string) => (FORMULA.test(text) ? `'${text}` : text);
export const unescapeFormula = (cell: string) => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);

function readNumber(text: string, mark: DecimalMark): AttributeValue | undefined {
  if (!isNumber(text, mark)) return undefined;
  const ungrouped = text.replace(GROUPING[mark], "");
  return { N: mark === "." ? ungrouped : ungrouped.replace(",", ".") };
}

function parseJson(text: string): unknown {
  try {
    const values = parseJsonValues(text);
    return values.length === 1 ? values[0] : undefined;
  } catch {
    return undefined;
  }
}

/** Parses the members of `["a","b"]`, or of the AWS console's `{ "a", "b" }`, `{ 1, 2 }` and `{ YQ==, Yg== }`. */
function parseSetMembers(text: string): unknown[] | undefined {
  if (!/^\{.*\}$|^\[.*\]$/s.test(text)) return undefined;
  const inner = text.slice(1, -1);
  const parsed = parseJson(`[${inner}]`);
  return Array.isArray(parsed) ? parsed : inner.split(",").map((member) => member.trim());
}

function readSet(text: string, type: "SS" | "NS" | "BS"): AttributeValue | undefined {
  const members = parseSetMembers(text)?.map(toText);
  return members?.includes(undefined) === false ? ({ [type]: members } as AttributeValue) : undefined;
}

/** Parses a list, a map or a set. Members may be DynamoDB JSON, as the AWS console writes them, or plain JSON. */
function readDocument(text: string): AttributeValue | undefined {
  const value = parseJson(text);
  if (Array.isArray(value)) return value.every(isAttributeValue) ? { L: value } : marshalValue(value);
  if (isObject(value) && Object.values(value).every(isAttributeValue)) return { M: value as Item };
  if (value !== undefined) return marshalValue(value);
  const members = text[0] === "{" && text.endsWith("}") ? parseJson(`[${text.slice(1, -1)}]`) : undefined;
  return Array.isArray(members) ? readSet(text, members.every(getNumberText) ? "NS" : "SS") : undefined;
}

/** Converts a non-empty `cell` to a value of `type`. Returns undefined if it is not valid for that type. */
export function readCell(cell: string, type: ColumnType, mark: DecimalMark): AttributeValue | undefined {
  if (type === "S") return { S: cell };
  const text = cell.trim();
  switch (type) {
    case "N":
      return readNumber(normalizeDigits(text), mark);
    case "B":
      return { B: text };
    case "BOOL":
      return isBoolean(text) ? { BOOL: text.toLowerCase() === "true" } : undefined;
    case "NULL":
      return /^(true|null)$/i.test(text) ? { NULL: true } : undefined;
    case "SS":
    case "NS":
    case "BS":
      return readSet(text, type);
    case "ANY": {
      const value = parseJson(text);
      return isAttributeValue(value) ? value : undefined;
    }
    default: {
      const value = readDocument(text);
      return value && (type === "JSON" || type in value) ? value : undefined;
    }
  }
}
