import Papa from "papaparse";
import { getKeyNames, truncateText } from "../../../values/index.ts";
import type { ImportContext } from "../common/context.ts";
import { MAX_VALUES } from "../common/limits.ts";
import { createNote, throwImportError } from "../common/messages.ts";
import {
  findCommonWidth,
  findHeader,
  getFilledWidth,
  isFilled,
  isFooter,
  isNumberOrDate,
  type Row,
} from "./csv-layout.ts";
import { getLineNumber } from "./lines.ts";
import { convertTextTable, isTextTable } from "./text-table.ts";

/** The non-empty cells of one column. A table with many attributes has mostly empty cells, which are not stored. */
export interface GridColumn {
  heading: string;
  cells: string[];
  /** For each cell, the index of its row in `Grid.rowNumbers`. */
  rowIndexes: number[];
}

export interface Grid {
  delimiter: string;
  columns: GridColumn[];
  /** The 1-based number that a spreadsheet shows for each data row. */
  rowNumbers: number[];
}

/** The limit on all cells, including empty ones. MAX_VALUES limits the non-empty ones. */
const MAX_CELLS = 100_000_000;
const DELIMITERS = [",", "\t", ";", "|"];
const SAMPLE_ROWS = 50;
const SAMPLE_LENGTH = 1 << 20;
// The repetition is bounded to prevent a stack overflow. No valid item contains more quotes than the bound.
// A lookbehind that precedes the quote would be evaluated at every offset, which is several times slower.
const QUOTED_CELL_OR_RETURN = /"(?<=(?:^|[,;|\t\r\n])")[^"]*(?:""[^"]*){0,500000}"|\r\n?/g;
const QUOTED_CELL_OR_PADDING = /(?<=^|[,;|\t\n ])"[^"]*(?:""[^"]*){0,500000}"|([,;|\t]) +/g;

/** Returns the delimiter that gives the most rows of equal width. Papa's detection fails on titles and decimal commas. */
function findDelimiter(text: string): string {
  // Under any other delimiter, the lines and punctuation of a quoted cell would count as rows and cells.
  const sample = text.slice(0, SAMPLE_LENGTH).replace(QUOTED_CELL_OR_RETURN, "x");
  const scored = DELIMITERS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(sample, {
      delimiter,
      newline: "\n",
      preview: SAMPLE_ROWS,
    });
    const delimitedRows = data.filter((row) => row.length > 1);
    const { width, rowCount } = findCommonWidth(delimitedRows);
    // A delimiter that occurs in few rows is part of the values of a single-column file.
    const isRare = delimiter !== "," && delimitedRows.length < data.filter(getFilledWidth).length / 3;
    return { delimiter, width, score: isRare ? -1 : rowCount - errors.length };
  });
  return scored.sort((a, b) => b.score - a.score || b.width - a.width)[0]?.delimiter ?? ",";
}

/** Removes the spaces after delimiters if the first two lines that have a delimiter are padded, as in `id, name`. */
function stripPadding(text: string, delimiter: string): string {
  const [first = "", second = first] = text.split("\n", SAMPLE_ROWS).filter((line) => line.includes(delimiter));
  const [, ...cells] = first.split(delimiter);
  // The second line may have an unpadded delimiter inside quotes, or before an empty last cell.
  const isSecondPadded = second.includes(`${delimiter} `) || second.endsWith(delimiter);
  if (!isSecondPadded || !cells.every((cell) => cell.startsWith(" "))) return text;
  return text.replace(QUOTED_CELL_OR_PADDING, (match, before = "") => (before === delimiter ? before : match));
}

function checkCellCount(text: string, delimiter: string): void {
  if (text.length <= MAX_VALUES) return;
  const countOccurrences = (mark: string) => {
    let count = 0;
    for (let offset = text.indexOf(mark); offset >= 0; offset = text.indexOf(mark, offset + 1)) count++;
    return count;
  };
  if (countOccurrences("\n") > MAX_VALUES || countOccurrences(delimiter) > MAX_CELLS) throwImportError("tooComplex");
}

/** Calls `visit` with each of the first `limit` non-blank rows of `text`. */
function visitRows(text: string, delimiter: string, limit: number, visit: (row: Row) => void) {
  let rowNumber = 0;
  let visitedCount = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data, errors: [error] }, parser) {
      if (error) throwImportError("syntax", "CSV", getLineNumber(text, error.index ?? 0), error.message);
      rowNumber++;
      if (!data.some(isFilled)) return;
      visit({ cells: data, number: rowNumber });
      visitedCount++;
      if (visitedCount === limit) parser.abort();
    },
  });
}

const formatRow = ({ cells }: Row) => truncateText(cells.filter(isFilled).join(" "));

/** Returns the key attributes that the options `table` or `keys` require the file to have, if any. */
function getRequiredKeyNames({ answers: { table, keys }, environment }: ImportContext): string[] {
  const target = environment.tables.find(({ name }) => name === table);
  if (target) return getKeyNames(target.definition);
  return Array.isArray(keys) ? keys.map(String) : [];
}

