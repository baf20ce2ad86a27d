import type { AttributeValue, CreateTableRequest, Item } from "../../contract/index.ts";
import {
  formatItemLine,
  formatPlainItem,
  formatPlainValue,
  getAttributeType,
  getKeyNames,
  sortAttributeNames,
} from "../../values/index.ts";
import { createNote, type Note } from "../import/common/messages.ts";
import { escapeFormula } from "../import/readers/csv-cells.ts";
import { resolveKeySchema } from "./table-definition.ts";

/** The items of one table. Each call of `readPages` starts a new scan. */
export interface TableItems {
  definition: CreateTableRequest;
  readPages(): AsyncIterable<Item[]>;
}

/** Yields one `{"Item": …}` line per item, the format of DynamoDB's export to S3 and import from S3. */
export async function* streamDynamoJsonLines({ definition, readPages }: TableItems): AsyncGenerator<string> {
  const keyNames = getKeyNames(definition);
  for await (const page of readPages())
    yield page.map((item) => `{"Item":${formatItemLine(item, keyNames)}}\n`).join("");
}

function hasSetOrBinary(value: AttributeValue): boolean {
  if ("L" in value) return value.L.some(hasSetOrBinary);
  if ("M" in value) return Object.values(value.M).some(hasSetOrBinary);
  return "B" in value || "SS" in value || "NS" in value || "BS" in value;
}

/** Yields a plain JSON array. Appends a note to `skipped` if a set or a binary value lost its type. */
export async function* streamPlainJson({ definition, readPages }: TableItems, skipped: Note[]): AsyncGenerator<string> {
  const keyNames = getKeyNames(definition);
  let separator = "";
  let lossy = false;
  yield "[";
  for await (const page of readPages()) {
    lossy ||= page.some((item) => hasSetOrBinary({ M: item }));
    yield separator +
      page.map((item) => `\n  ${formatPlainItem(item, "", sortAttributeNames(Object.keys(item), keyNames))}`).join(",");
    separator = ",";
  }
  yield "\n]\n";
  if (lossy) skipped.push(createNote("typesNotExported"));
}

/** Returns the CSV column type of `value`. A blank cell means a missing attribute, so blank values use ANY (typed JSON). */
function getColumnType(value: AttributeValue): string {
  const text = "S" in value ? value.S : "B" in value ? value.B : undefined;
  return text?.trim() === "" ? "ANY" : getAttributeType(value);
}

function formatCellValue(value: AttributeValue, type: string): string {
  if (type === "ANY") return JSON.stringify(value);
  if ("S" in value) return escapeFormula(value.S);
  if ("B" in value) return escapeFormula(value.B);
  if ("L" in value) return JSON.stringify(value.L);
  if ("M" in value) return JSON.stringify(value.M);
  return "NULL" in value ? "true" : formatPlainValue(value);
}

/** Quotes a cell that contains any common delimiter: a spreadsheet that split it could read the rest as a formula. */
const quoteCell = (cell: string) => (/[",;|\t\r\n]|^\s|\s$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/** Scans the items and returns one column for each attribute and type, key attributes first. An empty table has its key columns. */
async function findColumns({ definition, readPages }: TableItems): Promise<{ name: string; type: string }[]> {
  const types = new Map<string, Set<string>>();
  for await (const page of readPages()) {
    for (const item of page) {
      for (const name in item)
        types.set(name, (types.get(name) ?? new Set<string>()).add(getColumnType(item[name] as AttributeValue)));
    }
  }
  if (types.size === 0) {
    const { partition, sort } = resolveKeySchema(definition.KeySchema, definition);
    return [...partition, ...sort];
  }
  return sortAttributeNames(types.keys(), getKeyNames(definition)).flatMap((name) =>
    [...(types.get(name) ?? [])].sort().map((type) => ({ name, type })),
  );
}

/** Yields CSV with typed headings such as `price (N)`, as the AWS console once wrote. It scans the items twice. */
export async function* streamCsv(data: TableItems): AsyncGenerator<string> {
  const columns = await findColumns(data);
  const positions = new Map(columns.map(({ name, type }, position) => [`${type} ${name}`, position]));
  // Visiting an item's attributes instead of every column keeps a wide, sparse table fast.
  const formatRow = (item: Item) => {
    const cells = new Array<string>(columns.length);
    for (const [name, value] of Object.entries(item)) {
      const type = getColumnType(value);
      cells[positions.get(`${type} ${name}`) as number] = quoteCell(formatCellValue(value, type));
    }
    return `${cells.join(",")}\r\n`;
  };
  const headings = columns.map(({ name, type }) => quoteCell(escapeFormula(`${name} (${type})`)));
  // Without the byte order mark, Excel reads UTF-8 as the system's legacy encoding.
  yield `\ufeff${headings.join(",")}\r\n`;
  for await (const page of data.readPages()) {
    yield page.map(formatRow).join("");
  }
}
