import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { open } from "../index.ts";
import { fetchAll, fetchNext, getNextPageCall, hasMore } from "./paging/pages.ts";
import { runScript } from "./run.ts";

let db: Awaited<ReturnType<typeof open>>;
const buildCreateCommand = (name) =>
  `aws dynamodb create-table --table-name ${name} --billing-mode PAY_PER_REQUEST \\
    --attribute-definitions AttributeName=pk,AttributeType=S AttributeName=n,AttributeType=N \\
    --key-schema AttributeName=pk,KeyType=HASH AttributeName=n,KeyType=RANGE`;
const query = `aws dynamodb query --table-name Songs --key-condition-expression "pk = :p" --expression-attribute-values ":p={S=東京}"`;
const runCommand = async (script, options?) => (await runScript(db, script, options))[0];
const getSortKeys = ({ response }) => response.Items.map((item) => Number(item.n.N));

beforeAll(async () => {
  db = await open();
  await runScript(db, `${buildCreateCommand("Songs")}\n${buildCreateCommand("Large")}`);
  for (let n = 1; n <= 7; n++) {
    await db.put({ TableName: "Songs", Item: { pk: { S: "東京" }, n: { N: `${n}` } } });
    await db.put({
      TableName: "Large",
      Item: { pk: { S: `k${n}` }, n: { N: `${n}` }, pad: { S: "x".repeat(390_000) } },
    });
  }
});
afterAll(() => db.close());

describe("failures", () => {
  const missing = "aws dynamodb scan --table-name Missing";
  const list = "aws dynamodb list-tables";
  const describeTable = "aws dynamodb describe-table --table-name Songs";

  test("a syntax error anywhere prevents every request", async () => {
    await expect(runScript(db, `${buildCreateCommand("Never")}\n${list} --oops`)).rejects.toMatchObject({
      name: "ScriptError",
      line: 4,
    });
    expect((await db.call("ListTables")).TableNames).not.toContain("Never");
  });

  test.each([
    [`${missing}\n${list}`, ["Scan", "ListTables"]],
    [`${missing} && sleep 1 && ${list} &&\n${list}\n${describeTable}`, ["Scan", "DescribeTable"]],
    [`${missing} && echo done; ${list}`, ["Scan", "ListTables"]],
    [`${list} && ${describeTable}`, ["ListTables", "DescribeTable"]],
    [`set -euo pipefail\n${list}\n${missing}\n${list}`, ["ListTables", "Scan"]],
  ])("runs the expected operations of %s", async (script, operations) => {
    expect((await runScript(db, script)).map(({ operation }) => operation)).toEqual(operations);
  });

  test("problemSpan is inside the expression, or else the operation's name", async () => {
    const script = `${missing}\naws dynamodb scan --table-name Songs --projection-expression "n, status"`;
    const problemTexts = (await runScript(db, script)).map(({ problemSpan: { from, to } }) => script.slice(from, to));
    expect(problemTexts).toEqual(["scan", "status"]);
  });

  test.each([
    ["table-exists --table-name Songs", undefined],
    ["table-exists --table-name Missing", "ResourceNotFoundException"],
    ["table-not-exists --table-name Missing", undefined],
    ["table-not-exists --table-name Songs", "WaiterError"],
  ])("wait %s", async (waiter, error) => {
    expect((await runCommand(`aws dynamodb wait ${waiter}`)).error?.name).toBe(error);
  });
});

