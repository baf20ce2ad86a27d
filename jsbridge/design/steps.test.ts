import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openForTest } from "../testing/temporary-resources.ts";
import { checkPatterns } from "./check.ts";
import { describeAccess, describePatternFailure } from "./describe.ts";
import { readDesign, renameTableInDesign } from "./document.ts";
import { getParameterNames, replaceStepCall } from "./parameters.ts";
import { buildDesignReview } from "./review.ts";
import { blogKeyCondition, createPattern, createPost, openPosts } from "./testing/posts.ts";

async function openWorkspaceFile(path) {
  const db = await openForTest();
  await db.runTask("loadWorkspaceFile", readFileSync(new URL(path, import.meta.url)));
  return { db, design: await readDesign(db) };
}

const openSteps = () => openWorkspaceFile("../files/workspace/testdata/v2-steps.dynascope.json");

test("wrong patterns fail with their causes", async () => {
  const { db, design } = await openWorkspaceFile("testing/wrong-patterns.dynascope.json");
  const results = await checkPatterns(db, design.patterns);
  expect(results.map(({ faults }) => faults.map(describePatternFailure))).toEqual([
    [
      'The key condition PK = "TENANT#1" AND begins_with(SK, "PROJ#") fits no entity of Work. The nearest template is SK = PROJECT#{projectId}, of Project.',
    ],
    ["The parameter {tenantId} has no value."],
    [
      'It writes an item with PK = "TENANT#1" AND SK = "USR#new", which fits no entity of Work. The nearest template is SK = PROJECT#{projectId}, of Project.',
    ],
    [],
  ]);
});

test("the review shows each step's index, key condition and entities, and the entity map", async () => {
  const { db } = await openWorkspaceFile("testing/wrong-patterns.dynascope.json");
  const review = await buildDesignReview(db, "Work");
  expect(review).toContain(String.raw`| Equal number | Work | PK = "TENANT\#1" AND SK = "META" |  | Tenant |`);
  expect(review).toMatch(/```mermaid\nerDiagram\n/);
});

test("a pattern runs after its setup, which is not counted and follows a renamed table", async () => {
  const { db, design } = await openWorkspaceFile("../files/workspace/testdata/v2-setup.dynascope.json");
  const [pattern] = design.patterns;
  const [withSetup, withoutSetup, withScan, renamed] = await checkPatterns(db, [
    pattern,
    { ...pattern, setup: undefined },
    { ...pattern, setup: [{ operation: "Scan", request: { TableName: "Orders" } }] },
    { ...pattern, setup: renameTableInDesign(design, "Orders", "Sales").patterns[0].setup },
  ]);
  expect(withSetup).toMatchObject({ faults: [], writeUnits: 1 });
  expect(withoutSetup.faults[0].error.name).toBe("ConditionalCheckFailedException");
  expect(withScan.faults[0].error.message).toBe("setup may have only PutItem and DeleteItem requests, not Scan");
  expect(renamed.faults[0].error.message).toMatch(/^The PutItem request in setup failed: .*not found/);
});

test("the check and the bill cover every step and shard", async () => {
  const { db, design } = await openSteps();
  const [result] = await checkPatterns(db, design.patterns);
  expect(result).toMatchObject({ faults: [], readUnits: 2 });
  expect(describeAccess(result)).toBe("Query Orders.ByState × 2 → GetItem Orders × 2");
  const review = await buildDesignReview(db, "Steps");
  // 20 units a second for 730 hours, at 12.5 cents a million.
  expect(review).toContain("| Open orders | 2 RCU | 6.57 |");
  expect(review).toContain("Step 2 · for each item of step 1");
});

test("renaming a table rewrites every step of patterns and loads", async () => {
  const { design } = await openSteps();
  const renamed = renameTableInDesign(design, "Orders", "Sales");
  expect(JSON.stringify(renamed)).not.toContain("Orders");
  expect(renamed.patterns[0].nextSteps[0]).toMatchObject({ forEach: 1, request: { TableName: "Sales" } });
});

test("references and shard numbers are not parameters", () => {
  const createStep = (text, shards) => ({ operation: "GetItem", request: { Key: { id: { S: text } } }, shards });
  const pattern = { ...createStep("{a:6}{shard}", 2), nextSteps: [createStep("{step1.x-y}{step1.b:4}{c%8}{d:99}")] };
  expect(getParameterNames(pattern)).toEqual(["a", "c"]);
  expect(getParameterNames(createStep("{shard}"))).toEqual(["shard"]);
});

test.each([
  [
    "Scan",
    { TableName: "Posts", FilterExpression: "tag = :t", ExpressionAttributeValues: { ":t": { S: "{step1.post:3}" } } },
    "{step1.post:3}",
  ],
  ["ExecuteStatement", { Statement: "SELECT * FROM Posts WHERE label = {step1.label}" }, "{step1.label}"],
])("advice for a later step that is a %s keeps its reference", async (operation, request, reference) => {
  const createTaggedPost = (number) =>
    createPost("a", number, { tag: { S: String(number).padStart(3, "0") }, label: { S: `l${number}` } });
  const db = await openPosts(Array.from({ length: 300 }, (_, index) => createTaggedPost(index + 1)));
  const pattern = createPattern(
    "Related",
    "Query",
    { ...blogKeyCondition, Limit: 2 },
    { nextSteps: [{ operation, request, forEach: 1 }] },
  );
  const [{ steps }] = await checkPatterns(db, [pattern]);
  const advice = await db.ask("advise", { operation, request: JSON.stringify(steps[1].firstRequest) });
  await db.apply(advice.change ? [advice.change] : []);
  const rewritten = replaceStepCall(pattern, 1, advice.rewrite.call, steps[1].values);
  expect(JSON.stringify(rewritten.nextSteps)).toContain(reference);
  expect(await checkPatterns(db, [rewritten])).toMatchObject([{ faults: [], itemsRead: 4 }]);
});

test("production sizes survive the workspace file, and scale the bill and generated items", async () => {
  const { db, design } = await openWorkspaceFile("../files/workspace/testdata/v2-production-sizes.dynascope.json");
  expect(design.patterns[0].productionItems).toBe(1000);
  // A blog has 9 bytes and a post 24, and each is billed for 100 more.
  expect(await buildDesignReview(db, "Sizes")).toContain("| Posts of a blog | 3 RCU (estimated) |");
  const { lines } = await db.ask("cost", { loads: [], productionItemCounts: design.productionItemCounts });
  expect(lines[0].bytes).toBe(1000 * 109 + 999_000 * 124);

  await db.apply([{ generateEntities: { table: "Posts", counts: { Post: 1 } } }]);
  const { Items } = await db.scan({ TableName: "Posts" });
  expect(Items.map(({ body }) => body?.S.length)).toContain(500);
});
