/** The endpoint that `dynascope serve` and the Cloudflare Worker share. The engine makes its decisions. */

export { acceptsBrotli } from "./accept-encoding.ts";
export {
  adaptFetchRequest,
  concatBytes,
  consumeBody,
  createTooLargeError,
  discardBody,
  getContentLength,
  type HttpRequest,
  MAX_REQUEST_BYTES,
  MB,
} from "./body.ts";
export { Endpoint } from "./endpoint.ts";
export { RequestFeed } from "./feed.ts";
export { FeedBuffer } from "./feed-buffer.ts";
export { createErrorReply, createJsonReply, HttpError, type HttpReply } from "./reply.ts";
