/** The maximum nesting depth of a parsed document. DynamoDB's 32 levels in an item take 64 in DynamoDB JSON. */
export const MAX_NESTING = 100;

const LINE_WIDTH = 100;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reports whether `value` nests deeper than `remainingLevels`, and so could overflow the stack of recursive code. */
export function exceedsMaxNesting(value: unknown, remainingLevels = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (remainingLevels === 0) return true;
  for (const key in value)
    if (exceedsMaxNesting((value as Record<string, unknown>)[key], remainingLevels - 1)) return true;
  return false;
}

/** Formats `value` as indented JSON, keeping each array or object on one line if it fits in LINE_WIDTH. */
export function formatJson(value: unknown, indent = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const members = Array.isArray(value)
    ? value.map((member) => formatJson(member, inner))
    : Object.entries(value)
        .filter(([, member]) => member !== undefined)
        .map(([key, member]) => `${JSON.stringify(key)}: ${formatJson(member, inner)}`);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const line = members.join(", ");
  if (members.length === 0) return `${open}${close}`;
  if (indent.length + line.length <= LINE_WIDTH && !line.includes("\n")) {
    return Array.isArray(value) ? `[${line}]` : `{ ${line} }`;
  }
  return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}
