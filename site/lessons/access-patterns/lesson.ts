import { formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, purchases, scores, shop } from "../tables.ts";

export const lesson: Lesson = {
  snippets: {
    history: {
      table: purchases,
      code: "SELECT Bought, Product, Price FROM Purchases\nWHERE Customer = 'U001' AND Bought >= '2025-03'\nORDER BY Bought DESC",
      attributes: { panes: "results capacity" },
    },
    board: {
      table: scores,
      code: formatCommand(
        "query --table-name Scores --index-name Leaderboard",
        `--key-condition-expression "Game = :g"`,
        formatValuesOption({ ":g": "Comet" }),
        "--no-scan-index-forward --limit 3",
      ),
      attributes: { panes: "results partitions" },
    },
    account: {
      table: shop,
      code: formatCommand(
        "query --table-name Shop",
        `--key-condition-expression "PK = :c"`,
        formatValuesOption({ ":c": "CUST#C1" }),
        "--no-scan-index-forward --limit 3",
      ),
      attributes: { panes: "results partitions" },
    },
  },
  task: {
    table: shop,
    code: "SELECT * FROM Shop\nWHERE GSI1PK = 'PROD#Lamp'",
    solution: `SELECT * FROM "Shop"."GSI1"\nWHERE GSI1PK = 'PROD#Lamp' AND GSI1SK >= '2025-03'`,
    goals: [
      { kind: "returnsItems", items: ["ORDER#O2", "ORDER#O4"].map((PK) => convertRowToItem({ PK, SK: "LINE#1" })) },
      { kind: "query", index: "GSI1" },
      { kind: "noWaste" },
      { kind: "readOnly" },
    ],
  },
};
