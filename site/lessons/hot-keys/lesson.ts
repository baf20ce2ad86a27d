import type { SimulationReport } from "../../../jsbridge/contract/index.ts";
import { open } from "../../../jsbridge/index.ts";
import type { DesignOverrides } from "../../simulation/design-overrides.ts";
import { buildExamples, type ExampleName } from "../../simulation/examples.ts";
import { createSimulationDatabase, runSimulation } from "../../simulation/run.ts";
import { buildWorkload } from "../../simulation/scenario.ts";
import { formatNumber } from "../../strings/format.ts";
import { exampleStrings } from "../../strings/simulate-examples.ts";
import type { Figures, Lesson } from "../lesson.ts";
import { convertRowToItem, hugeArticle, smallPurchases, votes } from "../tables.ts";

/** Runs a variant of the Simulate screen's example `name`, so that the lesson's links reproduce the same run. */
async function simulateExample(
  name: ExampleName,
  variantIndex: number,
): Promise<{ report: SimulationReport; figures: Figures }> {
  const scenario = buildExamples(exampleStrings.en.load)[name];
  const variant = scenario.designs[variantIndex] as DesignOverrides;
  const db = await open();
  const stage = await createSimulationDatabase(db, scenario.example, variant);
  const { report } = await runSimulation(stage, buildWorkload(scenario, variantIndex, {}));
  await Promise.all([stage.close(), db.close()]);
  const { offered = 0, throttled = 0, series } = report.loads[0] ?? {};
  const [firstSplit] = (report.spaces[0]?.partitions ?? [])
    .flatMap(({ split }) => split?.at ?? [])
    .sort((left, right) => left - right);
  const figures = {
    offered: formatNumber(offered / report.seconds, 0),
    servedAtEnd: formatNumber(Number((series?.served.at(-1) ?? 0).toPrecision(2))),
    throttled: `${formatNumber((100 * throttled) / offered, 0)}%`,
    splitMinutes: firstSplit === undefined ? "" : formatNumber(firstSplit / 60, 0),
    shards: formatNumber(variant.shards),
  };
  return { report, figures };
}

async function runSimulations() {
  const split = await simulateExample("split", 0);
  const rising = await simulateExample("rising", 0);
  const sharded = await simulateExample("rising", 1);
  return {
    figures: { split: split.figures, rising: rising.figures, sharded: sharded.figures },
    charts: { split: split.report, rising: rising.report, sharded: sharded.report },
  };
}

const incrementLikes = "UPDATE Articles SET Likes = Likes + 1 WHERE Id = 'A1';";
const formatVoteInserts = (choices: string[]) =>
  choices
    .map((choice, index) => `INSERT INTO Votes VALUE {'Choice': '${choice}', 'Voter': 'V${index + 1}'};`)
    .join("\n");

export const lesson: Lesson = {
  snippets: {
    hot: {
      table: hugeArticle,
      code: Array(4).fill(incrementLikes).join("\n"),
      attributes: { throttle: "", panes: "results capacity" },
      expectedError: "ThrottlingException",
    },
    grow: {
      table: smallPurchases,
      code: "INSERT INTO Purchases VALUE {'Customer': 'U001', 'Bought': '2025-05-01', 'Product': 'Chair', 'Price': 1200}",
      attributes: { "partition-bytes": "400", panes: "partitions" },
    },
  },
  measure: runSimulations,
  task: {
    table: votes,
    code: formatVoteInserts(["pasta", "pasta", "pasta", "pasta"]),
    solution: formatVoteInserts(["pasta#1", "pasta#2", "pasta#3", "pasta#4"]),
    attributes: { panes: "partitions" },
    goals: [
      { kind: "addsOnly", items: ["V1", "V2", "V3", "V4"].map((Voter) => convertRowToItem({ Voter })) },
      { kind: "keyPrefix", prefix: "pasta" },
      { kind: "spread", partitionCount: 3 },
    ],
  },
};
