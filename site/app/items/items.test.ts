import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import type { AttributeValue, Item } from "../../../jsbridge/contract/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { changeDraftType, createDraft, draftsToItem, findDraftErrors, itemToDrafts } from "./draft.ts";
import { fetchItem } from "./dry-run.ts";
import { parseScalar, validateScalars } from "./scalar.ts";
import { buildAddCall, buildEditCall } from "./writes.ts";

const db = await open();
afterAll(() => db.close());
await db.createTable({
  TableName: "Things",
  BillingMode: "PAY_PER_REQUEST",
  AttributeDefinitions: [
    { AttributeName: "id", AttributeType: "N" },
    { AttributeName: "part", AttributeType: "B" },
  ],
  KeySchema: [
    { AttributeName: "id", KeyType: "HASH" },
    { AttributeName: "part", KeyType: "RANGE" },
  ],
});
const [table] = await db.ask("tables", {});
const buildKey = (id) => ({ id: { N: String(id) }, part: { B: "AP8=" } });
const getStoredItem = async (id) => (await db.call("GetItem", { TableName: "Things", Key: buildKey(id) })).Item;
const putItem = (Item) => db.put({ TableName: "Things", Item });

const name = fc.oneof(fc.constantFrom("key", "_0", "a", "a.b", "名前", "constructor"), fc.string({ minLength: 1 }));
const digits = fc.bigInt({ min: 1n - 10n ** 38n, max: 10n ** 38n - 1n }).map(String);
const binary = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString("base64"));
const setArbitrary = (member) => fc.uniqueArray(member, { minLength: 1, maxLength: 3 });
const { fields } = fc.letrec<{ value: AttributeValue; fields: Item }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    ...Object.entries({
      S: fc.string({ unit: "grapheme" }),
      N: digits,
      B: binary,
      BOOL: fc.boolean(),
      NULL: fc.constant(true),
      SS: setArbitrary(fc.string()),
      NS: setArbitrary(digits),
      BS: setArbitrary(binary),
      L: fc.array(tie("value"), { maxLength: 3 }),
      M: tie("fields"),
    }).map(([type, content]) => content.map((inner) => ({ [type]: inner }))),
  ),
  fields: fc.dictionary(name, tie("value"), { maxKeys: 5, noNullPrototype: true }),
}));

test("any item survives a round trip through drafts", async () => {
  const property = fc.asyncProperty(fields, async (item) => {
    expect(draftsToItem(itemToDrafts(item))).toEqual(item);
    expect(await findDraftErrors(db, itemToDrafts(item), [])).toEqual(new Map());
  });
  await fc.assert(property, { seed: 1 });
});

