import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { runTool } from "./testing/commands.ts";

const RUN_ARGS = { vitest: ["run", "--reporter=json"], jest: ["--json", "--runInBand", "--no-watchman"] };

/** A developer's shell, whose settings the runners must replace. Nothing listens on port 1. */
const environment = {
  PATH: process.env.PATH,
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ENDPOINT_URL: "http://127.0.0.1:1",
  AWS_ENDPOINT_URL_DYNAMODB: "http://127.0.0.1:1",
  AWS_PROFILE: "production",
};

/** Runs a project's tests. Returns the number that passed, and the name and message of each failed test and file. */
async function runTests(runner, project) {
  const directory = join(inject("appDirectory"), project);
  const outputFile = join(directory, `${runner}-results.json`);
  const args = [...RUN_ARGS[runner], `--outputFile=${outputFile}`];
  const error = await runTool(directory, runner, args, environment).then(
    () => undefined,
    (error) => error,
  );
  const { numPassedTests, testResults } = JSON.parse(
    await readFile(outputFile, "utf8").catch(() => Promise.reject(error)),
  );
  const failures = testResults.flatMap(({ name, status, message, assertionResults }) => {
    const failedTests = assertionResults.filter((result) => result.status === "failed");
    if (status === "failed" && failedTests.length === 0) return [[name, message]];
    return failedTests.map(({ title, failureMessages }) => [title, failureMessages.join("\n")]);
  });
  return { passedCount: numPassedTests, failures, error };
}

test.each([
  ["vitest", "examples/vitest", 6],
  ["jest", "examples/jest", 5],
  ["jest", "commonjs", 13],
  ["vitest", "default-database", 3],
  ["jest", "default-database", 3],
])("%s passes in %s", async (runner, project, passedCount) => {
  expect(await runTests(runner, project)).toEqual({ passedCount, failures: [], error: undefined });
});

test.each(["vitest", "jest"])("dynascope/%s isolates tests, and its matchers fail as they should", async (runner) => {
  const { passedCount, failures } = await runTests(runner, "runners");
  const expectedMessages = ["The test ended before toConsumeAtMost() or toAvoidScan() did", "Expected no Scan"];
  expect(failures).toEqual(expectedMessages.map((message) => [message, expect.stringContaining(message)]));
  expect(passedCount).toBe(31);
});
