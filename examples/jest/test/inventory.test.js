const { db, setupDatabase } = require("dynascope/jest");
const { Inventory } = require("../src/inventory");

setupDatabase();
const inventory = new Inventory(db.sdkConfig);

beforeAll(async () => {
  await db.createTable({
    TableName: "Stock",
    AttributeDefinitions: [{ AttributeName: "sku", AttributeType: "S" }],
    KeySchema: [{ AttributeName: "sku", KeyType: "HASH" }],
    BillingMode: "PAY_PER_REQUEST",
  });
  await inventory.addStock("pen", 10);
  await inventory.addStock("ink", 1);
});

test("a reservation reduces the stock", async () => {
  await inventory.reserveStock({ pen: 3, ink: 1 });
  expect(await inventory.getQuantity("pen")).toBe(7);
});

test("a reservation is all or nothing", async () => {
  await expect(inventory.reserveStock({ pen: 3, ink: 2 })).rejects.toMatchObject({
    name: "TransactionCanceledException",
  });
  expect(await inventory.getQuantity("pen")).toBe(10);
});

test("a reservation costs two write units for each product", async () => {
  await expect(() => inventory.reserveStock({ pen: 1, ink: 1 })).toConsumeAtMost({ writeUnits: 4, requestCount: 1 });
});

test("reading a quantity needs no Scan", async () => {
  await expect(() => inventory.getQuantity("pen")).toAvoidScan();
});

test("a reservation is applied once, even if its response is lost", async () => {
  await db.injectFault({ operation: "TransactWriteItems", error: "ErrorAfterWrite" });
  await inventory.reserveStock({ pen: 3 });
  expect(await inventory.getQuantity("pen")).toBe(7);
});
