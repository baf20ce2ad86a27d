const { DynamoDB } = require("@aws-sdk/client-dynamodb");

const client = new DynamoDB({});

test.each(["first", "second"])("the %s test starts with an empty database", async () => {
  expect((await client.listTables({})).TableNames).toEqual([]);
  await client.createTable({
    TableName: "Notes",
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
    KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
  });
  expect((await dynascope.db.call("ListTables")).TableNames).toEqual(["Notes"]);
});
