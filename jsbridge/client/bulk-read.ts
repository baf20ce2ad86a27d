import type { Item } from "../contract/index.ts";
import type { Database } from "./database.ts";

/**
 * Copies `db` with throttling and replication lag off and the clock stopped. Reads from the copy are never throttled or
 * stale, and consume none of the original's capacity. The caller must close the copy.
 */
export function createUnthrottledCopy(db: Database): Promise<Database> {
  return db.copy({ throttle: false, lagMs: 0, hold: false, clock: "manual" });
}

/** Calls `callback` with a copy from `createUnthrottledCopy`, and closes the copy afterwards. */
export async function withUnthrottledCopy<Result>(
  db: Database,
  callback: (copy: Database) => Promise<Result>,
): Promise<Result> {
  const copy = await createUnthrottledCopy(db);
  try {
    return await callback(copy);
  } finally {
    await copy.close();
  }
}

/** Yields every item of `table` in Scan order, in pages of about 1 MB. `db` should be an unthrottled copy. */
export async function* scanItemPages(db: Database, table: string): AsyncGenerator<Item[]> {
  let ExclusiveStartKey: Item | undefined;
  do {
    const page = await db.scan({ TableName: table, ConsistentRead: true, ExclusiveStartKey });
    if (page.Items?.length) yield page.Items;
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
}
