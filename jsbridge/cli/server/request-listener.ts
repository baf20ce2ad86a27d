import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Endpoint, HttpReply, HttpRequest } from "../../server/index.ts";

/** A body up to this size takes the fast path, which uses no promise and no async iterator. */
const MAX_SMALL_BODY_BYTES = 64 * 1024;

/** Returns a listener for `node:http` that passes each request to `endpoint`. */
export function createRequestListener(endpoint: Endpoint): RequestListener {
  return (incoming, outgoing) => {
    const request = new NodeRequest(incoming, outgoing);
    const { "content-length": contentLength, "x-amz-target": target } = request.headers;
    if (!(Number(contentLength) <= MAX_SMALL_BODY_BYTES && target?.startsWith("DynamoDB"))) {
      return sendReply(outgoing, endpoint.handle(request));
    }
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", () => {
      const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      sendReply(outgoing, endpoint.handleBuffered(request, body));
    });
  };
}

/** Sends `reply`. Its body may be a view of the engine's memory, so it is copied before this function returns. */
function sendReply(outgoing: ServerResponse, reply: HttpReply | Promise<HttpReply>): void {
  if (reply instanceof Promise) {
    reply.then((settled) => sendReply(outgoing, settled)).catch(() => outgoing.destroy());
    return;
  }
  const { status, headers, body } = reply;
  if (!(body instanceof Uint8Array)) {
    pipeline(body, outgoing.writeHead(status, headers)).catch(() => outgoing.destroy());
    return;
  }
  headers["content-length"] = String(body.length);
  outgoing.writeHead(status, headers);
  // Node.js joins a string to the headers, which is faster for a small body. Latin-1 keeps every byte.
  if (body.length > MAX_SMALL_BODY_BYTES) outgoing.end(body.slice());
  else outgoing.end(Buffer.from(body.buffer, body.byteOffset, body.length).toString("latin1"), "latin1");
}

/** Adapts a Node.js request. Constructing a fetch `Request` takes longer than running most operations. */
class NodeRequest implements HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: HttpRequest["headers"];
  readonly body: IncomingMessage;
  readonly #outgoing: ServerResponse;

  constructor(incoming: IncomingMessage, outgoing: ServerResponse) {
    this.method = incoming.method ?? "";
    this.url = incoming.url ?? "/";
    // Only Set-Cookie is a list.
    this.headers = incoming.headers as HttpRequest["headers"];
    this.body = incoming;
    this.#outgoing = outgoing;
  }

  get signal(): AbortSignal {
    const controller = new AbortController();
    this.#outgoing.once("close", () => controller.abort());
    return controller.signal;
  }
}
