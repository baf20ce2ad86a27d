import { onTestFinished } from "vitest";
import { open } from "../../index.ts";

export const TableName = "Posts";

export const definition = {
  TableName,
  AttributeDefinitions: [
    { AttributeName: "blog", AttributeType: "S" },
    { AttributeName: "post", AttributeType: "N" },
    { AttributeName: "tag", AttributeType: "S" },
  ],
  KeySchema: [
    { AttributeName: "blog", KeyType: "HASH" },
    { AttributeName: "post", KeyType: "RANGE" },
  ],
  BillingMode: "PAY_PER_REQUEST",
  GlobalSecondaryIndexes: [
    {
      IndexName: "ByTag",
      KeySchema: [{ AttributeName: "tag", KeyType: "HASH" }],
      Projection: { ProjectionType: "ALL" },
    },
  ],
};

export const createPost = (blog, number, overrides = {}) => ({
  blog: { S: blog },
  post: { N: String(number) },
  ...overrides,
});

export const createPattern = (name, operation, request, overrides = {}) => ({
  name,
  operation,
  request: { TableName, ...request },
  parameters: { blog: "a" },
  perSecond: 1,
  ...overrides,
});

export const blogKeyCondition = {
  KeyConditionExpression: "blog = :b",
  ExpressionAttributeValues: { ":b": { S: "{blog}" } },
};

/** Opens a database whose Posts table holds `items`, and closes it when the test ends. */
export async function openPosts(items, options = {}) {
  const db = await open(options);
  onTestFinished(() => db.close());
  await db.apply([
    { operation: "CreateTable", request: definition },
    { load: TableName, items },
  ]);
  return db;
}
