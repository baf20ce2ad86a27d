import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openForTest } from "../../testing/temporary-resources.ts";
import { defineSimpleTable, getNoteCodes, scanSortedItems } from "./testing/database.ts";

const a = { id: { S: "a" }, n: { N: "1" } };
const b = { id: { S: "b" }, n: { N: "2" } };
const toJsonLines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const buildPutRequest = (Item) => ({ PutRequest: { Item } });

test.each([
  ["a plain array", '[{"id":"a","n":1},{"id":"b","n":2}]'],
  ["JSON Lines", '{"id":"a","n":1}\r\n\r\n{"id":"b","n":2}\r\n'],
  ["a web API's page", '{"data":[{"id":"a","n":1},{"id":"b","n":2}],"total":2}'],
  ["a typed array", toJsonLines([a, b])],
  ["typed numbers without quotes", '[{"id":{"S":"a"},"n":{"N":1}},{"id":{"S":"b"},"n":{"N":"02"}}]'],
  ["scan output", toJsonLines({ Items: [a, b], Count: 2, ScannedCount: 2, ConsumedCapacity: null })],
  ["pages of scan output", toJsonLines({ Items: [a], LastEvaluatedKey: { id: a.id } }, { Items: [b] })],
  ["scan output in YAML", "Items:\n- {id: {S: a}, n: {N: '1'}}\n- {id: {S: b}, n: {N: '2'}}\nCount: 2\n"],
  ["an S3 export", gzipSync(toJsonLines({ Item: a }, { Item: b }))],
  ["an S3 import over many lines", [a, b].map((Item) => JSON.stringify({ Item }, null, 2)).join("\n\n")],
  [
    "an incremental export",
    toJsonLines(
      ...[a, b].map((NewImage) => ({ Metadata: { WriteTimestampMicros: 1 }, Keys: { id: NewImage.id }, NewImage })),
    ),
  ],
  ["a batch-write request", toJsonLines({ Things: [buildPutRequest(a), buildPutRequest(b)] })],
  [
    "batch-write input",
    toJsonLines({ RequestItems: { Things: [buildPutRequest(a), buildPutRequest(b)] }, ReturnConsumedCapacity: "NONE" }),
  ],
  ["transaction items", toJsonLines([a, b].map((Item) => ({ Put: { TableName: "Things", Item } })))],
  [
    "commands",
    [a, b].map((item) => `aws dynamodb put-item --table-name Things --item '${toJsonLines(item)}'`).join("\n"),
  ],
  ["a Blob", new Blob([toJsonLines([a, b])])],
])("%s is imported into the one table with matching keys", async (_, source) => {
  const db = await openForTest();
  await db.createTable(defineSimpleTable("Things", "id"));
  await db.createTable(defineSimpleTable("Others", "key"));
  const result = await db.import(source);
  expect(result).toMatchObject({ tables: [{ name: "Things", action: "add", items: 2 }], skipped: [] });
  expect(await scanSortedItems(db, "Things", "id")).toEqual([a, b]);
});

test("keeps every digit, and attributes named like Object's members", async () => {
  const db = await openForTest();
  const buildLine = (id, n) => `{"id":"${id}","n":${n},"__proto__":{"constructor":[null,true]}}`;
  await db.import(`${buildLine("a", "9007199254740993.000000001")}\n${buildLine("b", "0.1")}`, {
    name: "odd.jsonl",
    keys: ["id"],
  });
  const items = await scanSortedItems(db, "odd", "id");
  expect(items.map((item) => item.n.N)).toEqual(["9007199254740993.000000001", "0.1"]);
  for (const item of items) {
    expect(toJsonLines(item)).toContain('"__proto__":{"M":{"constructor":{"L":[{"NULL":true},{"BOOL":true}]}}}');
  }
});