// The responses and tokens are those that aws-cli 2.36.47 printed for the same table.
describe("automatic paging", () => {
  test("merges the pages, and the trace includes the capacity of each", async () => {
    const outcome = await runCommand(`${query} --page-size 3 --return-consumed-capacity TOTAL`);
    expect(getSortKeys(outcome)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(outcome.response).toMatchObject({ Count: 7, ScannedCount: 7, ConsumedCapacity: { CapacityUnits: 0.5 } });
    expect(outcome).toMatchObject({
      pages: 3,
      notes: [{ code: "first-page-capacity" }],
      trace: { readUnits: 1.5, stop: "end" },
    });
    expect(outcome.trace.returned.map(({ visit }) => visit)).toEqual([0, 0, 0, 1, 1, 1, 2]);
    expect(hasMore(outcome)).toBe(false);
  });

  test("--max-items truncates the response but not the read, and its token resumes at the next item", async () => {
    const first = await runCommand(`${query} --max-items 2`);
    const NextToken = "eyJFeGNsdXNpdmVTdGFydEtleSI6IG51bGwsICJib3RvX3RydW5jYXRlX2Ftb3VudCI6IDJ9";
    expect(first.response).toMatchObject({ Count: 7, ScannedCount: 7, NextToken });
    expect([getSortKeys(first), first.trace.returned.length]).toEqual([[1, 2], 2]);
    expect(getSortKeys(await runCommand(`${query} --max-items 2 --starting-token ${NextToken}`))).toEqual([3, 4]);
  });

  test.each([1, 2, 3, 7, 10].flatMap((size) => [1, 2, 3, 7].map((maxItems) => [size, maxItems])))(
    "tokens return every item once with --page-size %i --max-items %i",
    async (size, maxItems) => {
      const command = `${query} --page-size ${size} --max-items ${maxItems}`;
      let outcome = await runCommand(command);
      expect(getSortKeys(await fetchAll(db, outcome))).toEqual([1, 2, 3, 4, 5, 6, 7]);
      const seen = getSortKeys(outcome);
      while (outcome.response.NextToken) {
        outcome = await runCommand(`${command} --starting-token ${outcome.response.NextToken}`);
        seen.push(...getSortKeys(outcome));
      }
      expect(seen).toEqual([1, 2, 3, 4, 5, 6, 7]);
    },
  );

  test.each(["--limit 2", "--no-paginate", "--cli-input-json '{\"Limit\": 2}'"])(
    "%s disables automatic paging",
    async (option) => {
      const { pages, response } = await runCommand(`aws dynamodb scan --table-name Large ${option}`);
      expect(pages).toBe(1);
      expect(Object.keys(response)).toContain("LastEvaluatedKey");
    },
  );

  test("continues past 1 MB unless pauseAfterMegabyte is set", async () => {
    const scan = "aws dynamodb scan --table-name Large";
    expect((await runCommand(`${scan} --select COUNT`)).response).toEqual({ Count: 7, ScannedCount: 7 });
    const paused = await runCommand(scan, { pauseAfterMegabyte: true });
    expect(paused).toMatchObject({ pages: 1, notes: [{ code: "paging-paused" }] });
    expect(getSortKeys(await fetchAll(db, paused))).toEqual(getSortKeys(await runCommand(scan)));
  });
});

describe("fetching more", () => {
  const fetchFirstPage = () => runCommand(`${query} --limit 3 --return-consumed-capacity INDEXES`);

  test("fetchNext appends one page", async () => {
    const first = await fetchFirstPage();
    expect(getNextPageCall(first).request.ExclusiveStartKey).toEqual({ pk: { S: "東京" }, n: { N: "3" } });
    const second = await fetchNext(db, first);
    expect(getSortKeys(second)).toEqual([1, 2, 3, 4, 5, 6]);
    expect(second.response.ConsumedCapacity).toEqual({
      TableName: "Songs",
      CapacityUnits: 1,
      Table: { CapacityUnits: 1 },
    });
    expect(getNextPageCall(await fetchNext(db, second))).toBeUndefined();
  });

  test("a failed page keeps the earlier pages", async () => {
    const copy = await db.copy();
    await copy.call("DeleteTable", { TableName: "Songs" });
    const outcome = await fetchAll(copy, await fetchFirstPage());
    await copy.close();
    expect([getSortKeys(outcome), hasMore(outcome), outcome.stoppedBy.name]).toEqual([
      [1, 2, 3],
      true,
      "ResourceNotFoundException",
    ]);
  });

  test("cancelling keeps what was fetched", async () => {
    const controller = new AbortController();
    const progress = [];
    const onProgress = ({ done }) => {
      progress.push(done);
      controller.abort();
    };
    const partial = await fetchAll(db, await fetchFirstPage(), { signal: controller.signal, onProgress });
    expect([progress, getSortKeys(partial).length, hasMore(partial)]).toEqual([[6], 6, true]);
  });
});
