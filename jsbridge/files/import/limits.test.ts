import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openForTest } from "../../testing/temporary-resources.ts";
import { ImportContext } from "./common/context.ts";
import { MAX_FILE_MB, MB } from "./common/limits.ts";
import { ImportError } from "./common/messages.ts";
import { buildPlan } from "./plan/plan.ts";
import { readContents } from "./read-contents.ts";
import { readFixture } from "./testing/database.ts";

const generateLines = (length, buildLine) => Array.from({ length }, (_, n) => buildLine(n)).join("\n");
const buildTerraform = (locals) => `locals {\n${locals}\n}\nresource "aws_dynamodb_table" "t" { name = local.v0 }`;
const buildServerless = (custom) =>
  `service: s\ncustom:\n${custom}\nresources:\n  Resources:\n    T:\n      Type: AWS::DynamoDB::Table\n      Properties:\n        TableName: \${self:custom.v0}`;

test.each([
  ["a.csv", " \n", "empty"],
  ["a.jsonl", "", "emptyJson"],
  ["a.json", "[\n]\n", "emptyJson"],
  ["a.xlsx", "PK", "unsupported"],
  ["a.json.gz", gzipSync("[]").subarray(0, 12), "badGzip"],
  ["a.json", '[\n{"a":1},\n{"a":}]', "syntax"],
  ["a.json", "[".repeat(100_000), "tooDeep"],
  ["a.json", "[1]", "notAnItem"],
  ["a.yaml", "name: not a template", "nothingFound"],
  ["a.yaml", `a: ${"[".repeat(500)}${"]".repeat(500)}`, "tooDeep"],
  ["a.yaml", `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "tooDeep"],
  ["a.yaml", `${"- ".repeat(1000)}x`, "tooDeep"],
  ["a.yaml", generateLines(1000, (n) => `${" ".repeat(n)}a:`), "tooDeep"],
  ["a.yaml", "a: &a [*a]", "tooDeep"],
  ["a.yaml", `v0: &v0 [x]\n${generateLines(40, (n) => `v${n + 1}: &v${n + 1} [*v${n}, *v${n}]`)}`, "tooComplex"],
  ["a.yaml", "#".repeat(5 * MB), "tooLarge"],
  [
    "a.yml",
    buildServerless(
      `${generateLines(60, (n) => `  v${n}: \${self:custom.v${n + 1}}\${self:custom.v${n + 1}}`)}\n  v60: x`,
    ),
    "tooComplex",
  ],
  ["a.tf", `a = ${"(".repeat(100_000)}`, "tooDeep"],
  ["a.tf", buildTerraform("v0 = local.v0"), "tooComplex"],
  [
    "a.tf",
    buildTerraform(`${generateLines(40, (n) => `v${n} = "\${local.v${n + 1}}\${local.v${n + 1}}"`)}\nv40 = "x"`),
    "tooComplex",
  ],
  ["a.tf", 'resource "aws_dynamodb_table" "t" { count = 1e9 }', "tooComplex"],
])("rejects %s with a specific error code (%#)", async (name, source, code) => {
  const db = await openForTest();
  await expect(db.import(source, { name })).rejects.toMatchObject({ name: "ImportError", details: { note: { code } } });
});

test("stops inflating at the size limit", { timeout: 30_000 }, async () => {
  const member = gzipSync(Buffer.alloc(16 * MB, " "));
  const db = await openForTest();
  await expect(db.import(Buffer.concat(Array(64).fill(member)))).rejects.toThrow(`larger than ${MAX_FILE_MB} MB`);
});

const FIXTURES = ["parts.csv", "bikes.workbench.json", "described.json", "stack.yaml", "serverless.yml", "main.tf"];
const insertion = fc.oneof(
  fc.string({ maxLength: 4 }),
  fc.constantFrom("null", "[]", "{}", "\n", '"', "${", "<<A\n", "!Ref ", "*hash", "__proto__", "constructor", "-1"),
);

test("an empty CSV file is reported as empty, even if `table` is passed", async () => {
  const db = await openForTest();
  await expect(db.import("", { name: "a.csv", table: "Things" })).rejects.toThrow("The file is empty.");
});

test.each(FIXTURES)("any edits to %s give a plan or an error that names the cause", async (name) => {
  const db = await openForTest();
  const original = readFixture(name).toString();
  // Edits replace whole words, so that most leave the syntax valid and exercise the readers.
  const words = original.split(/("[^"\n]*"|\w+)/);
  const edit = fc.tuple(fc.nat(words.length), fc.nat(3), fc.oneof(insertion, fc.constantFrom(...words)));
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const text = edits
        .reduce((parts, [index, deleteCount, insert]) => parts.toSpliced(index, deleteCount, insert), words)
        .join("");
      const context = new ImportContext(name, {});
      try {
        await buildPlan(db, await readContents(text, context), context);
      } catch (error) {
        // The engine rejects an invalid table definition with DynamoDB's own error.
        if (error.name !== "ValidationException") expect(error).toBeInstanceOf(ImportError);
      }
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});
