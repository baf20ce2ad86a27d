import { db } from "dynascope/vitest";
import { beforeAll, describe, expect, test } from "vitest";
import { listOpenOrders, listOrders, placeOrder } from "../src/orders.js";

const newOrder = { customerId: "c2", orderId: "o4", total: 5 };

test("a new order is listed", async () => {
  await placeOrder(newOrder);
  expect(await listOrders("c2")).toMatchObject([{ orderId: "o3" }, { orderId: "o4", status: "open" }]);
});

test("each test starts with the seed data", async () => {
  expect(await listOrders("c2")).toEqual([{ customerId: "c2", orderId: "o3", status: "open", total: 99 }]);
});

describe("with an order in place", () => {
  beforeAll(() => placeOrder(newOrder));

  test("its ID cannot be used again", async () => {
    await expect(placeOrder(newOrder)).rejects.toMatchObject({ name: "ConditionalCheckFailedException" });
  });
});

test("listing a customer's orders is cheap", async () => {
  await expect(() => listOrders("c1")).toConsumeAtMost({ readUnits: 0.5, requestCount: 1 });
  await expect(() => listOrders("c1")).toAvoidScan();
});

test("listing open orders needs a Scan, because no index has the status", async () => {
  const { result, report } = await db.recordRequests(listOpenOrders);
  expect(result).toHaveLength(2);
  expect(report).not.toAvoidScan();
});

test("a throttled write is retried", async () => {
  await db.injectFault({ operation: "PutItem", error: "ProvisionedThroughputExceededException", count: 1 });
  const { report } = await db.recordRequests(() => placeOrder(newOrder));
  expect(report.requestCount).toBe(2);
  expect(await listOrders("c2")).toHaveLength(2);
});
