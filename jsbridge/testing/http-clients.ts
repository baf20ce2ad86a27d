import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { parseResponse } from "../client/index.ts";

export function postOperation(endpoint: string, operation: string, body: unknown, headers = {}): Promise<Response> {
  return fetch(endpoint, {
    method: "POST",
    headers: {
      "content-type": "application/x-amz-json-1.0",
      "x-amz-target": `DynamoDB_20120810.${operation}`,
      ...headers,
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
}

/** Returns a client that speaks only DynamoDB's protocol to `endpoint`, as an application does, and never retries. */
export function createHttpClient(endpoint: string) {
  return {
    async call(operation: string, request = {}) {
      const response = await postOperation(endpoint, operation, request);
      return parseResponse({ status: response.status, body: new Uint8Array(await response.arrayBuffer()) });
    },
  };
}

export function createSdkClient(endpoint: string, options = {}): DynamoDBClient {
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  return new DynamoDBClient({ endpoint, region: "us-east-1", credentials, ...options });
}
