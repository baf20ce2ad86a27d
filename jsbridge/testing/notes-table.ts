import type { CreateTableRequest } from "../contract/index.ts";

/** Returns the definition of a minimal table, for tests of transports and stores. */
export const buildNotesTable = (TableName = "Notes"): CreateTableRequest => ({
  TableName,
  AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
  KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
  BillingMode: "PAY_PER_REQUEST",
});

export const buildNote = (id, text = "") => ({ id: { S: String(id) }, text: { S: text } });
export const buildPutNoteRequest = (id, text?) => ({ TableName: "Notes", Item: buildNote(id, text) });
export const buildNoteKeyRequest = (id) => ({ TableName: "Notes", Key: { id: { S: String(id) } } });
export const buildNotes = (count, text?) => Array.from({ length: count }, (_, id) => buildNote(id, text));

/** Returns the ID of every item in the Notes table, sorted. */
export async function scanNoteIds(db): Promise<string[]> {
  const ids: string[] = [];
  let ExclusiveStartKey: unknown;
  do {
    const page = await db.call("Scan", { TableName: "Notes", ProjectionExpression: "id", ExclusiveStartKey });
    ids.push(...page.Items.map((item) => item.id.S));
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
  return ids.sort();
}
