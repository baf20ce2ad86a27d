import type { Database } from "../../../jsbridge/client/index.ts";
import { useAsync } from "../../ui/use-async.ts";
import { getAttribute, type Row } from "./rows.ts";

export interface Sort {
  /** The attribute to sort by, or null to sort by item size. */
  attribute: string | null;
  descending: boolean;
}

/** The part of a database that sorting calls. */
export type Sorter = Pick<Database, "ask">;

/** Returns `rows` in the order that the engine gives their values. Only the sorted column is sent to it. */
export async function sortRows(db: Sorter, rows: Row[], { attribute, descending }: Sort): Promise<Row[]> {
  const values = rows.map(({ item, read }) =>
    attribute === null ? { N: String(read?.bytes ?? 0) } : (getAttribute(item, attribute) ?? null),
  );
  const indexes = await db.ask("sortValues", { values, descending });
  return indexes.map((index) => rows[index] as Row);
}

export interface SortState {
  sortedRows: Row[];
  /** The order that `sortedRows` are in. It is undefined while they are in the order of the response. */
  appliedSort?: Sort;
  isSorting: boolean;
  error?: unknown;
}

/**
 * Sorts `rows` asynchronously. The previous order remains until the engine replies, unless `rows` has changed: a result
 * is never applied to rows other than those that it was computed from.
 */
export function useSortedRows(db: Sorter | undefined, rows: Row[], sort: Sort | undefined): SortState {
  const { value, error, loading } = useAsync(
    async () => db && sort && { inputRows: rows, sort, sortedRows: await sortRows(db, rows, sort) },
    [db, rows, sort],
  );
  if (!sort) return { sortedRows: rows, isSorting: false };
  if (value?.inputRows !== rows) return { sortedRows: rows, isSorting: loading, error };
  return { sortedRows: value.sortedRows, appliedSort: value.sort, isSorting: loading };
}
