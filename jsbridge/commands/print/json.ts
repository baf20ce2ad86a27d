import type { Body, Call } from "../../contract/index.ts";
import { isRecord } from "../../values/index.ts";
import { addPrefix, type Layout, renderLayout, type Style } from "./layout.ts";

export const jsonStyle: Style = { indent: "  ", width: 100, trailingComma: false };

/** Returns the entries of `body` that are neither undefined nor null, because DynamoDB treats null as absent. */
export function listPresentEntries(body: object): [string, unknown][] {
  return Object.entries(body).filter(([, value]) => value !== undefined && value !== null);
}

const LEADING_MEMBERS = [
  "TableName",
  "IndexName",
  "Statement",
  "Key",
  "Item",
  "KeyConditionExpression",
  "UpdateExpression",
  "FilterExpression",
  "ConditionExpression",
  "ProjectionExpression",
  "ExpressionAttributeNames",
  "ExpressionAttributeValues",
];

/**
 * Returns a request's present members in conventional order: the target, the expressions, the placeholders, then the
 * rest.
 */
export function sortMembers(request: Body): [string, unknown][] {
  const getRank = (name: string) =>
    LEADING_MEMBERS.includes(name) ? LEADING_MEMBERS.indexOf(name) : LEADING_MEMBERS.length;
  return listPresentEntries(request).sort(([a], [b]) => getRank(a) - getRank(b));
}

export function buildJsonLayout(value: unknown): Layout {
  if (Array.isArray(value)) return { open: "[", close: "]", elements: value.map(buildJsonLayout) };
  if (!isRecord(value)) return JSON.stringify(value);
  const elements = listPresentEntries(value).map(([key, member]) =>
    addPrefix(`${JSON.stringify(key)}: `, buildJsonLayout(member)),
  );
  return { open: "{", close: "}", elements };
}

/** Formats a request as its operation's name followed by JSON, one member to a line. */
export function printJson({ operation, request }: Call): string {
  return `${operation} ${renderLayout(buildJsonLayout(Object.fromEntries(sortMembers(request))), jsonStyle, "", jsonStyle.width)}`;
}
