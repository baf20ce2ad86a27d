import type { AttributeValue, Item } from "../contract/index.ts";

/** Joins `members` between `open` and `close`. With an `indent`, each is on its own line, as in `JSON.stringify`. */
function wrapMembers(open: string, members: string[], close: string, indent: string): string {
  if (!indent || members.length === 0) return `${open}${members.join(",")}${close}`;
  return `${open}\n${indent}${members.join(",\n").replaceAll("\n", `\n${indent}`)}\n${close}`;
}

/** Formats `value` as plain JSON, keeping every digit of its numbers. Sets become arrays, and binary values base64. */
export function formatPlainValue(value: AttributeValue, indent = ""): string {
  if ("N" in value) return value.N;
  if ("M" in value) return formatPlainItem(value.M, indent);
  if ("NULL" in value) return "null";
  if ("NS" in value) return wrapMembers("[", value.NS, "]", indent);
  const members = "L" in value ? value.L : "SS" in value ? value.SS : "BS" in value ? value.BS : undefined;
  if (!members) return JSON.stringify(Object.values(value)[0]);
  const texts = members.map((member) =>
    typeof member === "string" ? JSON.stringify(member) : formatPlainValue(member, indent),
  );
  return wrapMembers("[", texts, "]", indent);
}

/** Formats `item` as plain JSON, with its attributes in the order of `names`. */
export function formatPlainItem(item: Item, indent = "", names = Object.keys(item)): string {
  const members = names.map(
    (name) => `${JSON.stringify(name)}:${indent && " "}${formatPlainValue(item[name] as AttributeValue, indent)}`,
  );
  return wrapMembers("{", members, "}", indent);
}
