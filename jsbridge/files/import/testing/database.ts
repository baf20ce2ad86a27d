import { readFileSync } from "node:fs";

export const importFixture = (db, name, options = {}) => db.import(readFixture(name), { name, ...options });
export const readFixture = (name) => readFileSync(new URL(`../testdata/${name}`, import.meta.url));

/** Returns the items of a table, sorted by `attributeName`. */
export async function scanSortedItems(db, TableName, attributeName) {
  const { Items } = await db.scan({ TableName });
  const getSortKey = (item) => JSON.stringify(item[attributeName]);
  return Items.sort((a, b) => (getSortKey(a) < getSortKey(b) ? -1 : 1));
}

export const getNoteCodes = ({ skipped }) => skipped.map(({ code }) => code);

export function defineSimpleTable(TableName, key, type = "S") {
  return {
    TableName,
    AttributeDefinitions: [{ AttributeName: key, AttributeType: type }],
    KeySchema: [{ AttributeName: key, KeyType: "HASH" }],
    BillingMode: "PAY_PER_REQUEST",
  };
}
