import { type DynamoDBDocumentClient, QueryCommand } from "@aws-sdk/lib-dynamodb";
import { defineClients } from "./predefined.ts";
import { createSdkV2 } from "./sdk-v2.ts";
import { createClientModules, HostConnection } from "./sdk-v3.ts";

const RESPONSE_BODY = JSON.stringify({ Items: [{ id: { S: "a" }, size: { N: "1" } }], Count: 1 });

/**
 * Sends a request through clients of its own to a stub, so that the JavaScript engine has compiled the SDK's request
 * path before the script needs it. The host receives nothing.
 */
export async function warmUpSdk(): Promise<void> {
  const connection = new HostConnection((message) => {
    if (message.type === "request")
      connection.receiveReply({ type: "reply", id: message.id, status: 200, body: RESPONSE_BODY });
  });
  const modules = createClientModules(connection);
  const clients: { docClient?: DynamoDBDocumentClient } = {};
  defineClients(clients, modules, createSdkV2(modules));
  await clients.docClient?.send(new QueryCommand({ TableName: "Stub", ExpressionAttributeValues: { ":id": "a" } }), {});
}
