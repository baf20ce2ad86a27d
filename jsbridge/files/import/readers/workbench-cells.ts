import type { AttributeValue } from "../../../contract/index.ts";
import { COLUMN_TYPES } from "../common/options.ts";
import { isObject, type JsonObject, mapMembers, toObject, toText } from "../syntax/json.ts";
import { readCell } from "./csv-cells.ts";
import { isAttributeValue, marshalValue } from "./json-items.ts";

const toAttributeValue = (value: unknown) => (isAttributeValue(value) ? value : marshalValue(value));

/**
 * Converts a malformed cell to DynamoDB JSON, or returns undefined. Workbench saves cells without validation, so a model
 * can contain plain JSON in a map, a map wrapped twice, or a list as a string.
 */
function repairCell(cell: unknown): AttributeValue | undefined {
  const type = COLUMN_TYPES.find((name) => name in toObject(cell));
  const payload = type && toObject(cell)[type];
  if (isAttributeValue(payload)) return payload;
  if (type === "M" && isObject(payload)) return { M: mapMembers(payload, toAttributeValue) };
  if (type === "L" && Array.isArray(payload)) return { L: payload.map(toAttributeValue) };
  const text = toText(payload);
  return type && text !== undefined ? readCell(text, type, ".") : undefined;
}

/** Converts a model's `row` to an item in place, dropping blank cells of `nonBlankNames`. Returns the number of malformed cells. */
export function repairRow(row: JsonObject, nonBlankNames: string[]): number {
  let repairCount = 0;
  for (const [name, cell] of Object.entries(row)) {
    const blank = Object.values(toObject(cell))[0] === "";
    const canBeBlank = () => isAttributeValue(cell) && !("N" in cell) && !nonBlankNames.includes(name);
    if (blank ? canBeBlank() : isAttributeValue(cell)) continue;
    repairCount++;
    // A cell that cannot be repaired is kept, so that the engine rejects it with a specific error.
    if (blank) delete row[name];
    else row[name] = repairCell(cell) ?? cell;
  }
  return repairCount;
}
