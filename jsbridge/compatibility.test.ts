// testdata/api-v1.json holds requests and the results that commit 4a4233b returned for them, without error messages and
// long time series. A result may gain members, but every recorded key and value must remain.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openForTest } from "./testing/temporary-resources.ts";

const readFixture = (path) => readFileSync(new URL(path, import.meta.url));
/** A change that CHANGELOG.md lists: a table's definition gives a KMS alias by name instead of by ARN. */
const applyListedChange = (text) => text.replace(/(?<="KMSMasterKeyId":")arn:aws:kms:us-east-1:000000000000:/g, "");
const scenarios = JSON.parse(applyListedChange(readFixture("testdata/api-v1.json").toString()));
/** Another listed change: DynamoDB rejects the recorded plan, a Query of an LSI that filters on an unprojected attribute. */
const isRejectedPlan = (step) =>
  step.ask === "plan" && step.expected.index === "ByAmount" && step.expected.filtered.includes("stage");

/** How many steps a simulation takes is not part of the API, so only the last step's result is compared. */
async function finishSimulation(db) {
  for (;;) {
    const progress = await db.ask("stepSimulation", {});
    if (progress.report) return progress;
  }
}

function runStep(db, step) {
  if (step.apply) return db.apply(step.apply);
  if (step.call) return db.call(step.call, step.request);
  if (step.attempt) return db.attempt(step.attempt, step.request);
  if (step.ask === "stepSimulation") return finishSimulation(db);
  return db.ask(step.ask, step.args);
}

test.for(scenarios)("results keep their released keys and values: $name", async ({ options, store, steps }) => {
  const from = store && new Blob([readFixture(`../engine/internal/core/testdata/${store}`)]);
  const db = await openForTest({ ...options, from });
  for (const [index, step] of steps.entries()) {
    const result = await runStep(db, step);
    if ("expected" in step && !isRejectedPlan(step)) {
      expect({ result }, `step ${index}: ${step.ask ?? step.attempt}`).toMatchObject({ result: step.expected });
    }
  }
});