/** Parses CSV into columns, omitting empty rows, titles, repeated headers and a footer. */
export function parseCsv(original: string, context: ImportContext): Grid {
  // A file may mix line endings. Those inside quotes are data and stay unchanged.
  const unix = original.includes("\r")
    ? original.replace(QUOTED_CELL_OR_RETURN, (match) => (match[0] === '"' ? match : "\n"))
    : original;
  const [hint = "", declared] = /^"?sep=([^"\n])"?\n/i.exec(unix) ?? [];
  const body = unix.slice(hint.length);
  const isDrawn = isTextTable(body);
  const delimiter = isDrawn ? "|" : (declared ?? findDelimiter(body));
  checkCellCount(body, delimiter);
  const text = isDrawn ? convertTextTable(body) : stripPadding(body, delimiter);

  const sample: Row[] = [];
  visitRows(text, delimiter, SAMPLE_ROWS, (row) => sample.push(row));
  if (sample.length === 0) throwImportError("empty");
  const headerIndex = findHeader(sample, Array.isArray(context.answers.header) ? [] : getRequiredKeyNames(context));
  const { cells: firstCells } = sample[headerIndex] as Row;
  const names = resolveColumnNames(firstCells, context);
  const header = names ?? firstCells;
  const builder = new GridBuilder(header.slice(0, getFilledWidth(header)), context);
  let index = 0;
  // Each data row is added once the next is read, because the last may be a footer.
  let pendingRow: Row | undefined;
  visitRows(text, delimiter, Number.POSITIVE_INFINITY, (row) => {
    if (pendingRow) builder.addRow(pendingRow);
    if (names || index > headerIndex) pendingRow = row;
    else if (index < headerIndex) context.addNote("titleRow", row.number, formatRow(row));
    index++;
  });
  const { columns, rowNumbers, shortRowNumbers } = builder;
  if (pendingRow && columns.length > 1 && isFooter(pendingRow, rowNumbers))
    context.addNote("footerRow", pendingRow.number, formatRow(pendingRow));
  else if (pendingRow) builder.addRow(pendingRow);
  if (shortRowNumbers[0]) context.addNote("shortRows", shortRowNumbers[0], shortRowNumbers.length);
  return { delimiter, columns, rowNumbers };
}

/**
 * Returns the column names of a file without a header, which are none if the caller gave none, or undefined if `first`
 * is the header. Raises a question if `first` contains a number or a date, because reading a data row as the header
 * would lose an item.
 */
function resolveColumnNames(first: string[], context: ImportContext): string[] | undefined {
  const { header } = context.answers;
  if (Array.isArray(header)) return header.map(String);
  const value = first.find(isNumberOrDate);
  if (value === undefined && header === undefined) return undefined;
  const prompt = createNote("askHeader", truncateText(value ?? ""));
  return context.resolveChoice("header", ["first-row", "none"], prompt) === "none" ? [] : undefined;
}

const createColumn = (heading: string): GridColumn => ({ heading, cells: [], rowIndexes: [] });

/** Distributes data rows over columns. If `header` is empty, it adds column1, column2… as the rows need them. */
class GridBuilder {
  readonly columns: GridColumn[];
  readonly rowNumbers: number[] = [];
  /** The numbers of the rows that have fewer cells than the header. */
  readonly shortRowNumbers: number[] = [];
  readonly #header: string[];
  readonly #context: ImportContext;
  #cellCount = 0;

  constructor(header: string[], context: ImportContext) {
    if (header.length > MAX_VALUES) throwImportError("tooComplex");
    this.columns = header.map(createColumn);
    this.#header = header;
    this.#context = context;
  }

  #addColumnsFor(row: string[], number: number): void {
    const { columns } = this;
    const width = getFilledWidth(row);
    if (width <= columns.length) return;
    if (this.#header.length > 0)
      throwImportError("extraCells", number, truncateText(row.slice(columns.length).find(isFilled) ?? ""));
    if (width > MAX_VALUES) throwImportError("tooComplex");
    while (columns.length < width) columns.push(createColumn(`column${columns.length + 1}`));
  }

  addRow({ cells: row, number }: Row): void {
    const { columns, rowNumbers } = this;
    if (row.length > columns.length) this.#addColumnsFor(row, number);
    // Trimming also removes the byte order mark that each of several concatenated files starts with.
    if (this.#header.length > 1 && this.#header.every((name, index) => name.trim() === row[index]?.trim())) {
      this.#context.addNote("repeatedHeader", number);
      return;
    }
    if (row.length < this.#header.length) this.shortRowNumbers.push(number);
    for (let index = Math.min(row.length, columns.length) - 1; index >= 0; index--) {
      const cell = row[index] as string;
      if (cell === "") continue;
      const column = columns[index] as GridColumn;
      column.cells.push(cell);
      column.rowIndexes.push(rowNumbers.length);
      this.#cellCount++;
    }
    if (this.#cellCount > MAX_VALUES) throwImportError("tooComplex");
    rowNumbers.push(number);
  }
}
