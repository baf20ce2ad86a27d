import type { RecordedShape, RequestFinding, RequestGroup, RequestReport } from "../../../jsbridge/contract/index.ts";
import { describeSource } from "../../../jsbridge/design/index.ts";
import { formatUnits } from "../../strings/format.ts";

/** A group of the report with its findings. */
export interface GroupRow {
  key: string;
  group: RequestGroup;
  findings: RequestFinding[];
}

function buildShapeKey({ operation, table, index, expressions }: RecordedShape): string {
  return JSON.stringify([operation, table, index, expressions]);
}

const sumUnits = ({ readUnits, writeUnits }: RequestGroup) => readUnits + writeUnits;

/** Returns a row for each group of `report`, the costliest first. A hot key belongs to a table, and so to no row. */
export function buildGroupRows({ groups, findings }: RequestReport): GroupRow[] {
  const rows = groups
    .toSorted((left, right) => sumUnits(right) - sumUnits(left))
    .map((group): GroupRow => ({ key: buildShapeKey(group), group, findings: [] }));
  const rowsByKey = new Map(rows.map((row) => [row.key, row]));
  for (const finding of findings) rowsByKey.get(buildShapeKey(finding))?.findings.push(finding);
  return rows;
}

/** Formats the mean capacity of the requests of `group` that consumed any. */
export function formatMeanUnits({ readUnits, writeUnits, vectorBytes = 0, chargedCount }: RequestGroup): string {
  const count = Math.max(chargedCount, 1);
  return formatUnits({
    readUnits: readUnits / count,
    writeUnits: writeUnits / count,
    vectorBytes: vectorBytes / count,
  });
}

/** Returns the rows whose operation, table, index or expressions contain every word of `filterText`, in any letter case. */
export function filterRows(rows: GroupRow[], filterText: string): GroupRow[] {
  const words = filterText.toLowerCase().split(/\s+/);
  return rows.filter(({ group }) => {
    const text = `${group.operation} ${describeSource(group)} ${group.expressions}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
