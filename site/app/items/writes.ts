/**
 * Builds the requests for the grid's item actions. Each put or update has a condition, so that it neither overwrites
 * another item nor recreates a deleted one.
 */
import type { Database } from "../../../jsbridge/client/index.ts";
import type { Call, Item, TableSummary } from "../../../jsbridge/contract/index.ts";
import { getKeyAttributes } from "./keys.ts";

export type ItemAction = "add" | "edit" | "duplicate" | "delete";

/** With more changed attributes, an UpdateExpression could exceed DynamoDB's 4 KB limit, so PutItem is used. */
const MAX_UPDATED_ATTRIBUTES = 100;

function isKeyAttribute(table: TableSummary, name: string): boolean {
  return getKeyAttributes(table).some((key) => key.name === name);
}

function extractKey(table: TableSummary, item: Item): Item {
  return Object.fromEntries(Object.entries(item).filter(([name]) => isKeyAttribute(table, name)));
}

/** Returns the request members that make a write to `table` conditional on the item's existence or absence. */
function buildExistenceCondition(conditionFunction: "attribute_exists" | "attribute_not_exists", table: TableSummary) {
  return {
    TableName: table.name,
    ConditionExpression: `${conditionFunction}(#key)`,
    ExpressionAttributeNames: { "#key": table.partitionKey[0]?.name },
  };
}

export function buildAddCall(table: TableSummary, Item: Item): Call {
  return { operation: "PutItem", request: { ...buildExistenceCondition("attribute_not_exists", table), Item } };
}

export function buildDeleteCall(table: TableSummary, item: Item): Call {
  return { operation: "DeleteItem", request: { TableName: table.name, Key: extractKey(table, item) } };
}

/**
 * Returns the request that turns the stored item `before` into `after`, or undefined if the engine finds them equal.
 * Rejects with DynamoDB's error if `after` has an invalid value.
 */
export async function buildEditCall(
  db: Database,
  table: TableSummary,
  before: Item,
  after: Item,
): Promise<Call | undefined> {
  const changedNames = await db.ask("listChangedAttributes", { before, after });
  if (changedNames.length === 0) return undefined;
  if (changedNames.some((name) => isKeyAttribute(table, name))) return buildMoveCall(table, before, after);
  if (changedNames.length > MAX_UPDATED_ATTRIBUTES) {
    return { operation: "PutItem", request: { ...buildExistenceCondition("attribute_exists", table), Item: after } };
  }
  return buildUpdateCall(table, extractKey(table, before), after, changedNames);
}

/** A key cannot be updated, so one transaction puts the item under the new key and deletes it under the old one. */
function buildMoveCall(table: TableSummary, before: Item, after: Item): Call {
  const Delete = { ...buildExistenceCondition("attribute_exists", table), Key: extractKey(table, before) };
  const TransactItems = [{ Put: buildAddCall(table, after).request }, { Delete }];
  return { operation: "TransactWriteItems", request: { TransactItems } };
}

/** Sets each of `changedNames` to its value in `after`, or removes it if `after` lacks it. */
function buildUpdateCall(table: TableSummary, Key: Item, after: Item, changedNames: string[]): Call {
  const condition = buildExistenceCondition("attribute_exists", table);
  const changes = changedNames.map((name, index) => ({
    name,
    value: Object.hasOwn(after, name) ? after[name] : undefined,
    alias: /^[A-Za-z]\w{0,11}$/.test(name) && name !== "key" ? name : `_${index}`,
  }));
  const assignments = changes.filter(({ value }) => value);
  const removals = changes.filter(({ value }) => !value);
  const clauses = [
    assignments.length > 0 && `SET ${assignments.map(({ alias }) => `#${alias} = :${alias}`).join(", ")}`,
    removals.length > 0 && `REMOVE ${removals.map(({ alias }) => `#${alias}`).join(", ")}`,
  ];
  const request = {
    ...condition,
    Key,
    UpdateExpression: clauses.filter(Boolean).join(" "),
    ExpressionAttributeNames: {
      ...condition.ExpressionAttributeNames,
      ...Object.fromEntries(changes.map(({ alias, name }) => [`#${alias}`, name])),
    },
    ...(assignments.length > 0 && {
      ExpressionAttributeValues: Object.fromEntries(assignments.map(({ alias, value }) => [`:${alias}`, value])),
    }),
  };
  return { operation: "UpdateItem", request };
}
