import { buildTableSteps } from "../../../jsbridge/files/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { formatNumber } from "../../strings/format.ts";
import { formatDollars } from "../../strings/format-dollars.ts";
import { formatAttributeMap, formatCommand, formatValuesOption, type Lesson } from "../lesson.ts";
import { articles, convertRowToItem, provisionedArticles, purchases } from "../tables.ts";

const keyOption = `--key ${formatAttributeMap({ Id: "A1" })}`;
const formatGetItem = (...options: string[]) => formatCommand("get-item --table-name Articles", keyOption, ...options);
const sharedAttributes = { database: "small", panes: "capacity" };

const READS_PER_SECOND = 100;
const PEAK_RATIO = 10;

/** Prices a month of reads, both at a constant rate and with a daily peak. */
async function measureMonthlyCost() {
  const db = await open();
  await db.apply(buildTableSteps(articles));
  const request = JSON.stringify({ TableName: "Articles", Key: { Id: { S: "A1" } } });
  const loads = [{ name: "read", operation: "GetItem", request, perSecond: READS_PER_SECOND }];
  const steady = await db.ask("cost", { loads });
  const peaky = await db.ask("cost", { loads, peakRatio: PEAK_RATIO });
  await db.close();
  const formatTotals = ({ total }: typeof steady) => ({
    onDemand: formatDollars(total.onDemand),
    fixed: formatDollars(total.fixed),
  });
  const assumptions = {
    rate: formatNumber(READS_PER_SECOND),
    peak: formatNumber(PEAK_RATIO),
    asOf: steady.prices.asOf,
  };
  return { figures: { bill: { ...assumptions, steady: formatTotals(steady), peaky: formatTotals(peaky) } } };
}

export const lesson: Lesson = {
  snippets: {
    read: {
      table: articles,
      code: [formatGetItem(), formatGetItem("--consistent-read")],
      attributes: { panes: "capacity" },
    },
    write: {
      table: articles,
      code: formatCommand(
        "update-item --table-name Articles",
        keyOption,
        `--update-expression "ADD Likes :n"`,
        formatValuesOption({ ":n": 1 }),
      ),
      attributes: { panes: "capacity" },
    },
    scan: {
      table: provisionedArticles,
      code: formatCommand("scan --table-name Articles --consistent-read --select COUNT"),
      attributes: { ...sharedAttributes, throttle: "" },
    },
    throttledRead: {
      code: formatGetItem(),
      attributes: { ...sharedAttributes, panes: "results capacity" },
      expectedError: "ProvisionedThroughputExceededException",
    },
  },
  measure: measureMonthlyCost,
  task: {
    table: purchases,
    code: formatCommand(
      "query --table-name Purchases --consistent-read",
      `--key-condition-expression "Customer = :c"`,
      `--filter-expression "Product IN (:a, :b)"`,
      formatValuesOption({ ":c": "U001", ":a": "Desk", ":b": "Notebook" }),
    ),
    solution: formatCommand(
      "query --table-name Purchases",
      `--key-condition-expression "Customer = :c AND begins_with(Bought, :m)"`,
      formatValuesOption({ ":c": "U001", ":m": "2025-04" }),
    ),
    goals: [
      {
        kind: "returnsItems",
        items: ["2025-04-02", "2025-04-16"].map((Bought) => convertRowToItem({ Customer: "U001", Bought })),
      },
      { kind: "budget", units: 1 },
      { kind: "readOnly" },
    ],
  },
};
