import { expect, test } from "vitest";
import { parseArguments, parseScript } from "./index.ts";

const state = { variables: { TABLE: "Notes" }, files: {} };

test.each([
  ["", []],
  [` $TABLE "two words" '' USER#1 --limit=5\n`, ["Notes", "two words", "", "USER#1", "--limit=5"]],
  ["index.js select", ["index.js", "select"]],
  ["$ node --no-warnings src/load.mjs a \\\n b.js # a comment", ["a", "b.js"]],
  ["npx tsx load a", ["a"]],
])("the arguments %j are %j", (text, expected) => expect(parseArguments(text, state)).toEqual(expected));

test.each([
  [`"a`, "never closed"],
  ["$OTHER", "OTHER has no value"],
  ["<table>", "placeholder"],
  ["a | b", "needs a real shell"],
  ["a > b", "needs a real shell"],
  ["a; b", "needs a real shell"],
])("the arguments %j are rejected", (text, message) => expect(() => parseArguments(text, state)).toThrow(message));

test("the error for a node command has its file and its arguments", () => {
  const mistake = expect.objectContaining({ code: "node-command", subject: "a.ts", scriptArguments: ["Notes", "b c"] });
  expect(() => parseScript(`ts-node ./a.ts $TABLE "b c"`, state)).toThrow(expect.objectContaining({ mistake }));
  expect(() => parseScript("node --version")).toThrow("node cannot run here");
});

test("the error for a node command has the variables and files that its text sets, but no credential", () => {
  const text = `export STAGE=test AWS_SECRET_ACCESS_KEY=0123456789abcdefgh
COPY=$AWS_SECRET_ACCESS_KEY
echo 'main()' > a.js
TABLE=Orders node a.js
STAGE=later`;
  const scriptState = { variables: { STAGE: "test", TABLE: "Orders" }, files: { "a.js": "main()\n" } };
  const mistake = expect.objectContaining({ scriptState });
  expect(() => parseScript(text, state)).toThrow(expect.objectContaining({ mistake }));
});
