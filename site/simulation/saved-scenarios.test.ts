import { expect, test } from "vitest";
import { createEmptyDesign, renamePatternInScenarios, renameTableInDesign } from "../../jsbridge/design/index.ts";
import { parseWorkspaceDocument } from "../../jsbridge/files/workspace/document-schema.ts";
import { exampleStrings } from "../strings/simulate-examples.ts";
import { buildExamples } from "./examples.ts";

const examples = Object.fromEntries(
  Object.entries(buildExamples(exampleStrings.en.load)).map(([name, { example, ...saved }]) => [name, saved]),
);
const createDesign = (scenarios) => ({ ...createEmptyDesign(), scenarios });
const parseDesign = (design) =>
  parseWorkspaceDocument({ format: "dynascope-workspace", version: 1, name: "", tables: [], design }).design;

test("every example is a valid saved scenario, and a design without scenarios gains none", () => {
  expect(parseDesign(createDesign(examples)).scenarios).toEqual(examples);
  expect(parseDesign({})).toStrictEqual(createEmptyDesign());
});

const { loads, designs } = examples.spike;

test.each([
  [{ designs: [] }, "designs should have one or two elements"],
  [{ designs: [{ ...designs[0], write: 50_000 }] }, "designs[0].write should be a number from 1 to 40000"],
  [{ designs: [{ ...designs[0], shards: 2.5 }] }, "designs[0].shards should be a whole number"],
  [{ seconds: "60" }, "seconds should be a number from 1 to 86400"],
  [{ loads: [{ ...loads[0], request: "{}" }] }, "loads[0].request should be an object"],
  [{ loads: [{ ...loads[0], keys: { kind: "normal" } }] }, "loads[0].keys.kind should be one of uniform"],
])("invalid scenario %# is rejected with the member's path", (changes, message) => {
  const design = createDesign({ workspace: { ...examples.spike, ...changes } });
  expect(() => parseDesign(design)).toThrow(`design.scenarios.workspace.${message}`);
});

test("a table rename changes the workspace scenario, but no example", () => {
  const design = createDesign({ workspace: examples.spike, spike: examples.spike });
  const { workspace, spike } = renameTableInDesign(design, "ExampleEvents", "Events").scenarios;
  expect(workspace).toMatchObject({
    loads: [{ request: { TableName: "Events" } }],
    designs: [{ table: "Events" }, { table: "Events" }],
  });
  expect(spike).toBe(examples.spike);
});

test("a renamed pattern keeps the settings of its load", () => {
  const { name } = loads[0];
  const design = createDesign({ workspace: { ...examples.spike, patterns: [{ name, perSecond: 1 }] } });
  expect(renamePatternInScenarios(design, name, "renamed").scenarios.workspace).toMatchObject({
    loads: [{ ...loads[0], name: "renamed" }],
    patterns: [{ name: "renamed" }],
  });
});