test("asks for keys, with a suggestion, unless the file shows them", async () => {
  const db = await openForTest();
  const films = toJsonLines([
    { year: 1, title: "x" },
    { year: 1, title: "y" },
  ]);
  await expect(db.import(films, { name: "films.json" })).rejects.toThrow('{ keys: ["year","title"] }');
  await db.import(toJsonLines([{ SK: 1, PK: "p", x: 1 }]), { name: "dir/single table.json" });
  await db.import(toJsonLines({ Queue: [buildPutRequest(a), { DeleteRequest: { Key: { id: b.id } } }] }));
  const tables = await db.ask("tables", {});
  expect(tables.map(({ name, partitionKey, sortKey }) => [name, ...partitionKey, ...sortKey])).toEqual([
    ["Queue", { name: "id", type: "S" }],
    ["single-table", { name: "PK", type: "S" }, { name: "SK", type: "N" }],
  ]);
});

test("does not overwrite another kind of item just because the key has the same name", async () => {
  const db = await openForTest();
  await db.import(toJsonLines([{ id: "1", email: "x" }]), { table: "Users", keys: ["id"] });
  const products = toJsonLines([{ id: "1", price: 5 }]);
  await expect(db.import(products, { name: "products.json" })).rejects.toThrow('{ table: "…" }');
  await db.import(products, { table: "Products", keys: ["id"] });
  await db.import(toJsonLines([{ id: 2, email: "y" }]), { name: "more.json" });
  expect((await scanSortedItems(db, "Users", "id")).map((item) => item.id.S + item.email.S)).toEqual(["1x", "2y"]);
});

test("asks before dropping an item for another with the same key", async () => {
  const db = await openForTest();
  const source = '[{"k":1,"v":"first"},{"k":2},{"k":2},{"k":{"N":"1.0"},"v":{"S":"last"}}]';
  await expect(db.import(source, { keys: ["k"] })).rejects.toThrow("Item 1 and item 4 differ but have the same key");
  for (const duplicates of ["first", "last"]) {
    const result = await db.import(source, { table: duplicates, keys: ["k"], duplicates });
    expect(getNoteCodes(result)).toEqual(["duplicateItems"]);
    expect((await scanSortedItems(db, duplicates, "k"))[0].v.S).toBe(duplicates);
  }
});

test("names the right items among unique keys and keys whose strings alone are equal", async () => {
  const db = await openForTest();
  const source = toJsonLines(
    { p: "unique", s: 1 },
    { p: "a", s: 1 },
    { p: "a", s: 2, v: "first" },
    { p: "other", s: 2 },
    { p: "a", s: 2, v: "last" },
  );
  await expect(db.import(source, { keys: ["p", "s"] })).rejects.toThrow("Item 3 and item 5 differ");
});

test("loads items that are far larger than the earlier ones, and names an invalid one after them", async () => {
  const db = await openForTest();
  const items = Array.from({ length: 200 }, (_, id) => ({ id, text: id < 190 ? "" : "x".repeat(300_000) }));
  await db.import(toJsonLines(...items), { table: "Valid", keys: ["id"] });
  expect(await db.call("DescribeTable", { TableName: "Valid" })).toMatchObject({ Table: { ItemCount: 200 } });
  const source = toJsonLines(...items, { id: "text" });
  await expect(db.import(source, { table: "Invalid", keys: ["id"] })).rejects.toThrow(/item 201\b/i);
});

test("does not ask about items that differ only in notation and attribute order", async () => {
  const db = await openForTest();
  const source = toJsonLines(
    { k: { N: "1" }, price: { N: "1.50" }, tags: { SS: ["a", "b"] } },
    { tags: { SS: ["b", "a"] }, price: { N: "1.5" }, k: { N: "1.0" } },
  );
  expect(getNoteCodes(await db.import(source, { keys: ["k"] }))).toEqual(["duplicateItems"]);
});

test.each([
  [{ N: "1.0000000000000000" }, { N: "1" }, true],
  [{ N: "-0.0" }, { N: "0" }, true],
  [{ N: "12345678901234567890" }, { N: "1.234567890123456789E19" }, true],
  [{ N: "12345678901234567890" }, { N: "12345678901234567891" }, false],
  [{ N: "0.10" }, { N: "0.01" }, false],
  [{ B: "AQ==" }, { B: "AR==" }, true],
])("the keys %j and %j are equal: %s", async (first, second, same) => {
  const db = await openForTest();
  const source = toJsonLines([first, second].map((k, index) => ({ k, v: { S: `item ${index}` } })));
  const outcome = await db.import(source, { keys: ["k"] }).catch((error) => error);
  if (same) expect(outcome.message).toContain("differ but have the same key");
  else expect(outcome.tables[0].items).toBe(2);
});

