/** Makes access patterns from the groups of a report, which must have been requested with its examples. */

import type { Database } from "../client/index.ts";
import type { Call, Entity, Pattern, RequestGroup, TableSummary } from "../contract/index.ts";
import { describeSource } from "./describe.ts";
import { parameterizeForTables } from "./parameterize.ts";

/** Why a group cannot become a pattern. */
export type UnsupportedReason =
  "mixed-shapes" | "vector-search" | "all-failed" | "no-capacity" | "no-example" | "missing-table";

/** The operation of the group that counts the requests beyond a recording's limit on shapes. */
export const OVERFLOW_OPERATION = "(other)";

/** Matches an attribute that a group's expressions compare with a value or set to one. */
const ATTRIBUTE_WITH_VALUE = /([^\s(),?]+)(?:,| [-+=<>]+| BETWEEN| IN) \(?\?/g;
const MAX_NAME_ATTRIBUTES = 3;

export function listGroupTables({ table }: Pick<RequestGroup, "table">): string[] {
  return table ? table.split(", ") : [];
}

/** Returns why `group` cannot become a pattern in a database that has `tables`, or undefined if it can. */
export function findUnsupportedReason(group: RequestGroup, tables: TableSummary[]): UnsupportedReason | undefined {
  if (group.operation === OVERFLOW_OPERATION) return "mixed-shapes";
  if (group.errorCount === group.requestCount) return "all-failed";
  if (group.operation !== "SearchVectors" && group.chargedCount === 0) return "no-capacity";
  if (!listGroupTables(group).every((table) => tables.some(({ name }) => name === table))) return "missing-table";
  if (group.operation === "SearchVectors") return "vector-search";
  return group.example ? undefined : "no-example";
}

/** Returns the example of `group` without its idempotency token, with which a transaction would not write again. */
export function getExampleCall({ operation, example }: RequestGroup): Call {
  const { ClientRequestToken, ...request } = example ?? {};
  return { operation, request };
}

/** Returns a pattern of one request a second for `group`, with a name that is not in `takenNames`. */
export async function createPatternFromGroup(
  db: Database,
  group: RequestGroup,
  context: { tables: TableSummary[]; entities: Entity[]; takenNames: string[] },
): Promise<Pattern> {
  const parameterized = await parameterizeForTables(db, getExampleCall(group), context.tables, context.entities);
  const baseName = buildPatternName(group);
  let name = baseName;
  for (let suffix = 2; context.takenNames.includes(name); suffix++) name = `${baseName} ${suffix}`;
  return {
    name,
    ...parameterized,
    setup: group.exampleSetup,
    perSecond: 1,
    productionItems: computeMeanQuerySize(group),
  };
}

/** Returns a name such as "Query Orders.ByStatus (status)", which needs no translation. */
function buildPatternName(group: RequestGroup): string {
  const verb = group.operation === "ExecuteStatement" ? group.expressions.split(" ", 1)[0] : group.operation;
  const attributes = new Set(Array.from(group.expressions.matchAll(ATTRIBUTE_WITH_VALUE), ([, name]) => name));
  const attributeList = [...attributes].slice(0, MAX_NAME_ATTRIBUTES).join(", ");
  return `${verb} ${describeSource(group)}${attributeList && ` (${attributeList})`}`;
}

/** Returns the mean number of items that a Query of `group` read, since its example can be far smaller or larger. */
function computeMeanQuerySize({ operation, scanCount, itemsRead, chargedCount }: RequestGroup): number | undefined {
  const meanSize = Math.round(itemsRead / chargedCount);
  const isQuery = operation === "Query" || (operation === "ExecuteStatement" && !scanCount && meanSize > 1);
  return isQuery && meanSize > 0 ? meanSize : undefined;
}

/** Returns the JSON of `call` without its scalar values. A pattern has the signature of the example that it was made from. */
export function buildCallSignature({ operation, request }: Call): string {
  return JSON.stringify([operation, request], (member, value) => {
    if (typeof value !== "string") return value;
    if (member === "Statement") return value.replace(/'(?:[^']|'')*'|\{[^{}']+\}|\b\d+(?:\.\d+)?\b/g, "?");
    return ["S", "N", "B"].includes(member) ? "?" : value;
  });
}
