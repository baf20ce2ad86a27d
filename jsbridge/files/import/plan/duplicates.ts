import type { Database } from "../../../client/index.ts";
import type { CreateTableRequest, Item } from "../../../contract/index.ts";
import { getKeyNames, getKeyText, truncateText } from "../../../values/index.ts";
import type { ImportContext, ItemBatch } from "../common/context.ts";
import { createNote } from "../common/messages.ts";
import { formatKey, hashKey } from "../common/repeated-keys.ts";

/** Returns, in order, the indexes of the items whose key has the same hash as another's. Only those can be duplicates. */
function findHashCollisions(items: Item[], keyNames: string[]): number[] {
  const hashes = new Int32Array(items.length).map((_, index) => hashKey(items[index] as Item, keyNames));
  const repeatedHashes = new Set(hashes.toSorted().filter((hash, index, sorted) => hash === sorted[index - 1]));
  return [...hashes.keys()].filter((index) => repeatedHashes.has(hashes[index] as number));
}

/** Maps the index of each item whose attributes `keys` equal an earlier item's to the index of the first such item. */
export async function findDuplicates(db: Database, items: Item[], keys: string[]): Promise<Map<number, number>> {
  // A definition from a file can have more than two key attributes. The engine rejects it later, in CreateTable.
  const primaryKey = keys.slice(0, 2);
  const indexes: number[] = [];
  const values: string[] = [];
  for (const index of findHashCollisions(items, primaryKey)) {
    const key = formatKey(items[index] as Item, primaryKey);
    // The engine rejects an item without a valid key when it loads it.
    if (key.includes("")) continue;
    indexes.push(index);
    values.push(...key);
  }
  const duplicates = await db.ask("findDuplicateKeys", { values: JSON.stringify(values), hasSortKey: keys.length > 1 });
  return new Map(duplicates.map(({ index, firstIndex }) => [indexes[index] as number, indexes[firstIndex] as number]));
}

/** Compares two items by DynamoDB's rules. An invalid item equals only its exact copy; the load reports its error. */
async function areItemsEqual(db: Database, before: Item, after: Item): Promise<boolean> {
  // Exact copies are the usual duplicates, and need no call to the engine.
  if (JSON.stringify(before) === JSON.stringify(after)) return true;
  return db.ask("listChangedAttributes", { before, after }).then(
    (names) => names.length === 0,
    () => false,
  );
}

/**
 * Returns the indexes of the items to load, one for each key. Different items with the same key raise a question: the
 * engine would overwrite one with the other, so a wrong choice of keys would lose data silently.
 */
export async function deduplicateItems(
  db: Database,
  items: Item[],
  batch: ItemBatch,
  definition: CreateTableRequest,
  context: ImportContext,
): Promise<number[]> {
  const { unit, getRecordNumber } = batch;
  const { TableName } = definition;
  const keys = getKeyNames(definition);
  const firstIndexes = await findDuplicates(db, items, keys);
  // The item that is kept for a key takes the position of the first item with that key.
  const keptIndexes = items.map((_, index) => index);
  let keep = batch.overwrites ? (context.answers.duplicates ?? "last") : undefined;
  for (const [index, firstIndex] of firstIndexes) {
    const item = items[index] as Item;
    if (!keep && !(await areItemsEqual(db, items[firstIndex] as Item, item))) {
      const keyText = keys.map((name) => `${name} = ${truncateText(getKeyText(item[name]) ?? "?")}`).join(", ");
      const prompt = createNote("askDuplicates", unit, getRecordNumber(firstIndex), getRecordNumber(index), keyText);
      keep = context.resolveChoice("duplicates", ["first", "last"], prompt) ?? "last";
    }
    if (keep === "last") keptIndexes[firstIndex] = index;
  }
  if (firstIndexes.size > 0) context.addNote("duplicateItems", TableName, firstIndexes.size);
  return keptIndexes.filter((_, index) => !firstIndexes.has(index));
}
