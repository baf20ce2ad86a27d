import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { open } from "../index.ts";
import { createEmptyDesign, renameTableInDesign } from "./document.ts";
import { parameterizeCall } from "./parameterize.ts";
import { countParameterCharacters, fillPatterns, replaceStepCall } from "./parameters.ts";

const db = await open();
afterAll(() => db.close());

const createStatementCall = (Statement) => ({ operation: "ExecuteStatement", request: { Statement } });
const user = { name: "User", table: "App", keys: { PK: "USER#{id}", SK: "PROFILE" } };

test("filling substitutes each pattern's own parameters, and keeps the order of members", async () => {
  const request = { TableName: "{id}", Item: { z: { S: "U#{id}" }, a: { SS: ["{id}", "{other}"] } } };
  const put = { name: "Put", operation: "PutItem", request, parameters: { id: "700" }, perSecond: 5, budget: 1 };
  const select = { ...createStatementCall("SELECT * FROM T WHERE x = {id}"), parameters: { id: "+81" } };
  const [filledPut, filledSelect] = await fillPatterns(db, [put, select]);
  expect(JSON.stringify(filledPut)).toBe(
    JSON.stringify({
      name: "Put",
      operation: "PutItem",
      request: { TableName: "{id}", Item: { z: { S: "U#700" }, a: { SS: ["700", "{other}"] } } },
      perSecond: 5,
    }),
  );
  expect(filledSelect.request.Statement).toBe("SELECT * FROM T WHERE x = '+81'");
  expect(countParameterCharacters(put)).toBe(6);
});

test("keys become parameters, by an entity's templates where they match", async () => {
  const request = { TableName: "App", Key: { PK: { S: "USER#7" }, SK: { S: "PROFILE" } } };
  expect(await parameterizeCall(db, { operation: "GetItem", request }, ["PK", "SK"], [user])).toEqual({
    operation: "GetItem",
    request: { TableName: "App", Key: { PK: { S: "USER#{id}" }, SK: { S: "PROFILE" } } },
    parameters: { id: "7" },
  });
  expect(
    await parameterizeCall(
      db,
      createStatementCall(`SELECT * FROM App WHERE "PK" = 'USER#7' AND City = 'Kobe'`),
      [],
      [user],
    ),
  ).toEqual({
    ...createStatementCall(`SELECT * FROM App WHERE "PK" = 'USER#{id}' AND City = '{City}'`),
    parameters: { id: "7", City: "Kobe" },
  });
});

test.each([
  [
    "UPDATE App SET n = n + 2 SET list[0] = 'it''s' WHERE PK = ? -- 'note'",
    "UPDATE App SET n = n + {n} SET list[0] = '{list}' WHERE PK = ? -- 'note'",
    { n: "2", list: "it's" },
  ],
  [
    "SELECT * FROM App WHERE begins_with(SK, 'ORDER#') AND total BETWEEN 1 AND 2.5 AND note = ''",
    "SELECT * FROM App WHERE begins_with(SK, 'ORDER#') AND total BETWEEN {total} AND {total2} AND note = ''",
    { total: "1", total2: "2.5" },
  ],
  [
    "INSERT INTO App VALUE {'PK': 'USER#7', 'SK':7, 'size': 3, 'note': 'Hello {name}'}",
    "INSERT INTO App VALUE {'PK': 'USER#{id}', 'SK':{SK}, 'size': 3, 'note': '{note}'}",
    { id: "7", SK: "7", note: "Hello {name}" },
  ],
])("the literals of %s become parameters", async (statement, expectedStatement, parameters) => {
  expect(await parameterizeCall(db, createStatementCall(statement), ["PK", "SK"], [user])).toEqual({
    ...createStatementCall(expectedStatement),
    parameters,
  });
});

test("filling a parameterized request gives the original request", async () => {
  const text = fc.string({
    unit: fc.constantFrom("USER#", "{id}", "{PK}", "PROFILE", "a", "'", '"', "="),
    maxLength: 4,
  });
  const quoteString = (value) => `'${value.replaceAll("'", "''")}'`;
  await fc.assert(
    fc.asyncProperty(text, text, text, async (a, b, c) => {
      const query = {
        KeyConditionExpression: "PK = :a AND #s = :b",
        FilterExpression: "PK = :c OR SK = :a",
        ExpressionAttributeNames: { "#s": "SK" },
        ExpressionAttributeValues: { ":a": { S: a }, ":b": { S: b }, ":c": { S: c } },
      };
      for (const call of [
        { operation: "Query", request: query },
        { operation: "PutItem", request: { Item: { PK: { S: a }, SK: { S: b }, note: { S: c } } } },
        {
          operation: "BatchGetItem",
          request: { RequestItems: { Item: { Keys: [{ PK: { S: a } }, { PK: { S: b } }] } } },
        },
        {
          operation: "TransactWriteItems",
          request: {
            TransactItems: [
              { Put: { Item: { PK: { S: a }, tags: { L: [{ SS: [b] }] } } } },
              { Delete: { Key: { PK: { S: c } } } },
            ],
          },
        },
        createStatementCall(
          `SELECT * FROM App WHERE PK = ${quoteString(a)} AND SK = ${quoteString(b)} OR PK = ${quoteString(c)}`,
        ),
      ]) {
        expect(await fillPatterns(db, [await parameterizeCall(db, call, ["PK", "SK"], [user])])).toEqual([
          { ...call, name: "", perSecond: 0 },
        ]);
      }
    }),
    { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 250) },
  );
});

test("a rewritten request keeps its parameters", () => {
  const scan = {
    ...createStatementCall("SELECT * FROM App WHERE Mail = '{mail}'"),
    parameters: { mail: "a@b", gone: "x" },
  };
  const request = { IndexName: "ByMail", ExpressionAttributeValues: { ":v": { S: "a@b" } } };
  expect(replaceStepCall(scan, 0, { operation: "Query", request }, { "{mail}": "a@b" })).toEqual({
    operation: "Query",
    request: { IndexName: "ByMail", ExpressionAttributeValues: { ":v": { S: "{mail}" } } },
    parameters: { mail: "a@b" },
  });
});

test("a renamed table is renamed throughout the design", () => {
  const createDesign = (table, nameInStatement) => ({
    ...createEmptyDesign(),
    entities: [{ ...user, table }],
    patterns: [
      { request: { TransactItems: [{ Put: { TableName: table, Item: { TableName: { S: "App" } } } }] } },
      { request: { RequestItems: { [table]: {}, Other: {} } } },
      createStatementCall(`SELECT * FROM ${nameInStatement}.ByMail WHERE note = 'from App'`),
    ],
    productionItemCounts: { [table]: 5 },
  });
  expect(renameTableInDesign(createDesign("App", "App"), "App", "App-2")).toEqual(createDesign("App-2", '"App-2"'));
});