test("reports filtered and partial scan output", async () => {
  const db = await openForTest();
  const result = await db.import(toJsonLines({ Items: [a, {}], ScannedCount: 9, NextToken: "x" }), { keys: ["id"] });
  expect(getNoteCodes(result)).toEqual(["filteredScan", "partialScan", "emptyItems"]);
});

test("a rejected item or an abort rolls back the whole import", async () => {
  const db = await openForTest();
  const many = Array.from({ length: 3000 }, (_, id) => ({ id, text: "x".repeat(500) }));
  const source = toJsonLines({ First: [buildPutRequest(a)], Second: [...many, { id: 1e200 }] });
  await expect(db.import(source, { keys: ["id"] })).rejects.toThrow(/^Second, item 3001: Number overflow/);
  await expect(db.import(toJsonLines(many), { keys: ["id"], signal: AbortSignal.abort() })).rejects.toThrow("abort");
  expect(await db.ask("tables", {})).toEqual([]);
});

test("a preview shows the suggestions and the engine's error, and changes nothing", async () => {
  const db = await openForTest();
  const preview = await db.previewImport(toJsonLines([a, b]), { name: "things.json" });
  expect(preview.questions.filter(({ open }) => open)).toMatchObject([
    { option: "keys", key: "things", value: ["id"] },
  ]);
  expect(preview).toMatchObject({ result: { tables: [{ name: "things", action: "create" }] }, samples: [[a, b]] });
  const rejected = await db.previewImport(toJsonLines([{ id: { S: "a" }, set: { SS: [] } }]));
  expect(rejected.error.message).toMatch(/^items, item 1: .*empty/);
  expect(await db.ask("tables", {})).toEqual([]);
});

async function openWithThings() {
  const db = await openForTest();
  await db.createTable(defineSimpleTable("Things", "id"));
  return db;
}

test("puts and deletes apply in the order of the file", async () => {
  const db = await openWithThings();
  const buildDelete = ({ id }) => ({ DeleteRequest: { Key: { id } } });
  const writes = [buildPutRequest(a), buildDelete(a), buildDelete(b), buildPutRequest(b)];
  const result = await db.import(toJsonLines(...writes.map((write) => ({ Things: [write] }))));
  expect(result.tables).toMatchObject([{ items: 2, removed: 2 }]);
  expect(await scanSortedItems(db, "Things", "id")).toEqual([b]);
});

test("a transaction's conditions, updates and checks are applied", async () => {
  const db = await openWithThings();
  const TableName = "Things";
  const put = { Put: { TableName, Item: a, ConditionExpression: "attribute_not_exists(id)" } };
  await db.import(toJsonLines([put]));
  const values = { ExpressionAttributeValues: { ":n": { N: "1" } } };
  await db.import(
    toJsonLines({
      TransactItems: [{ Update: { TableName, Key: { id: a.id }, UpdateExpression: "ADD n :n", ...values } }],
    }),
  );
  const check = { ConditionCheck: { TableName, Key: { id: a.id }, ConditionExpression: "n = :n", ...values } };
  await expect(db.import(toJsonLines([{ Put: { TableName, Item: b } }, put]))).rejects.toThrow(
    "Things, item 2: The conditional request failed",
  );
  await expect(db.import(toJsonLines([check]))).rejects.toThrow("ConditionalCheckFailed");
  expect(await scanSortedItems(db, TableName, "id")).toEqual([{ ...a, n: { N: "2" } }]);
});

test.each([
  ['{"accountId":"A1","total":30,"items":[{"id":"p1"}]}\n{"accountId":"A2","total":5,"items":[{"id":"p2"}]}', 2],
  ['{"accountId":"A1","total":30,"items":[{"id":"p1"},{"id":"p2"}]}', 1],
])("a record that has a list is not a wrapper (%#)", async (source, items) => {
  const db = await openForTest();
  expect(await db.import(source, { keys: ["accountId"] })).toMatchObject({ tables: [{ items }], skipped: [] });
});

