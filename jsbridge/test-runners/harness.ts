import { loadSeedFiles } from "../cli/server/seed.ts";
import { Database, type OpenOptions, validateOpenOptions } from "../client/index.ts";
import type { Client } from "../client.ts";
import { LocalClient } from "../local-client.ts";
import { startTestEndpoint, type TestEndpoint } from "./endpoint.ts";
import { captureAwsEnvironment, redirectAwsEnvironment } from "./environment.ts";
import { MatcherSet } from "./matchers.ts";
import { type LeaveScope, ScopeStack } from "./scope-stack.ts";

/** The options of `open` that cannot apply, because each test runs on a copy in memory of the seed data. */
const UNSUPPORTED_OPTIONS = ["storage", "takeOver", "from", "endpoint"] as const;

export interface TestDatabaseOptions extends Omit<OpenOptions, (typeof UNSUPPORTED_OPTIONS)[number]> {
  /** Files to import first, as for `dynascope serve --seed`. Paths are relative to the working directory. */
  seedFiles?: string[];
  /**
   * Whether to serve the database on a loopback port, and to point the AWS SDK at it through environment variables. The
   * default is true.
   */
  redirectSdk?: boolean;
}

export type EnterScope = () => Promise<LeaveScope>;

/** A test file or a describe block, as either runner sees it. Skipped tests and blocks are omitted. */
export interface Suite {
  /** Set if the suite itself or a direct child runs concurrently with others. */
  concurrentTaskName: string | undefined;
  children: Suite[];
  /** Runs the suite in a scope, outside all of its hooks. */
  wrapAll(enterScope: EnterScope): void;
  /** Runs each attempt at a test of the suite or of its descendants in a scope, outside all of the test's hooks. */
  wrapEach(enterScope: EnterScope): void;
}

/** What `dynascope/vitest` and `dynascope/jest` share. Each test and nested block runs on a copy of the enclosing database. */
class Harness {
  readonly #scopes = new ScopeStack();
  readonly #matcherSet = new MatcherSet(() => new Database(this.#scopes.current));
  #endpoint?: TestEndpoint;
  #hasPreparedDatabase = false;
  /** Set while only the default database has redirected the SDK. */
  #undoDefaultRedirect?: () => void;

  readonly db: Client = new LocalClient(this.#scopes);
  readonly matchers = this.#matcherSet.matchers;

  /** Calls `setupDatabase` unless it has been called, so that loading the module is enough to keep tests away from AWS. */
  setUpDefaultDatabase(setupDatabase: () => void): void {
    if (this.#hasPreparedDatabase) return;
    const undoRedirect = captureAwsEnvironment();
    setupDatabase();
    this.#undoDefaultRedirect = undoRedirect;
  }

  /** Call it while the runner collects tests. The function that it returns opens the database when `suite` starts. */
  prepareDatabase(options: TestDatabaseOptions = {}): (suite: Suite) => Promise<LeaveScope> {
    validateOptions(options);
    const { seedFiles = [], redirectSdk = true, ...openOptions } = options;
    validateOpenOptions(openOptions);
    if (!redirectSdk) this.#undoDefaultRedirect?.();
    this.#undoDefaultRedirect = undefined;
    this.#hasPreparedDatabase = true;
    if (redirectSdk) {
      this.#endpoint ??= startTestEndpoint(() => this.#scopes.current);
      redirectAwsEnvironment(this.#endpoint.url);
    }
    return async (suite) => {
      const descendants = listDescendants(suite);
      const concurrentTaskName = [suite, ...descendants].find((each) => each.concurrentTaskName)?.concurrentTaskName;
      if (concurrentTaskName) return this.#scopes.enter(describeConcurrencyError(concurrentTaskName));
      const database = await loadSeedFiles(seedFiles, "seedFiles", openOptions);
      for (const descendant of descendants) descendant.wrapAll(() => this.#enterCopy());
      suite.wrapEach(() => this.#enterCopy());
      return this.#scopes.enter(database);
    };
  }

  closeEndpoint(): void {
    this.#endpoint?.close();
    this.#endpoint = undefined;
  }

  /** Starts a scope on a copy of the current database. A copy has no faults, and takes constant time. */
  async #enterCopy(): Promise<LeaveScope> {
    const copy = await this.#scopes.current.copy();
    await copy.ask("saveCheckpoint", {});
    const leaveScope = this.#scopes.enter(copy);
    return async () => {
      await leaveScope();
      this.#matcherSet.assertAllSettled();
    };
  }
}

function validateOptions(options: TestDatabaseOptions): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError("setupDatabase() takes an object of options, such as { seedFiles: [path] }.");
  }
  const { seedFiles = [], redirectSdk = true } = options;
  const unsupportedName = UNSUPPORTED_OPTIONS.find((name) => name in options);
  if (unsupportedName)
    throw new TypeError(`setupDatabase() has no option ${unsupportedName}. For data, use seedFiles.`);
  if (typeof options.seed !== "number" && options.seed !== undefined) {
    throw new TypeError("The option seed is a number for random values. For data, use seedFiles or a beforeAll hook.");
  }
  if (!Array.isArray(seedFiles) || seedFiles.some((path) => typeof path !== "string")) {
    throw new TypeError("The option seedFiles must be an array of paths.");
  }
  if (typeof redirectSdk !== "boolean") throw new TypeError("The option redirectSdk must be true or false.");
}

function listDescendants(suite: Suite): Suite[] {
  return suite.children.flatMap((child) => [child, ...listDescendants(child)]);
}

function describeConcurrencyError(taskName: string): string {
  return (
    `The test database cannot be used, because "${taskName}" is concurrent: tests would see each other's writes, ` +
    "faults and costs. Remove `concurrent`, or give each concurrent test its own database with open()."
  );
}

/** A global holds the instance, because `jest.resetModules()` evaluates this module again. */
const globals = globalThis as Record<symbol, Harness | undefined>;
const HARNESS_KEY = Symbol.for("dynascope.harness");
export const harness: Harness = globals[HARNESS_KEY] ?? new Harness();
globals[HARNESS_KEY] = harness;