test("an edit stores the same item as a put", async () => {
  const property = fc.asyncProperty(fields, fields, fields, async (shared, old, next) => {
    const after = { ...shared, ...next };
    await putItem({ ...after, ...buildKey(2) });
    await putItem({ ...shared, ...old, ...buildKey(1) });
    const call = await buildEditCall(db, table, await getStoredItem(1), { ...after, ...buildKey(1) });
    if (call) await db.call(call.operation, call.request);
    expect(JSON.stringify({ ...(await getStoredItem(1)), id: 0 })).toBe(
      JSON.stringify({ ...(await getStoredItem(2)), id: 0 }),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an equal key in another format is no change, and a new key is one transaction that overwrites nothing", async () => {
  const before = { ...buildKey(10), kept: { S: "yes" } };
  await putItem(before);
  await putItem(buildKey(11));
  expect(await buildEditCall(db, table, before, { ...before, ...buildKey("1.0e1") })).toBeUndefined();

  const conflictingMove = await buildEditCall(db, table, before, { ...before, ...buildKey(11) });
  await expect(db.call(conflictingMove.operation, conflictingMove.request)).rejects.toThrow(/cancelled/);
  await expect(db.call("PutItem", buildAddCall(table, { ...before, ...buildKey(11) }).request)).rejects.toThrow(
    /conditional/,
  );
  const move = await buildEditCall(db, table, before, { ...before, ...buildKey(12) });
  await db.call(move.operation, move.request);
  expect([await getStoredItem(10), await getStoredItem(11), await getStoredItem(12)]).toEqual([
    undefined,
    buildKey(11),
    { ...before, ...buildKey(12) },
  ]);
});

test("fetchItem returns the complete item for a projected row, until the item is deleted", async () => {
  const item = { ...buildKey(20), a: { S: "shown" }, b: { S: "hidden" } };
  await putItem(item);
  const { trace } = await db.trace("GetItem", { TableName: "Things", Key: buildKey(20), ProjectionExpression: "a" });
  const location = {
    table: "Things",
    index: null,
    partition: trace.partitions[0].id,
    position: trace.returned[0].position,
  };
  expect(await fetchItem(db, table, location)).toEqual(item);
  await db.call("DeleteItem", { TableName: "Things", Key: buildKey(20) });
  expect(await fetchItem(db, table, location)).toBeUndefined();
});

test("an edit updates only the attributes that DynamoDB considers changed", async () => {
  const before = { ...buildKey(30), price: { N: "1.5" }, tags: { SS: ["a", "b"] }, count: { N: "1" } };
  const equal = { ...before, price: { N: "1.50" }, tags: { SS: ["b", "a"] } };
  expect(await buildEditCall(db, table, before, equal)).toBeUndefined();
  const call = await buildEditCall(db, table, before, { ...equal, count: { S: "1" } });
  expect(call.request.UpdateExpression).toBe("SET #count = :count");
  await expect(buildEditCall(db, table, before, { ...before, count: { N: "1e126" } })).rejects.toThrow(/overflow/);
});

test("set members are compared by value, within their own set", async () => {
  const createSet = (name, ...texts) =>
    createDraft(
      "NS",
      name,
      "",
      texts.map((text) => createDraft("N", "", text)),
    );
  const drafts = [createSet("a", "1", "1.0"), createSet("b", "1")];
  expect(await findDraftErrors(db, drafts, [])).toEqual(new Map([[drafts[0].members[1].id, "repeated-member"]]));
});

test.each([
  ["N", "+.5e-3", ""],
  ["N", "1e126", "number-range"],
  ["N", "", "number"],
  ["N", "1e", "number"],
  ["N", "0x10", "number"],
  ["B", "", ""],
  ["B", "AP8=", ""],
  ["B", "AP8", "binary"],
  ["B", "A=8=", "binary"],
])("validates the syntax of %s %j", async (type, text, expected) => {
  expect(await validateScalars(db, [{ type, text }])).toEqual([expected]);
});

test("each invalid draft gets its error", async () => {
  const duplicates = [createDraft("S", "", "a"), createDraft("S", "", "a")];
  const drafts = [
    createDraft("S", "id"),
    createDraft("N", "n", "1,200"),
    createDraft("S", "n"),
    createDraft("S"),
    createDraft("B", "b", "abc"),
  ];
  drafts.push(createDraft("NS", "none"), changeDraftType(createDraft("L", "list", "", duplicates), "SS"));
  const errors = await findDraftErrors(db, drafts, ["id"]);
  expect([...drafts.slice(0, -1), duplicates[1]].map(({ id }) => errors.get(id))).toEqual([
    "empty-key",
    "number",
    "repeated-name",
    "no-name",
    "binary",
    "empty-set",
    "repeated-member",
  ]);
});

test("a full-width number is normalized, and a string is not", async () => {
  expect(await validateScalars(db, [{ type: "N", text: " −１２．５ " }])).toEqual([""]);
  expect([parseScalar("N", " −１２．５ "), parseScalar("S", " 007 ")]).toEqual([{ N: "-12.5" }, { S: " 007 " }]);
});
