import { type Database, peekSharedEngine } from "../client/index.ts";
import type { Args, ReportVerdict, RequestReport } from "../contract/index.ts";

/** The most that the requests may consume together. At least one limit is required. */
export interface ConsumptionLimits {
  readUnits?: number;
  writeUnits?: number;
  requestCount?: number;
}

/** Each takes the report of `db.recordRequests`, or a function to run and record. With a function, await the assertion. */
export interface DatabaseMatchers {
  /** Passes if the requests exceed none of `limits`. */
  toConsumeAtMost(limits: ConsumptionLimits): Promise<void> | undefined;
  /** Passes if no request is a Scan, or a PartiQL statement that runs as one. */
  toAvoidScan(): Promise<void> | undefined;
}

export interface MatcherResult {
  pass: boolean;
  message(): string;
}

/** Implements `DatabaseMatchers`. The engine gives the verdicts. Misuse throws, so that `.not` cannot turn it into a pass. */
export class MatcherSet {
  readonly #getDatabase: () => Database;
  readonly #pendingAssertions = new Set<Promise<unknown>>();

  constructor(getDatabase: () => Database) {
    this.#getDatabase = getDatabase;
  }

  readonly matchers = {
    toConsumeAtMost: (received: unknown, limits: ConsumptionLimits) =>
      this.#match(received, (report) => {
        if (typeof limits !== "object") throw new TypeError("toConsumeAtMost() takes limits such as { readUnits: 1 }.");
        const verdict = this.#askEngine("checkConsumption", { report, limits } as Args<"checkConsumption">);
        if (limits.requestCount !== 0) assertHasRequests(report);
        return verdict;
      }),
    toAvoidScan: (received: unknown, ...args: unknown[]) =>
      this.#match(received, (report) => {
        if (args.length > 0) throw new TypeError("toAvoidScan() takes no arguments.");
        assertHasRequests(report);
        return this.#askEngine("checkScans", { report });
      }),
  };

  /** Throws if an assertion is still running, which at the end of a test means that nothing awaits its verdict. */
  assertAllSettled(): void {
    if (this.#pendingAssertions.size === 0) return;
    this.#pendingAssertions.clear();
    throw new Error("The test ended before toConsumeAtMost() or toAvoidScan() did. Write `await expect(fn)…`.");
  }

  #match(
    received: unknown,
    checkReport: (report: RequestReport) => ReportVerdict,
  ): MatcherResult | Promise<MatcherResult> {
    const getResult = (report: RequestReport): MatcherResult => {
      const { pass, message } = checkReport(report);
      return { pass, message: () => message };
    };
    if (isReport(received)) return getResult(received);
    if (typeof received !== "function") {
      throw new TypeError(
        `expect() needs the report of db.recordRequests() or a function to call, but received ${describeValue(received)}.`,
      );
    }
    const recording = this.#getDatabase().recordRequests(() => received());
    return this.#trackAssertion(recording.then(({ report }) => getResult(report)));
  }

  #trackAssertion(assertion: Promise<MatcherResult>): Promise<MatcherResult> {
    this.#pendingAssertions.add(assertion);
    return assertion.finally(async () => {
      const wasPending = this.#pendingAssertions.delete(assertion);
      // If its test has ended, the assertion never settles, because its failure would be attributed to a later test.
      if (!wasPending) await new Promise(() => {});
    });
  }

  /** It is synchronous, so that an assertion on a report needs no `await`. */
  #askEngine<Name extends "checkConsumption" | "checkScans">(name: Name, args: Args<Name>): ReportVerdict {
    const engine = peekSharedEngine();
    if (!engine) throw new Error("Call setupDatabase() or open() before using toConsumeAtMost() or toAvoidScan().");
    const handle = engine.open();
    try {
      return handle.ask(name, args);
    } finally {
      handle.close();
    }
  }
}

function isReport(value: unknown): value is RequestReport {
  return typeof value === "object" && value !== null && "requestCount" in value;
}

function describeValue(value: unknown): string {
  if (typeof value !== "object" || value === null) return `a value of type ${value === null ? "null" : typeof value}`;
  if ("then" in value) return "a promise. Write `expect(() => work())`, not `expect(work())`";
  return "report" in value ? "its whole result. Pass the member `report`" : "another object";
}

/** An assertion on no requests would pass whatever the code does, for example if it uses another client. */
function assertHasRequests({ requestCount }: RequestReport): void {
  if (requestCount > 0) return;
  throw new Error(
    "No request reached the test database. Check that the function returns its promise, and that its client uses " +
      "this database. To assert that there is no request, use toConsumeAtMost({ requestCount: 0 }).",
  );
}
