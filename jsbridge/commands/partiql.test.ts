import { afterAll, beforeAll, expect, test } from "vitest";
import { open } from "../index.ts";
import { parseCalls } from "./testing/calls.ts";

let db: Awaited<ReturnType<typeof open>>;
const key = `--key 'pk={S=a},n={N=1}'`;
const formatValues = (pairs) => `--expression-attribute-values "${pairs}"`;
const parseCall = (command) => parseCalls(`aws dynamodb ${command} --table-name Songs`)[0];
const printPartiql = (command) => db.ask("printPartiql", parseCall(command));

beforeAll(async () => {
  db = await open();
  await db.run(`aws dynamodb create-table --table-name Songs --billing-mode PAY_PER_REQUEST \\
    --attribute-definitions AttributeName=pk,AttributeType=S AttributeName=n,AttributeType=N AttributeName=g,AttributeType=S \\
    --key-schema AttributeName=pk,KeyType=HASH AttributeName=n,KeyType=RANGE \\
    --global-secondary-indexes 'IndexName=ByG,KeySchema=[{AttributeName=g,KeyType=HASH}],Projection={ProjectionType=ALL}'`);
  for (const n of ["1", "2", "3"]) {
    const Item = {
      pk: { S: "a" },
      n: { N: n },
      g: { S: "it's" },
      tags: { SS: ["x", "y"] },
      m: { M: { l: { L: [{ N: n }] } } },
    };
    await db.put({ TableName: "Songs", Item });
  }
});
afterAll(() => db.close());

const expressibleCases = [
  [
    `get-item ${key} --projection-expression "g, #t" --expression-attribute-names '#t=tags'`,
    `SELECT "g", "tags" FROM "Songs" WHERE "pk" = 'a' AND "n" = 1`,
  ],
  [
    `query --key-condition-expression "pk=:p and n between :a AND :b" --no-scan-index-forward ${formatValues(":p={S=a},:a={N=-1},:b={N=2}")}`,
    `SELECT * FROM "Songs" WHERE "pk" = 'a' AND "n" BETWEEN -1 AND 2 ORDER BY "n" DESC`,
  ],
  [
    `query --index-name ByG --key-condition-expression "g = :g" --filter-expression "m.l[0] IN (:a, :b) or size (tags) > :b" ${formatValues(':g={S=\\"it\'s\\"},:a={N=1},:b={N=3}')}`,
    `SELECT * FROM "Songs"."ByG" WHERE "g" = 'it''s' AND ("m"."l"[0] IN [1, 3] OR size("tags") > 3)`,
  ],
  [
    `scan --filter-expression "not (n <> :n)" ${formatValues(":n={N=2}")}`,
    `SELECT * FROM "Songs" WHERE NOT ("n" <> 2)`,
  ],
  [
    `scan --projection-expression "tags, g" --filter-expression "m.pk = :n or (remove = :n or n < :n)" ${formatValues(":n={N=+2.50}")}`,
    `SELECT "tags", "g" FROM "Songs" WHERE "m"."pk" = 2.50 OR ("remove" = 2.50 OR "n" < 2.50)`,
  ],
  [
    `put-item --item 'pk={S=b},n={N=1},l={L=[{NULL=true},{BOOL=false},{NS=[1,2]}]}' --condition-expression "attribute_not_exists(pk)"`,
    `INSERT INTO "Songs" VALUE {'pk': 'b', 'n': 1, 'l': [NULL, FALSE, <<1, 2>>]}`,
  ],
  [
    `update-item ${key} --condition-expression "attribute_exists(pk)" --update-expression "SET a = n + :n, m.l = list_append(m.l, :l) REMOVE g DELETE tags :t" --return-values ALL_NEW ${formatValues(":n={N=1},:l={L=[{N=5}]},:t={SS=x}")}`,
    `UPDATE "Songs" SET "a" = "n" + 1 SET "m"."l" = list_append("m"."l", [5]) REMOVE "g" SET "tags" = set_delete("tags", <<'x'>>) WHERE "pk" = 'a' AND "n" = 1 RETURNING ALL NEW *`,
  ],
  [
    `delete-item ${key} --return-values ALL_OLD`,
    `DELETE FROM "Songs" WHERE "pk" = 'a' AND "n" = 1 RETURNING ALL OLD *`,
  ],
];

test.each(expressibleCases)("prints %s", async (command, statement) => {
  expect((await printPartiql(command)).text.replaceAll("\n", " ")).toBe(statement);
});

test.each(expressibleCases)("the statement has the same effect and cost as %s", async (command, statement) => {
  const measureEffect = async ({ operation, request }) => {
    const copy = await db.copy();
    const { response, trace } = await copy.trace(operation, request);
    const { Items: stored } = await copy.scan({ TableName: "Songs" });
    await copy.close();
    const items = response.Items ?? [response.Item ?? response.Attributes].filter(Boolean);
    return { items, stored, method: trace.method, units: trace.readUnits + trace.writeUnits };
  };
  expect(await measureEffect(parseCalls(statement)[0])).toEqual(await measureEffect(parseCall(command)));
});

test.each([
  ["describe-table", "operation"],
  ["scan --limit 1", "member"],
  [`get-item ${key} --consistent-read`, "member"],
  [`get-item ${key} --projection-expression m.l`, "construct"],
  ["get-item --key 'pk={B=AA==}'", "binary"],
  [`scan --filter-expression "pk = :p" ${formatValues(":p={S=a}")}`, "keyed-scan"],
  [`scan --filter-expression "(pk) = :p" ${formatValues(":p={S=a}")}`, "keyed-scan"],
  ['scan --filter-expression "g = :missing"', "invalid-expression"],
  [`scan --filter-expression "n = :n" ${formatValues(":n={N=1 OR 1=1}")}`, "malformed"],
  [`scan --filter-expression "g = :g" ${formatValues(`:g={S=${"x".repeat(8192)}}`)}`, "too-long"],
  [`scan --filter-expression "g = :g or a = :g" ${formatValues(`:g={S=${"語".repeat(9000)}}`)}`, "too-long"],
  ["put-item --item 'pk={S=a},n={N=1}'", "overwrite"],
  [`update-item ${key} --update-expression "REMOVE g"`, "upsert"],
  [`update-item ${key} --update-expression "REMOVE g" --condition-expression "attribute_not_exists(g)"`, "upsert"],
  [
    `update-item ${key} --update-expression "ADD a :n" --condition-expression "attribute_exists(pk)" ${formatValues(":n={N=1}")}`,
    "construct",
  ],
  [`delete-item ${key} --condition-expression "attribute_exists(g)"`, "member"],
])("%s is inexpressible", async (command, reason) => {
  expect((await printPartiql(command)).inexpressible).toMatchObject({ reason });
});

test("an invalid expression is reported with DynamoDB's message", async () => {
  const { inexpressible } = await printPartiql("scan --projection-expression Status");
  expect(inexpressible.subject).toContain("reserved keyword: Status");
});
