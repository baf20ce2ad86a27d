import { COLUMN_TYPES, type ColumnType } from "../common/options.ts";
import type { GridColumn } from "../syntax/csv.ts";
import { unescapeFormula } from "./csv-cells.ts";
import type { Column } from "./csv-columns.ts";

const TYPED_HEADING = new RegExp(`^(.+) \\((${COLUMN_TYPES.join("|")})\\)$`, "s");
const DOCUMENT_TYPES = new Set<ColumnType | undefined>(["L", "M", "SS", "NS", "BS"]);

function parseHeading({ heading, cells, rowIndexes }: GridColumn): Column {
  const [, name = heading.trim(), type] = TYPED_HEADING.exec(unescapeFormula(heading.trimEnd())) ?? [];
  return { name, declaredType: type as ColumnType | undefined, cells, rowIndexes };
}

/** Reports whether a column of lists, maps or sets starts with another kind of value, as "Volume (L)" does with 5. */
function contradictsType({ declaredType, cells: [first = "["] }: Column): boolean {
  return DOCUMENT_TYPES.has(declaredType) && !/^\s*([[{]|$)/.test(first);
}

/** Reports whether two columns with the same name have a cell in the same row, so that one would overwrite the other. */
function hasOverlappingColumns(columns: Column[]): boolean {
  const columnsByName = new Map<string, Column[]>();
  for (const column of columns) {
    const group = columnsByName.get(column.name) ?? [];
    group.push(column);
    columnsByName.set(column.name, group);
  }
  return [...columnsByName.values()].some((group) => {
    const rowIndexes = group.length > 1 ? group.flatMap((column) => column.rowIndexes) : [];
    return new Set(rowIndexes).size < rowIndexes.length;
  });
}

/**
 * Returns `gridColumns` with the types in their headings, as in `price (N)`, or undefined unless the file is plainly in
 * that format. Elsewhere the letter is part of the heading: a size in "Stock (S)", or a unit in "Force (N)".
 */
export function readTypedColumns(gridColumns: GridColumn[]): Column[] | undefined {
  const columns = gridColumns.map(parseHeading);
  const typedCount = columns.filter(({ declaredType }) => declaredType).length;
  // A user may append plain columns to an export, whose first column is its partition key.
  const isExtendedExport = columns[0]?.declaredType === "S" && typedCount * 2 > columns.length;
  if (typedCount < columns.length && !isExtendedExport) return undefined;
  if (columns.some(contradictsType) || hasOverlappingColumns(columns)) return undefined;
  // Our export adds a quote before a formula only in this format, so any other leading quote is data.
  return columns.map((column) =>
    column.declaredType ? { ...column, cells: column.cells.map(unescapeFormula) } : column,
  );
}
