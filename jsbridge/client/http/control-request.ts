import { createNamedError } from "../common/errors.ts";
import { encodeJson, parseResponse } from "../common/json-codec.ts";
import type { Chunk } from "../common/store.ts";
import { CONTROL_SERVICE, JSON_CONTENT_TYPE } from "./protocol.ts";

export interface ControlReply {
  status: number;
  contentType: string | null;
  body: Chunk;
}

/**
 * Sends one request of the control protocol in `protocol.ts`. Rejects with an "EndpointError" if no endpoint
 * replies.
 */
export async function sendControlRequest(
  endpoint: string,
  target: string,
  body: string | Chunk,
  signal?: AbortSignal,
): Promise<ControlReply> {
  const headers = { "content-type": JSON_CONTENT_TYPE, "x-amz-target": `${CONTROL_SERVICE}.${target}` };
  const reply = await fetchFromEndpoint(endpoint, { method: "POST", headers, body, signal });
  if (reply.contentType !== JSON_CONTENT_TYPE) {
    throw createNamedError("EndpointError", `The URL is not a Dynascope endpoint (HTTP status ${reply.status}).`);
  }
  return reply;
}

/** Fetches `url` and reads the whole response. Rejects with an "EndpointError" if there is none. */
export async function fetchFromEndpoint(url: string, init: RequestInit): Promise<ControlReply> {
  try {
    const response = await fetch(url, init);
    const body = new Uint8Array(await response.arrayBuffer());
    return { status: response.status, contentType: response.headers.get("content-type"), body };
  } catch (cause) {
    init.signal?.throwIfAborted();
    throw createNamedError("EndpointError", "The endpoint is unreachable.", cause);
  }
}

/** Sends `args` as JSON to the control method `target`, and returns the parsed response or throws its error. */
export async function callControlMethod<Result>(endpoint: string, target: string, args: unknown, signal?: AbortSignal) {
  return parseResponse<Result>(await sendControlRequest(endpoint, target, encodeJson(args), signal));
}
