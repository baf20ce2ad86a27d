import { formatAttributeMap, formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, purchasesByProduct as table, tickets } from "../tables.ts";

const formatProductQuery = (product: string, ...options: string[]) =>
  formatCommand(
    "query --table-name Purchases --index-name ByProduct",
    `--key-condition-expression "Product = :p"`,
    formatValuesOption({ ":p": product }),
    ...options,
  );
const formatUpdate = (assignment: string) =>
  `UPDATE Purchases SET ${assignment}\nWHERE Customer = 'U002'\n  AND Bought = '2025-04-22'`;
const solvedTicketKey = convertRowToItem({ TicketId: "T5" });

export const lesson: Lesson = {
  snippets: {
    query: { table, code: formatProductQuery("Lamp"), attributes: { panes: "results partitions" } },
    unprojected: {
      table,
      code: formatProductQuery("Lamp", "--select ALL_ATTRIBUTES"),
      attributes: { panes: "results" },
      expectedError: "ValidationException",
    },
    write: {
      table,
      code: [formatUpdate("Gift = true"), formatUpdate("Product = 'Desk'")],
      attributes: { panes: "capacity" },
    },
    sparse: {
      table: tickets,
      code: formatCommand("scan --table-name Tickets --index-name Waiting"),
      attributes: { panes: "results partitions" },
    },
    stale: {
      table: tickets,
      code: [
        formatCommand(
          "put-item --table-name Tickets",
          `--item ${formatAttributeMap({ TicketId: "T9", WaitingFor: "support" })}`,
        ),
        `SELECT * FROM "Tickets"."Waiting" WHERE WaitingFor = 'support';`,
      ].join("\n"),
      attributes: { database: "lagging", lag: "500ms", panes: "results partitions" },
    },
    later: {
      code: `SELECT * FROM "Tickets"."Waiting" WHERE WaitingFor = 'support'`,
      attributes: { database: "lagging", advance: "1s", panes: "results" },
    },
  },
  task: {
    table: tickets,
    code: "UPDATE Tickets SET WaitingFor = 'nobody' WHERE TicketId = 'T5'",
    solution: "UPDATE Tickets REMOVE WaitingFor WHERE TicketId = 'T5'",
    goals: [
      { kind: "leavesIndex", index: "Waiting", key: solvedTicketKey },
      { kind: "keepsItem", key: solvedTicketKey, exceptAttribute: "WaitingFor" },
      { kind: "keepsOthers", key: solvedTicketKey },
    ],
  },
};
