import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../index.ts";
import { buildNotesTable } from "../../testing/notes-table.ts";

const AWKWARD_TEXTS = ["__proto__", "7", '"', "\\", "\0", "\uFEFFa", "a\nb", "東京🗼"];
const text = fc.oneof(fc.constantFrom(...AWKWARD_TEXTS), fc.string({ unit: "binary", minLength: 1 }));
const number = fc.integer().map((integer) => `${integer}e-3`);
const binary = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString("base64"));
const toSet = (member) => fc.uniqueArray(member, { minLength: 1, maxLength: 3 });
const { item } = fc.letrec((tie) => ({
  item: fc.array(fc.tuple(text, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
  value: fc.oneof(
    { maxDepth: 3 },
    ...Object.entries({
      S: fc.oneof(fc.constant(""), text),
      N: number,
      B: binary,
      SS: toSet(text),
      NS: toSet(number),
      BS: toSet(binary),
      BOOL: fc.boolean(),
      NULL: fc.constant(true),
      L: fc.array(tie("value"), { maxLength: 3 }),
      M: tie("item"),
    }).map(([type, content]) => content.map((value) => ({ [type]: value }))),
  ),
}));

/** Checks that `call`, whose items are packed, returns the same text as `trace`, whose items are JSON. */
async function expectSameAsJson(items) {
  const db = await open();
  onTestFinished(() => db.close());
  await db.createTable(buildNotesTable());
  await db.apply([{ load: "Notes", items: items.map((attributes, i) => ({ ...attributes, id: { S: `${i}` } })) }]);
  for (const [operation, request] of [
    ["Scan", { TableName: "Notes", Limit: 4, ReturnConsumedCapacity: "TOTAL" }],
    ["Scan", { TableName: "Notes", ProjectionExpression: "absent" }],
    ["GetItem", { TableName: "Notes", Key: { id: { S: "0" } }, ReturnConsumedCapacity: "TOTAL" }],
    ["ExecuteStatement", { Statement: "SELECT * FROM Notes" }],
  ]) {
    const { response } = await db.trace(operation, request);
    expect(JSON.stringify(await db.call(operation, request))).toBe(JSON.stringify(response));
  }
}

test("packed items equal their JSON", async () => {
  const numRuns = Number(process.env.FUZZ_RUNS ?? 40);
  await fc.assert(fc.asyncProperty(fc.array(item, { maxLength: 6 }), expectSameAsJson), { seed: 1, numRuns });
});

test("a page may have more names than there are codes for", async () => {
  const wideItem = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`name${i}`, { N: `${i}` }]));
  await expectSameAsJson([wideItem, wideItem]);
});
