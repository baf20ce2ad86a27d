import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DynamoDBDocument, paginateQuery, paginateScan } from "@aws-sdk/lib-dynamodb";

// The application knows nothing of Dynascope. Its client takes the endpoint from the environment.
const client = DynamoDBDocument.from(new DynamoDBClient({}));
const TableName = "Orders";

async function collectItems(pages) {
  const items = [];
  for await (const page of pages) items.push(...page.Items);
  return items;
}

export async function placeOrder(order) {
  await client.put({
    TableName,
    Item: { ...order, status: "open" },
    ConditionExpression: "attribute_not_exists(orderId)",
  });
}

export function listOrders(customerId) {
  const query = {
    TableName,
    KeyConditionExpression: "customerId = :customerId",
    ExpressionAttributeValues: { ":customerId": customerId },
  };
  return collectItems(paginateQuery({ client }, query));
}

export function listOpenOrders() {
  const scan = {
    TableName,
    FilterExpression: "#status = :open",
    ExpressionAttributeNames: { "#status": "status" },
    ExpressionAttributeValues: { ":open": "open" },
  };
  return collectItems(paginateScan({ client }, scan));
}
