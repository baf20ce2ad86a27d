import { formatAttributeMap, formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, smallPurchasesByPrice, purchasesByPrice as table } from "../tables.ts";

/** Returns a Query for the `limit` most expensive purchases of one customer. */
const formatTopPriceQuery = (limit: number, ...options: string[]) =>
  formatCommand(
    "query --table-name Purchases",
    "--index-name ByPrice",
    `--no-scan-index-forward --limit ${limit}`,
    ...options,
    `--key-condition-expression "Customer = :c"`,
    formatValuesOption({ ":c": "U001" }),
  );
const chair = { Customer: "U001", Bought: "2025-05-01", Product: "Chair", Price: 1200 };
const formatChairInsert = (customer: string) =>
  `INSERT INTO Purchases VALUE {\n  'Customer': '${customer}', 'Bought': '2025-05-01',\n  'Product': 'Chair', 'Price': 1200\n}`;

export const lesson: Lesson = {
  snippets: {
    mostExpensive: { table, code: formatTopPriceQuery(3), attributes: { panes: "results partitions" } },
    fetch: {
      table,
      code: [formatTopPriceQuery(3), formatTopPriceQuery(3, "--select ALL_ATTRIBUTES")],
      attributes: { panes: "capacity" },
    },
    write: {
      table,
      code: formatCommand("put-item --table-name Purchases", `--item ${formatAttributeMap(chair)}`),
      attributes: { database: "lagging", lag: "1s", panes: "capacity" },
    },
    read: {
      code: [formatTopPriceQuery(1), formatTopPriceQuery(1, "--consistent-read")],
      attributes: { database: "lagging", panes: "results" },
    },
    collectionLimit: {
      table: smallPurchasesByPrice,
      code: [formatChairInsert("U001"), formatChairInsert("U002")],
      attributes: { "item-collection-bytes": "800", panes: "results" },
      expectedError: "ItemCollectionSizeLimitExceededException",
    },
  },
  task: {
    table,
    code: formatCommand(
      "query --table-name Purchases",
      `--key-condition-expression "Customer = :c"`,
      `--filter-expression "Price <= :p"`,
      formatValuesOption({ ":c": "U001", ":p": 300 }),
    ),
    solution: formatCommand(
      "query --table-name Purchases --index-name ByPrice --consistent-read",
      `--key-condition-expression "Customer = :c AND Price <= :p"`,
      formatValuesOption({ ":c": "U001", ":p": 300 }),
    ),
    goals: [
      {
        kind: "returnsItems",
        items: ["Pencil", "Eraser", "Ruler", "Notebook", "Stapler"].map((Product) =>
          convertRowToItem({ Customer: "U001", Product }),
        ),
        ordered: true,
      },
      { kind: "singleRequest" },
      { kind: "query", index: "ByPrice" },
      { kind: "strongReads" },
      { kind: "noWaste" },
      { kind: "readOnly" },
    ],
  },
};
