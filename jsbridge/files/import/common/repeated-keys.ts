import type { Database } from "../../../client/index.ts";
import type { AttributeValue, Item } from "../../../contract/index.ts";
import { getAttributeType, getKeyNames, getKeyText } from "../../../values/index.ts";
import type { ItemPage } from "../../workspace/reader.ts";
import { getOwnMember } from "./context.ts";

/** The keys of a table are compared in this many parts, so that no part exceeds the maximum length of a string. */
const SHARD_COUNT = 16;

/** Formats `value` for the engine's `findDuplicateKeys`: its type followed by its text, or "" if it cannot be a key. */
function formatKeyValue(value: AttributeValue | undefined): string {
  const text = getKeyText(value);
  return value && text !== undefined ? getAttributeType(value) + text : "";
}

/** Formats each of the attributes `keyNames` of `item` with `formatKeyValue`. */
export const formatKey = (item: Item, keyNames: string[]) =>
  keyNames.map((name) => formatKeyValue(getOwnMember(item, name)));

/**
 * Returns a 30-bit hash of the attributes `keyNames` of `item`, which is the same for any keys that the engine finds
 * equal. It therefore omits numbers and binary values, which have several spellings, and does not distinguish the code
 * units from U+D800 on, since the engine reads a lone surrogate as U+FFFD.
 */
export function hashKey(item: Item, keyNames: string[]): number {
  const FNV_PRIME = 0x01000193;
  let hash = 0;
  for (const name of keyNames) {
    const text = (getOwnMember(item, name) as { S?: unknown } | undefined)?.S;
    if (typeof text !== "string") continue;
    for (let offset = 0; offset < text.length; offset++) {
      hash = Math.imul(hash ^ Math.min(text.charCodeAt(offset), 0xd800), FNV_PRIME);
    }
  }
  return hash >>> 2;
}

interface KeyShard {
  /** The values of each key, as elements of a JSON array. Unlike a parsed string, these retain no chunk of the file. */
  keys: string[];
  /** The index in the table of the item of each key. */
  itemIndexes: number[];
}

/** The items of one table whose key an earlier item has. */
export interface RepeatedKeys {
  tableIndex: number;
  table: string;
  /** Maps the index of each such item, in ascending order, to that of the first item with its key. */
  firstIndexes: Map<number, number>;
}

/** Finds the repeated keys of a workspace file from its pages, without retaining their items. */
export class RepeatedKeyFinder {
  readonly #tables: { table: string; hasSortKey: boolean; shards: Map<number, KeyShard> }[] = [];

  addPage({ definition, items, tableIndex, offset }: ItemPage): void {
    // The engine rejects a definition with more than two key attributes later, in CreateTable.
    const keyNames = getKeyNames(definition).slice(0, 2);
    this.#tables[tableIndex] ??= { table: definition.TableName, hasSortKey: keyNames.length > 1, shards: new Map() };
    const { shards } = this.#tables[tableIndex];
    for (const [index, item] of items.entries()) {
      const values = formatKey(item, keyNames);
      // The engine rejects an item without a valid key when it loads it.
      if (values.length === 0 || values.includes("")) continue;
      const shardIndex = hashKey(item, keyNames) % SHARD_COUNT;
      const shard = shards.get(shardIndex) ?? { keys: [], itemIndexes: [] };
      shards.set(shardIndex, shard);
      shard.keys.push(JSON.stringify(values).slice(1, -1));
      shard.itemIndexes.push(offset + index);
    }
  }

  /** Returns the tables that have a repeated key. The engine of `db` decides which keys are equal. */
  async findRepeatedKeys(db: Database): Promise<RepeatedKeys[]> {
    const found: RepeatedKeys[] = [];
    for (const [tableIndex, { table, hasSortKey, shards }] of this.#tables.entries()) {
      const pairs: [index: number, firstIndex: number][] = [];
      for (const { keys, itemIndexes } of shards.values()) {
        const duplicates = await db.ask("findDuplicateKeys", { values: `[${keys.join(",")}]`, hasSortKey });
        for (const { index, firstIndex } of duplicates)
          pairs.push([itemIndexes[index] as number, itemIndexes[firstIndex] as number]);
      }
      pairs.sort(([a], [b]) => a - b);
      if (pairs.length > 0) found.push({ tableIndex, table, firstIndexes: new Map(pairs) });
    }
    return found;
  }
}
