import { formatAttributeMap, formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, purchases as table } from "../tables.ts";

const formatScan = (filter: string, expressionValues: Record<string, string>) =>
  formatCommand("scan --table-name Purchases", `--filter-expression "${filter}"`, formatValuesOption(expressionValues));
const formatQuery = (expressionValues: Record<string, string>, ...options: string[]) =>
  formatCommand(
    "query --table-name Purchases",
    `--key-condition-expression "Customer = :c"`,
    ...options,
    formatValuesOption(expressionValues),
  );
const formatSelect = (where: string) => `SELECT Customer, Bought, Product\nFROM Purchases\nWHERE ${where}`;

export const lesson: Lesson = {
  snippets: {
    keyed: {
      table,
      code: [
        formatCommand(
          "get-item --table-name Purchases",
          `--key ${formatAttributeMap({ Customer: "U003", Bought: "2025-03-05" })}`,
        ),
        formatQuery({ ":c": "U003" }),
      ],
      attributes: { panes: "capacity partitions" },
    },
    unkeyed: {
      table,
      code: [formatScan("Bought = :d", { ":d": "2025-03-05" }), formatScan("Product = :p", { ":p": "Desk" })],
      attributes: { panes: "capacity partitions" },
    },
    filter: {
      table,
      code: [
        formatQuery({ ":c": "U001" }),
        formatQuery({ ":c": "U001", ":p": "Desk" }, `--filter-expression "Product = :p"`),
      ],
      attributes: { panes: "capacity" },
    },
    page: {
      table,
      code: formatQuery({ ":c": "U001", ":p": "Desk" }, `--filter-expression "Product = :p" --limit 3`),
      attributes: { panes: "results capacity" },
    },
    sorted: {
      table,
      code: formatQuery({ ":c": "U001" }, `--projection-expression "Bought, Product, Price" --limit 4`),
      attributes: { panes: "results" },
    },
    partiql: {
      table,
      code: [formatSelect("Customer = 'U003'"), formatSelect("Customer = 'U003' OR Product = 'Desk'")],
      attributes: { panes: "results capacity" },
    },
  },
  task: {
    table,
    code: formatSelect("Customer BETWEEN 'U002' AND 'U003'"),
    solution: formatSelect("Customer IN ['U002', 'U003']"),
    goals: [
      {
        kind: "returnsItems",
        items: [
          { Customer: "U002", Bought: "2025-02-14" },
          { Customer: "U002", Bought: "2025-04-22" },
          { Customer: "U003", Bought: "2025-03-05" },
          { Customer: "U003", Bought: "2025-04-15" },
        ].map(convertRowToItem),
      },
      { kind: "singleRequest" },
      { kind: "noScan" },
      { kind: "noWaste" },
      { kind: "readOnly" },
    ],
  },
};
