import { setAttribute } from "../../../client/index.ts";
import type { Item } from "../../../contract/index.ts";
import { truncateText } from "../../../values/index.ts";
import type { FileContents, ImportContext, KnownTypes } from "../common/context.ts";
import { throwImportError } from "../common/messages.ts";
import { type Grid, type GridColumn, parseCsv } from "../syntax/csv.ts";
import { type DecimalMark, isPlaceholder, readCell } from "./csv-cells.ts";
import { type Column, ColumnTypeResolver, type TypedColumn } from "./csv-columns.ts";
import { readTypedColumns } from "./csv-typed-header.ts";

const TOTAL = /^((grand )?totals?|sum|summe|gesamt|合計|総計|計):?$/i;

/** Removes the last row, with a note, if it starts with a label such as "Total" and contains the sum of a column. */
function removeTotalsRow({ columns, rowNumbers }: Grid, context: ImportContext): void {
  const filled = columns.filter(({ rowIndexes }) => rowIndexes.at(-1) === rowNumbers.length - 1);
  const label = filled.map(({ cells }) => cells.at(-1)?.trim()).find(Boolean);
  if (!TOTAL.test(label ?? "")) return;
  const endsWithSum = (cells: string[], mark: DecimalMark) => {
    const amounts = cells.map((cell) => Number(Object.values(readCell(cell, "N", mark) ?? {})[0] ?? 0));
    const total = amounts.pop() ?? 0;
    return Math.abs(amounts.reduce((sum, amount) => sum + amount, 0) - total) < Math.abs(total) * 1e-4;
  };
  if (!filled.some(({ cells }) => endsWithSum(cells, ".") || endsWithSum(cells, ","))) return;
  for (const { cells, rowIndexes } of filled) {
    cells.pop();
    rowIndexes.pop();
  }
  context.addNote("totalRow", rowNumbers.pop() as number);
}

/** Returns the columns that have a heading, and adds a note for each other one that has cells. */
function selectNamedColumns({ columns }: Grid, context: ImportContext): GridColumn[] {
  return columns.filter(({ heading, cells }, index) => {
    const isNamed = heading.trim() !== "";
    if (!isNamed && cells.length > 0) context.addNote("unnamedColumn", index + 1);
    return isNamed;
  });
}

/** Names `columns` after their trimmed headings. Throws if two of those are equal. */
function readPlainColumns(columns: GridColumn[]): Column[] {
  const names = new Set<string>();
  return columns.map(({ heading, cells, rowIndexes }) => {
    const name = heading.trim();
    if (names.has(name)) throwImportError("sameColumn", name);
    names.add(name);
    return { name, cells, rowIndexes };
  });
}

/** Renames untyped columns to the table's attribute names in any letter case, so that "userid" fills the key "UserId". */
function matchKnownNames(columns: Column[], { keys, observed }: KnownTypes): Column[] {
  const usedNames = new Set(columns.map((column) => column.name));
  const knownNames = new Map([...observed.keys(), ...keys.keys()].map((name) => [name.toLowerCase(), name]));
  return columns.map((column) => {
    const name = knownNames.get(column.name.toLowerCase());
    if (name === undefined || column.declaredType || usedNames.has(name) || keys.has(column.name)) return column;
    usedNames.add(name);
    return { ...column, name };
  });
}

/** Empties the cells such as "n/a" in a numeric column, and adds a note with their count. */
function clearPlaceholders(column: TypedColumn, context: ImportContext): TypedColumn {
  const count = column.type === "N" ? column.cells.filter((cell) => isPlaceholder(cell.trim())).length : 0;
  if (count === 0) return column;
  context.addNote("notNumbers", column.name, count);
  return { ...column, cells: column.cells.map((cell) => (isPlaceholder(cell.trim()) ? "" : cell)) };
}

/** Returns the value of each cell of a column, or undefined for a blank cell unless its type is "S". */
function readValues({ name, cells, rowIndexes, type, mark }: TypedColumn, { rowNumbers }: Grid) {
  return cells.map((cell, index) => {
    if (type !== "S" && cell.trim() === "") return undefined;
    return (
      readCell(cell, type, mark) ??
      throwImportError("badCell", rowNumbers[rowIndexes[index] as number] as number, name, truncateText(cell), type)
    );
  });
}

function readItems(columns: Column[], grid: Grid, known: KnownTypes, context: ImportContext): Item[] {
  const resolver = new ColumnTypeResolver(matchKnownNames(columns, known), grid, known, context);
  const typed = resolver.resolveColumns().map((column) => clearPlaceholders(column, context));
  const attributes = typed.map((column) => ({ ...column, values: readValues(column, grid) }));
  // The engine sorts each item's attributes by name, unless they already have that order.
  attributes.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const items = grid.rowNumbers.map((): Item => ({}));
  for (const { name, values, rowIndexes } of attributes) {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value) setAttribute(items[rowIndexes[index] as number] as Item, name, value);
    }
  }
  return items;
}

/** Reads CSV written by a spreadsheet, the AWS console or Dynascope. */
export function readCsv(text: string, context: ImportContext): FileContents {
  const grid = parseCsv(text, context);
  const namedColumns = selectNamedColumns(grid, context);
  const typedColumns = readTypedColumns(namedColumns);
  if (!typedColumns) removeTotalsRow(grid, context);
  if (!typedColumns && grid.rowNumbers.length === 0) throwImportError("nothingFound");
  const columns = typedColumns ?? readPlainColumns(namedColumns);
  return {
    format: "csv",
    batches: [
      {
        attributes: [...new Set(columns.map((column) => column.name))],
        declaredTypes: new Map(
          columns.flatMap(({ name, declaredType }) => (declaredType ? [[name, declaredType]] : [])),
        ),
        readItems: (known) => readItems(columns, grid, known, context),
        restores: typedColumns?.every(({ declaredType }) => declaredType),
        unit: "row",
        getRecordNumber: (index) => grid.rowNumbers[index] as number,
      },
    ],
  };
}
