import { formatAttributeMap, formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { convertRowToItem, users as table } from "../tables.ts";

const formatGetUser = (UserId: string) =>
  formatCommand("get-item --table-name Users", `--key ${formatAttributeMap({ UserId })}`);

export const lesson: Lesson = {
  snippets: {
    get: { table, code: formatGetUser("U001"), attributes: { panes: "results partitions" } },
    put: {
      table,
      code: formatCommand(
        "put-item --table-name Users",
        `--item ${formatAttributeMap({ UserId: "U009", City: "Kyoto" })}`,
      ),
      attributes: { panes: "partitions" },
    },
    scan: {
      table,
      code: formatCommand(
        "scan --table-name Users",
        `--filter-expression "City = :c"`,
        formatValuesOption({ ":c": "Lima" }),
      ),
    },
  },
  task: {
    table,
    code: formatCommand(
      "scan --table-name Users",
      `--filter-expression "UserId = :u"`,
      formatValuesOption({ ":u": "U005" }),
    ),
    solution: formatGetUser("U005"),
    goals: [
      { kind: "returnsItems", items: [convertRowToItem({ UserId: "U005" })] },
      { kind: "noScan" },
      { kind: "singlePartition" },
      { kind: "noWaste" },
      { kind: "readOnly" },
    ],
  },
};
