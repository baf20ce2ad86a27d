import { expect, test } from "vitest";
import { openWithSamples } from "../testing/render.ts";
import { sortRows } from "./sorting.ts";

test.each([
  ["S", ["😀", "Ａ", "a", "B"]],
  ["N", ["10", "9", "-0.5", `${"1".repeat(37)}2`, "1".repeat(38)]],
  ["B", ["/w==", "AA==", "+A==", "aA=="]],
])("values of type %s sort in the order that a Query returns them", async (type, texts) => {
  const db = await openWithSamples([]);
  await db.run(`aws dynamodb create-table --table-name Sorted --billing-mode PAY_PER_REQUEST \\
    --attribute-definitions AttributeName=pk,AttributeType=S AttributeName=sk,AttributeType=${type} \\
    --key-schema AttributeName=pk,KeyType=HASH AttributeName=sk,KeyType=RANGE`);
  const items = texts.map((text) => ({ pk: { S: "a" }, sk: { [type]: text } }));
  await db.apply([{ load: "Sorted", items }]);
  const query = {
    TableName: "Sorted",
    KeyConditionExpression: "pk = :a",
    ExpressionAttributeValues: { ":a": { S: "a" } },
  };
  const rows = items.map((item) => ({ item }));
  for (const descending of [false, true]) {
    const { response } = await db.attempt("Query", { ...query, ScanIndexForward: !descending });
    const sortedRows = await sortRows(db, rows, { attribute: "sk", descending });
    expect(sortedRows.map(({ item }) => item)).toEqual(response.Items);
  }
});

test("rows without the attribute come last in both directions, even if Object.prototype has its name", async () => {
  const db = await openWithSamples([]);
  const [missing, text, number] = [{}, { toString: { S: "10" } }, { toString: { N: "20" } }].map((item) => ({ item }));
  const sortByName = (descending) => sortRows(db, [missing, text, number], { attribute: "toString", descending });
  expect(await sortByName(false)).toEqual([number, text, missing]);
  expect(await sortByName(true)).toEqual([text, number, missing]);
});

test("a null attribute name sorts by item size", async () => {
  const rows = [100, 9, 20].map((bytes) => ({ item: {}, read: { bytes } }));
  const sortedRows = await sortRows(await openWithSamples([]), rows, { attribute: null, descending: false });
  expect(sortedRows.map(({ read }) => read.bytes)).toEqual([9, 20, 100]);
});
