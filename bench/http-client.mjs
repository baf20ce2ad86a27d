// A minimal DynamoDB client over node:http, so that the benchmarks do not measure an SDK's overhead.
import { once } from "node:events";
import { Agent, request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";

export function buildHeaders(operation) {
  return {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-target": `DynamoDB_20120810.${operation}`,
    "x-amz-date": "20270101T000000Z",
    authorization:
      "AWS4-HMAC-SHA256 Credential=local/20270101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0",
  };
}

/** Returns a function that sends a request to the loopback `port` over one keep-alive connection. */
export function createHttpClient(port, path = "/") {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  return async (operation, request) => {
    const headers = buildHeaders(operation);
    const outgoing = httpRequest({ host: "127.0.0.1", port, path, method: "POST", agent, headers });
    outgoing.end(JSON.stringify(request));
    const [response] = await once(outgoing, "response");
    const body = await json(response);
    if (response.statusCode !== 200) throw new Error(`${operation} failed: ${JSON.stringify(body)}`);
    return body;
  };
}
