import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callWithSpecialCharacters, parseCalls } from "../testing/calls.ts";
import { printCli } from "./cli.ts";
import { printJson } from "./json.ts";

const recorded = JSON.parse(readFileSync(new URL("../testdata/aws-cli.json", import.meta.url), "utf8"));

test.each([printCli, printJson])("%o prints text that parses to the same request", (print) => {
  const expectRoundTrip = (call) => {
    expect(parseCalls(print(call))).toEqual([call]);
  };
  for (const { calls } of recorded) calls.forEach(expectRoundTrip);
  fc.assert(fc.property(callWithSpecialCharacters, expectRoundTrip), { seed: 1, numRuns: 2000 });
});

test("a command is formatted like AWS's examples", () => {
  const request = {
    ExpressionAttributeValues: { ":u": { S: "it's" } },
    KeyConditionExpression: "UserId = :u",
    ScanIndexForward: false,
    TableName: "Orders",
    Limit: 5,
  };
  expect(printCli({ operation: "Query", request }).split(" \\\n  ")).toEqual([
    "aws dynamodb query --table-name Orders",
    '--key-condition-expression "UserId = :u"',
    `--expression-attribute-values '{":u": {"S": "it'\\''s"}}'`,
    "--no-scan-index-forward",
    "--limit 5",
  ]);
  expect(printJson({ operation: "Scan", request: { TableName: "Orders", Limit: 5 } })).toBe(
    'Scan {\n  "TableName": "Orders",\n  "Limit": 5\n}',
  );
});