test.each([
  ['{"data":[{"id":"a"},{"id":"b"}],"has_more":false}', []],
  ['{"object":"list","things":[{"id":"a"},{"id":"b"}]}', ["object"]],
  ['{"data":{"things":[{"id":"a"},{"id":"b"}],"pageInfo":{"end":"b"}}}', ["data.pageInfo"]],
])("finds the items in the wrapper %s, and reports its other members", async (source, omitted) => {
  const result = await (await openWithThings()).import(source);
  expect(result.tables).toMatchObject([{ name: "Things", items: 2 }]);
  expect(result.skipped.flatMap(({ args }) => args)).toEqual(omitted);
});

test("asks which of several lists holds the items", async () => {
  const db = await openForTest();
  const source = '{"items":[{"id":"i1"}],"accounts":[{"id":"a1"},{"id":"a2"}]}';
  await expect(db.import(source)).rejects.toThrow("its lists (items, accounts)");
  expect(await db.import(source, { list: "accounts", table: "One" })).toMatchObject({
    tables: [{ items: 2 }],
    skipped: [{ code: "otherMembers", args: ["items"] }],
  });
  expect((await db.import(source, { list: "*" })).tables).toMatchObject([{ name: "items" }, { name: "accounts" }]);
});

test("reads Data Pipeline's type names", async () => {
  const db = await openWithThings();
  const line = { id: { s: "a" }, t: { sS: ["x"] }, m: { m: { l: { l: [{ bOOL: false }, { nULLValue: true }] } } } };
  await db.import(toJsonLines(line, { id: { S: "b", N: null }, n: { n: "2" } }));
  expect(await scanSortedItems(db, "Things", "id")).toEqual([
    { id: a.id, t: { SS: ["x"] }, m: { M: { l: { L: [{ BOOL: false }, { NULL: true }] } } } },
    b,
  ]);
});

test("two invalid keys are not reported as the same key", async () => {
  const source = toJsonLines({ id: { text: "a" } }, { id: { text: "b" } });
  await expect((await openWithThings()).import(source)).rejects.toThrow(/^Things, item 1: /);
});

const definition = defineSimpleTable("Things", "id");

test.each([
  ["JSON Lines", toJsonLines(definition, a, { Item: b })],
  [
    "a description and a scan",
    toJsonLines({ Table: { ...definition, ItemCount: 2, TableStatus: "ACTIVE" } }, { Items: [a, b] }),
  ],
  ["one object", toJsonLines({ Table: definition, Items: [a, b] })],
  ["an array", toJsonLines([definition, a, b])],
])("a backup in %s imports its definition and its items", async (_, source) => {
  const db = await openForTest();
  const result = await db.import(source);
  expect(result.tables).toMatchObject([{ name: "Things", action: "create" }]);
  expect(getNoteCodes(result)).not.toContain("itemsNotIncluded");
  expect(await scanSortedItems(db, "Things", "id")).toEqual([a, b]);
});

test.each([
  ['[{"id":"a"},\n{"id":"b","id":"c"}]', [2, "id"]],
  ['{"id":"a"}\n{"id":"b"}\n{"id":"c","n":12345678901234567890,"n":1}', [3, "n"]],
  ['{"Things":[{"PutRequest":{"Item":{"id":"a"}},\n"PutRequest":{"Item":{"id":"b"}}}]}', [2, "PutRequest"]],
])("a member that an object repeats is reported: %s", async (text, args) => {
  const db = await openForTest();
  const { skipped } = await db.import(text, { name: "Things.json", keys: ["id"] });
  expect(skipped).toMatchObject([{ code: "repeatedMember", args }]);
});

test("an array of Scan responses is read as their items", async () => {
  const db = await openForTest();
  const pages = [
    { Items: [a], Count: 1, LastEvaluatedKey: { id: a.id } },
    { Items: [b], Count: 1 },
  ];
  const { skipped } = await db.import(JSON.stringify(pages), { name: "Things.json", keys: ["id"] });
  expect(skipped).toEqual([]);
  expect(await scanSortedItems(db, "Things", "id")).toEqual([a, b]);
});

test("an item with the attributes service and resources is not a serverless configuration", async () => {
  const db = await openForTest();
  const text = '{"id":"a","service":"billing","resources":["invoices"]}';
  expect((await db.import(text, { name: "Things.json", keys: ["id"] })).tables).toMatchObject([{ items: 1 }]);
});
