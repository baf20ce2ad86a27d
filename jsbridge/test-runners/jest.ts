/** The entry point `dynascope/jest`. */

import { expect } from "@jest/globals";
import type { Circus } from "@jest/types";
import { type EnterScope, harness, type Suite, type TestDatabaseOptions } from "./harness.ts";
import type { DatabaseMatchers } from "./matchers.ts";
import type { LeaveScope } from "./scope-stack.ts";

export type { TestDatabaseOptions };

declare global {
  namespace jest {
    interface Matchers<R> extends DatabaseMatchers {}
  }
}

declare module "expect" {
  interface Matchers<R> extends DatabaseMatchers {}
}

expect.extend(harness.matchers);

/** The database of the running test or hook. `db.sdkConfig` is valid at any time, and for every test. */
export const db = harness.db;

/** Opens a database for the enclosing file or describe block, and discards the changes of each test and nested block. */
export function setupDatabase(options?: TestDatabaseOptions): void {
  const { rootDescribeBlock, currentDescribeBlock } = getCircusState();
  const openDatabase = harness.prepareDatabase(options);
  const [open, close] = splitIntoHooks(() => openDatabase(adaptBlock(currentDescribeBlock)));
  currentDescribeBlock.hooks.push(createHook(currentDescribeBlock, "beforeAll", open));
  addFinalHook(currentDescribeBlock, close);
  // Jest discards a file's modules, but a listening server would keep them in memory.
  addFinalHook(rootDescribeBlock, () => harness.closeEndpoint());
}

if (findCircusState()) harness.setUpDefaultDatabase(setupDatabase);

/**
 * Returns the tree of describe blocks, or undefined once the tests have started. Jest passes it only to a custom
 * environment, but also keeps it in a global.
 */
function findCircusState(): Circus.State | undefined {
  const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) => description === "JEST_STATE_SYMBOL");
  const state: Circus.State | undefined = key && Reflect.get(globalThis, key);
  return state?.hasStarted ? undefined : state;
}

function getCircusState(): Circus.State {
  const state = findCircusState();
  if (state) return state;
  throw new Error(
    "Call setupDatabase() in a file of setupFilesAfterEnv, or in a test file outside its tests and hooks. " +
      "It requires Jest's default test runner, jest-circus.",
  );
}

function adaptBlock(block: Circus.DescribeBlock): Suite {
  const wrapWithHooks = (beforeType: Circus.HookType, afterType: Circus.HookType) => (enterScope: EnterScope) => {
    const [enter, leave] = splitIntoHooks(enterScope);
    block.hooks = [createHook(block, beforeType, enter), ...block.hooks, createHook(block, afterType, leave)];
  };
  const children = block.children.filter(({ mode }) => mode !== "skip");
  return {
    concurrentTaskName: children.find((child) => child.type === "test" && child.concurrent)?.name,
    children: children.filter((child) => child.type === "describeBlock").map(adaptBlock),
    wrapAll: wrapWithHooks("beforeAll", "afterAll"),
    wrapEach: wrapWithHooks("beforeEach", "afterEach"),
  };
}

/** Returns a before hook and an after hook. Jest runs the second even if it skipped the first, or the first failed. */
function splitIntoHooks(enterScope: EnterScope): [() => Promise<void>, () => Promise<void>] {
  const openScopes: LeaveScope[] = [];
  return [
    async () => {
      openScopes.push(await enterScope());
    },
    async () => openScopes.pop()?.(),
  ];
}

function createHook(parent: Circus.DescribeBlock, type: Circus.HookType, fn: Circus.HookFn): Circus.Hook {
  return { parent, type, fn, asyncError: new Error(), seenDone: false, timeout: undefined };
}

/** Runs `fn` after all the afterAll hooks of `block`, including those that are not declared yet. */
function addFinalHook(block: Circus.DescribeBlock, fn: Circus.HookFn): void {
  // Jest lists a block's hook objects before it runs the first, so this reorders their contents.
  function moveToEnd(): void {
    const hooks = block.hooks.filter(({ type }) => type === "afterAll");
    const contents = hooks.map((hook) => ({ ...hook })).sort((a, b) => Number(a.fn === fn) - Number(b.fn === fn));
    for (const [index, hook] of hooks.entries()) Object.assign(hook, contents[index]);
  }
  block.hooks.push(createHook(block, "beforeAll", moveToEnd), createHook(block, "afterAll", fn));
}
