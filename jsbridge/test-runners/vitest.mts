/** The entry point `dynascope/vitest`. */

import * as vitest from "vitest";
import { type EnterScope, harness, type Suite, type TestDatabaseOptions } from "./harness.ts";
import type { DatabaseMatchers } from "./matchers.ts";

export type { TestDatabaseOptions };

declare module "vitest" {
  interface Matchers extends DatabaseMatchers {}
}

if (!("aroundAll" in vitest)) throw new Error("dynascope/vitest requires Vitest 4.1 or later.");

/** The database of the running test or hook. `db.sdkConfig` is valid at any time, and for every test. */
export const db = harness.db;

/** Opens a database for the enclosing file or describe block, and discards the changes of each test and nested block. */
export function setupDatabase(options?: TestDatabaseOptions): void {
  const openDatabase = harness.prepareDatabase(options);
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads the names of fixtures from this pattern.
  vitest.aroundAll((runSuite, {}, suite) => runInScope(() => openDatabase(adaptSuite(suite)), runSuite));
}

vitest.expect.extend(harness.matchers);
if (!vitest.TestRunner.getCurrentTest()) harness.setUpDefaultDatabase(setupDatabase);

function adaptSuite(suite: Readonly<vitest.RunnerTestSuite>): Suite {
  const wrapWithHook = (type: "aroundAll" | "aroundEach") => (enterScope: EnterScope) => {
    vitest.TestRunner.getSuiteHooks(suite)[type].unshift((run: () => Promise<void>) => runInScope(enterScope, run));
  };
  const tasks = suite.tasks.filter(({ mode }) => mode !== "skip" && mode !== "todo");
  return {
    concurrentTaskName: [suite, ...tasks].find(({ concurrent }) => concurrent)?.name,
    children: tasks.filter((task) => task.type === "suite").map(adaptSuite),
    wrapAll: wrapWithHook("aroundAll"),
    wrapEach: wrapWithHook("aroundEach"),
  };
}

async function runInScope(enterScope: EnterScope, run: () => Promise<void>): Promise<void> {
  const leaveScope = await enterScope();
  try {
    await run();
  } finally {
    await leaveScope();
  }
}
