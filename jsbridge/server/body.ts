import type { Chunk } from "../client/index.ts";
import { HttpError } from "./reply.ts";

export const MB = 1 << 20;

/** The most of a body that the engine accepts: `protocol.MaxBodyBytes`. */
export const MAX_REQUEST_BYTES = 16 * MB;
export const TOO_LARGE_STATUS = 413;

/** A request, as either Node.js or a fetch `Request` can provide it. */
export interface HttpRequest {
  method: string;
  /** The path and the query. */
  url: string;
  /** The headers, by lower-case name. */
  headers: Record<string, string | undefined>;
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array> | null;
  signal?: AbortSignal;
}

export function adaptFetchRequest({ method, url, headers, body, signal }: Request): HttpRequest {
  const { host, pathname, search } = new URL(url);
  return { method, url: pathname + search, headers: { host, ...Object.fromEntries(headers) }, body, signal };
}

/** How much to read and discard past a limit, because a client that is still sending cannot read the error response. */
const MAX_DISCARDED_BYTES = 64 * MB;

/** Passes each chunk of the body to `onChunk`. Throws an `HttpError` with status 413 if it is longer than `maxBytes`. */
export async function consumeBody(
  request: Pick<HttpRequest, "headers" | "body">,
  maxBytes: number,
  onChunk: (chunk: Uint8Array) => void,
): Promise<void> {
  const contentLength = getContentLength(request) ?? 0;
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > maxBytes + MAX_DISCARDED_BYTES) break;
    if (Math.max(size, contentLength) <= maxBytes) onChunk(chunk);
  }
  if (size > maxBytes) throw createTooLargeError(`The request's body is larger than the limit of ${maxBytes / MB} MB.`);
}

/** Reads the whole request body. Throws an `HttpError` with status 413 if it is longer than `maxBytes`. */
export async function readBody(request: HttpRequest, maxBytes: number): Promise<Chunk> {
  const contentLength = getContentLength(request) ?? 0;
  let bytes = new Uint8Array(contentLength <= maxBytes ? contentLength : 0);
  let size = 0;
  await consumeBody(request, maxBytes, (chunk) => {
    const start = size;
    size += chunk.length;
    if (size > bytes.length) bytes = concatBytes([bytes], Math.min(size * 2, maxBytes));
    bytes.set(chunk, start);
  });
  return size === bytes.length ? bytes : bytes.subarray(0, size);
}

export function getContentLength({ headers }: Pick<HttpRequest, "headers">): number | undefined {
  const value = headers["content-length"];
  return value ? Number(value) : undefined;
}

export function createTooLargeError(message: string): HttpError {
  return new HttpError(TOO_LARGE_STATUS, "RequestEntityTooLarge", message);
}

/** Consumes the body of a request that is rejected unread. See `MAX_DISCARDED_BYTES` for the reason. */
export async function discardBody({ body }: Pick<HttpRequest, "body">): Promise<void> {
  await Promise.allSettled([consumeBody({ headers: {}, body }, 0, () => {})]);
}

/** Copies `parts` into a new array of `size` bytes, which must be at least their total length. */
export function concatBytes(parts: Uint8Array[], size = parts.reduce((sum, part) => sum + part.length, 0)): Chunk {
  const result = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}
