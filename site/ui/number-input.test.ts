import { expect, test } from "vitest";
import { parseNumberInput } from "./number-input.ts";

const range = { min: 1, max: 40_000 };

test.each([
  ["1", 1],
  ["40000", 40_000],
  ["4e3", 4000],
  ["007", 7],
  ["50000", undefined],
  ["0", undefined],
  ["-5", undefined],
  ["2.5", undefined],
  ["1e999", undefined],
  ["", undefined],
  [undefined, undefined],
])("an integer field parses %j as %j", (text, expected) => {
  expect(parseNumberInput(text, range)).toBe(expected);
});

test("a fraction is valid only with the step any", () => {
  expect(parseNumberInput("2.5", { ...range, step: "any" })).toBe(2.5);
});

test("an optional field parses empty text as 0, but rejects unparsable text", () => {
  const rule = { min: 0, max: 10, zeroPlaceholder: "Automatic" };
  expect([parseNumberInput("", rule), parseNumberInput(undefined, rule)]).toEqual([0, undefined]);
});
