/** Moves bodies between clients and spools. Nothing else in a sandbox waits for a client. */
import type { Chunk } from "../../../jsbridge/client/index.ts";
import {
  consumeBody,
  createErrorReply,
  getContentLength,
  HttpError,
  type HttpReply,
  type HttpRequest,
} from "../../../jsbridge/server/index.ts";
import { JsonProfile } from "./json-profile.ts";
import { paceChunks } from "./pacing.ts";
import { BLOCK_BYTES, type Spool, type SpoolGroup } from "./spool.ts";

/** A transfer is cancelled once it has made no progress for this long, or at most twice as long. */
const IDLE_TIMEOUT_MS = 30_000;

export interface RequestBody {
  spool: Spool;
  profile: JsonProfile;
}

/** Like `HttpReply`. A reply without a body has it in a spool. */
export interface Reply extends Omit<HttpReply, "body"> {
  body?: Chunk | AsyncIterable<Uint8Array>;
}

/** Reads the body of `request`, of at most `maxBytes`, into a new spool of `group`. The caller must close the spool. */
export async function receiveBody(request: HttpRequest, maxBytes: number, group: SpoolGroup): Promise<RequestBody> {
  const spool = await group.openSpool({ expectedBytes: request.body ? getContentLength(request) : 0 });
  const profile = new JsonProfile();
  try {
    await runWithIdleTimeout((reportProgress) =>
      consumeBody(request, maxBytes, (chunk) => {
        spool.write(chunk);
        profile.addChunk(chunk);
        reportProgress();
      }),
    );
    return { spool, profile };
  } catch (error) {
    spool.close();
    throw error;
  }
}

/** Replaces the contents of `spool` with the body of `reply`, unless that is small enough for the runtime to buffer. */
export async function spoolReply(reply: Reply, spool: Spool): Promise<Reply> {
  const { body = [], ...head } = reply;
  spool.clear();
  if (body instanceof Uint8Array) {
    if (body.length <= BLOCK_BYTES) return reply;
    spool.write(body);
  } else {
    // A slice is copied, because a view would keep its whole chunk in memory.
    for await (const slice of paceChunks(body)) spool.write(slice.slice());
  }
  return head;
}

/** Returns the response for a result of `spoolReply`, and takes ownership of `spool`. */
export function sendReply({ body, ...head }: Reply, spool: Spool): Response {
  if (!(body instanceof Uint8Array)) return new Response(streamSpool(spool), head);
  spool.close();
  return new Response(body, head);
}

/** Returns `error` in DynamoDB's format. `status` applies unless `error` is an `HttpError`. */
export function createErrorResponse(error: unknown, status?: number): Response {
  const reply = createErrorReply(error, status);
  return new Response(reply.body, reply);
}

/** Returns a stream of the contents of `spool`. It closes the spool when the client has read it, left or stalled. */
function streamSpool(spool: Spool): ReadableStream {
  const { readable, writable } = new FixedLengthStream(spool.size);
  const writer = writable.getWriter();
  const sending = runWithIdleTimeout(async (reportProgress) => {
    for (const chunk of spool.read()) {
      await writer.write(chunk);
      reportProgress();
    }
    await writer.close();
  });
  void Promise.allSettled([sending.finally(() => spool.close()).catch((error) => writer.abort(error))]);
  return readable;
}

/** Runs `transfer`, and rejects with RequestTimeoutException, which the AWS SDKs retry, if it stops making progress. */
async function runWithIdleTimeout(transfer: (reportProgress: () => void) => Promise<void>): Promise<void> {
  let hasProgressed = false;
  let timer: ReturnType<typeof setInterval> | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      if (!hasProgressed) reject(createTimeoutError());
      hasProgressed = false;
    }, IDLE_TIMEOUT_MS);
  });
  const reportProgress = () => {
    hasProgressed = true;
  };
  try {
    await Promise.race([transfer(reportProgress), timeout]);
  } finally {
    clearInterval(timer);
  }
}

function createTimeoutError(): HttpError {
  const message = `No part of the body was transferred for ${IDLE_TIMEOUT_MS / 1000} seconds.`;
  return new HttpError(408, "RequestTimeoutException", message);
}
