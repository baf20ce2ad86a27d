import { expect, test } from "vitest";
import { createDesignOverrides } from "./design-overrides.ts";
import {
  buildWorkload,
  buildWorkspaceScenario,
  createLoad,
  createPatternLoad,
  removeDesign,
  type Scenario,
  syncLoadsWithPatterns,
} from "./scenario.ts";

const createPattern = (name, perSecond, user = "U001") => ({
  name,
  operation: "GetItem",
  request: { TableName: "Orders", Key: { UserId: { S: user } } },
  perSecond,
});

const getLoadNames = (scenario, designIndex) => buildWorkload(scenario, designIndex, {}).loads.map(({ name }) => name);

test("loads are synchronized with the patterns, and keep the user's settings", () => {
  const before = [
    createPattern("edited", 1),
    createPattern("faster", 1),
    createPattern("deleted", 1),
    createPattern("removed here", 1),
  ];
  const loads = [
    { ...createPatternLoad(before[0]), perSecond: 999, keys: { kind: "hot" } },
    { ...createPatternLoad(before[1]), perSecond: 999 },
    createPatternLoad(before[2]),
    createLoad("from the editor", { operation: "Scan", request: {} }, 7),
  ];
  const after = [createPattern("edited", 1, "U002"), createPattern("faster", 2), before[3], createPattern("new", 3)];
  const synchronized = syncLoadsWithPatterns(loads, before, after);
  expect(synchronized.map(({ name, perSecond }) => `${name} ${perSecond}`)).toEqual([
    "edited 999",
    "faster 2",
    "from the editor 7",
    "new 3",
  ]);
  expect(synchronized[0]).toMatchObject({ keys: { kind: "hot" }, request: after[0].request });
});

test("each design gets its own loads, shards and auto scaling", () => {
  const both = createPatternLoad(createPattern("both", 1));
  const first = { ...createPatternLoad(createPattern("first", 1)), onlyDesignIndex: 0 };
  const designs = [
    createDesignOverrides("Orders"),
    createDesignOverrides("Orders", { billing: "auto-scaled", shards: 4, shardedIndex: "ByDate" }),
  ];
  const scenario: Scenario = { loads: [both, first], seconds: 60, designs };
  expect(buildWorkload(scenario, 0, {})).toMatchObject({ loads: [{ name: "both" }, { name: "first" }] });
  expect(buildWorkload(scenario, 0, {}).autoScaling).toBeUndefined();
  expect(buildWorkload(scenario, 1, {})).toMatchObject({
    loads: [{ name: "both", request: JSON.stringify(both.request) }],
    shards: [{ table: "Orders", index: "ByDate", count: 4 }],
    autoScaling: { tables: ["Orders"], target: 0.7 },
  });
});

test.each([
  [0, "onlyB", "onlyA"],
  [1, "onlyA", "onlyB"],
])("removing design %i keeps its loads for the next comparison", (designIndex, remaining, removed) => {
  const loads = [
    createPatternLoad(createPattern("both", 1)),
    { ...createPatternLoad(createPattern("onlyA", 1)), onlyDesignIndex: 0 },
    { ...createPatternLoad(createPattern("onlyB", 1)), onlyDesignIndex: 1 },
  ];
  const designs = [createDesignOverrides("Orders"), createDesignOverrides("Orders", { shards: 2 })];
  const single = removeDesign({ loads, seconds: 60, designs }, designIndex);
  expect(single.designs).toEqual([designs[1 - designIndex]]);
  expect(getLoadNames(single, 0)).toEqual(["both", remaining]);
  expect(getLoadNames({ ...single, designs }, 1)).toEqual(["both", removed]);
});

test("a saved scenario keeps a removed pattern out, and adds a new one", () => {
  const patterns = [createPattern("kept", 1), createPattern("removed", 1)];
  const initial = buildWorkspaceScenario(undefined, patterns, [], "Orders");
  const saved = { ...initial, loads: initial.loads.slice(0, 1) };
  expect(getLoadNames(buildWorkspaceScenario(saved, [...patterns, createPattern("new", 1)], [], "Orders"), 0)).toEqual([
    "kept",
    "new",
  ]);
});

test("only the overrides of a deleted table or GSI are dropped", () => {
  const fixed = createDesignOverrides("Orders", { billing: "fixed" });
  const designs = [{ ...fixed, shards: 4, shardedIndex: "Deleted" }, createDesignOverrides("Deleted", { shards: 4 })];
  const scenario = buildWorkspaceScenario({ loads: [], seconds: 60, designs }, [], [{ TableName: "Orders" }], "Orders");
  expect(scenario.designs).toEqual([fixed, createDesignOverrides("Orders")]);
});
