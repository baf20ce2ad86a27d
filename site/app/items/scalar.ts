import type { Database } from "../../../jsbridge/client/index.ts";
import type { AttributeValue, ScalarError } from "../../../jsbridge/contract/index.ts";

export const SCALAR_TYPES = ["S", "N", "B", "BOOL"] as const;
export type ScalarType = (typeof SCALAR_TYPES)[number];

export function isScalarType(type: string | undefined): type is ScalarType {
  return SCALAR_TYPES.some((scalar) => scalar === type);
}

/** Converts the full-width characters of Japanese input to ASCII, and trims the spaces around pasted text. */
const normalizeInput = (text: string) => text.normalize("NFKC").replace("−", "-").trim();

/** Converts a field's text to an attribute value, without validating it. Numbers stay strings, so no digit is lost. */
export function parseScalar(type: ScalarType, text: string): AttributeValue {
  if (type === "BOOL") return { BOOL: text !== "false" };
  return type === "S" ? { S: text } : type === "N" ? { N: normalizeInput(text) } : { B: normalizeInput(text) };
}

export interface ScalarText {
  type: ScalarType;
  text: string;
  /** A nonzero ID that the members of one set share. */
  setId?: number;
  /** The field ends a range that starts at the previous field. */
  isUpperBound?: boolean;
}

/** Asks the engine to validate each field's text. The result has one element for each field, which is "" if it is valid. */
export async function validateScalars(db: Database, fields: ScalarText[]): Promise<ScalarError[]> {
  const inputs = fields.map((field, index) => {
    const { type, text } = field;
    if (type === "N" || type === "B") return { ...field, type, text: normalizeInput(text) };
    // Any text is a valid string or boolean, so it is sent only if it is compared with another.
    const isCompared = field.setId || field.isUpperBound || fields[index + 1]?.isUpperBound;
    return { ...field, type: "S" as const, text: isCompared ? text : "" };
  });
  return db.ask("validateScalars", { inputs });
}
