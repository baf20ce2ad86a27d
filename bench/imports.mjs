// The import tasks. Each function takes a package's `open` and a number of items, and returns the task to time.
import { generateTable } from "./large-table.mjs";

const TABLE_NAME = "Orders";

/** Each run imports an export of generated items, in `format`, into an existing table. */
export async function prepareExportImport(open, itemCount, format) {
  const source = await open();
  await generateTable(source, TABLE_NAME, itemCount, 200);
  const { blob, name } = await source.export({ format, table: TABLE_NAME });
  const bytes = new Uint8Array(await blob.arrayBuffer());
  await source.close();
  return async () => {
    const db = await open();
    await generateTable(db, TABLE_NAME, 1, 200);
    await db.import(bytes, { name, table: TABLE_NAME });
    await db.close();
  };
}

/** Each run imports CSV as a spreadsheet saves it, with no types in its header, into a new table. */
export function prepareSpreadsheetImport(open, itemCount) {
  const buildRow = (_, i) =>
    `order-${(i * 7919) % 1_000_003},"Doe, Jane ${i % 5000}",2025-0${1 + (i % 9)}-15,${i % 17},${(i / 100).toFixed(2)},TRUE`;
  const text = ["OrderId,Customer,Date,Quantity,Price,Paid", ...Array.from({ length: itemCount }, buildRow)].join(
    "\r\n",
  );
  const bytes = new TextEncoder().encode(text);
  return async () => {
    const db = await open();
    await db.import(bytes, { name: "orders.csv", keys: ["OrderId"] });
    await db.close();
  };
}
