import type { Chunk } from "../client/index.ts";
import { JSON_CONTENT_TYPE, serializeError } from "../client/index.ts";

/** An HTTP response that can be passed to `new Response(reply.body, reply)`. */
export interface HttpReply {
  status: number;
  headers: Record<string, string>;
  body: Chunk | ReadableStream<Chunk>;
}

/** An error that the HTTP layer raises, not the engine, with the status code of its response. */
export class HttpError extends Error {
  readonly #status: number;

  constructor(status: number, name: string, message: string) {
    super(message);
    this.name = name;
    this.#status = status;
  }

  get status(): number {
    return this.#status;
  }
}

const encoder = new TextEncoder();

/** Builds a reply of the control protocol, or an error that arises outside the engine. */
export function createReply(status: number, content: HttpReply["body"] | string): HttpReply {
  const body = typeof content === "string" ? encoder.encode(content) : content;
  return { status, headers: { "content-type": JSON_CONTENT_TYPE }, body };
}

export function createJsonReply(value: unknown): HttpReply {
  return createReply(200, JSON.stringify(value ?? null));
}

/** Formats `error` as a DynamoDB error response, which every SDK can parse. An `HttpError` overrides `status`. */
export function createErrorReply(error: unknown, status = 500): HttpReply {
  const { name, message, details } = serializeError(error);
  const body = JSON.stringify({ ...details, __type: `com.amazonaws.dynamodb.v20120810#${name}`, message });
  return createReply(error instanceof HttpError ? error.status : status, body);
}
