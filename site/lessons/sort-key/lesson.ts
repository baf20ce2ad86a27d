import { formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, episodes, purchases as table } from "../tables.ts";

function formatQuery(condition: string, extraValues: Record<string, string> = {}, ...options: string[]): string {
  const keyCondition = `--key-condition-expression "Customer = :c${condition}"`;
  return formatCommand(
    "query --table-name Purchases",
    keyCondition,
    formatValuesOption({ ":c": "U001", ...extraValues }),
    ...options,
  );
}

export const lesson: Lesson = {
  snippets: {
    all: { table, code: formatQuery(""), attributes: { panes: "partitions" } },
    month: { table, code: formatQuery(" AND begins_with(Bought, :m)", { ":m": "2025-03" }) },
    between: {
      table,
      code: "SELECT Bought, Product FROM Purchases\nWHERE Customer = 'U001' AND Bought BETWEEN '2025-01-20' AND '2025-02-28'",
      attributes: { panes: "results capacity" },
    },
    latest: {
      table,
      code: formatQuery("", {}, "--no-scan-index-forward --limit 1"),
      attributes: { panes: "results capacity" },
    },
    text: {
      table: episodes,
      code: [
        "SELECT Episode FROM Episodes\nWHERE Series = 'plain'",
        "SELECT Episode FROM Episodes\nWHERE Series = 'padded'",
      ],
      attributes: { panes: "results" },
    },
  },
  task: {
    table,
    code: formatQuery(""),
    solution: formatQuery(" AND Bought < :d", { ":d": "2025-04" }, "--no-scan-index-forward --limit 3"),
    goals: [
      {
        kind: "returnsItems",
        items: ["2025-03-19", "2025-03-05", "2025-02-21"].map((Bought) =>
          convertRowToItem({ Customer: "U001", Bought }),
        ),
        ordered: true,
      },
      { kind: "singleRequest" },
      { kind: "query", index: null },
      { kind: "noWaste" },
      { kind: "readOnly" },
    ],
  },
};
