/** The server side of the control protocol, which client/http/protocol.ts describes. */
import type { LocalTransport, Step } from "../client/index.ts";
import { type DatabaseVersion, decodeJson, LINE_FEED } from "../client/index.ts";
import { type Args, type Body, type MethodName, REMOTE_METHODS, type Settings } from "../contract/index.ts";
import { concatBytes, type HttpRequest, MAX_REQUEST_BYTES, MB, readBody } from "./body.ts";
import type { RequestFeed } from "./feed.ts";
import { createJsonReply, createReply, HttpError, type HttpReply } from "./reply.ts";

/** A database, and the feed of the requests that applications send to it. */
export interface ControlledDatabase {
  database: LocalTransport;
  feed: RequestFeed;
}

/** What an attached page may do. */
export interface ControlPolicy {
  /** The maximum body size of a request other than Call and Trace. In practice it limits Apply. The default is 256 MB. */
  maxChangeBytes?: number;
  /** Throws an `HttpError` if an attached page may not apply `steps`. */
  validateSteps?(steps: Step[]): void;
  /** Returns the subset of `settings` that an attached page may change. */
  filterSettings?(settings: Settings): Settings;
}

/** Runs the request whose `X-Amz-Target` ends in `target`. The engine must have checked its access. */
export async function handleControlRequest(
  target: string,
  request: HttpRequest,
  { database, feed }: ControlledDatabase,
  { maxChangeBytes = 256 * MB, validateSteps, filterSettings }: ControlPolicy,
): Promise<HttpReply> {
  const [verb, name = "", region] = target.split(".");
  if (verb === "Call" || verb === "Trace") {
    const pendingReply = database.send(
      name,
      await readBody(request, MAX_REQUEST_BYTES),
      verb === "Trace" ? "traced" : "json",
      region,
    );
    const { status, body, trace } = pendingReply instanceof Promise ? await pendingReply : pendingReply;
    return createReply(status, concatBytes([body, Uint8Array.of(LINE_FEED), trace]));
  }

  const args = decodeJson<Body>(await readBody(request, maxChangeBytes));
  if (verb === "Watch") return createJsonReply(await feed.read(args));
  if (verb === "Version") return createJsonReply(await getVersion(database));
  if (verb === "Snapshot") return createReply(200, await database.openSnapshotStream());
  if (verb === "Apply" && Array.isArray(args)) {
    validateSteps?.(args);
    return createJsonReply(await database.apply(args, { signal: request.signal }));
  }
  if (verb === "Ask" && isRemoteMethod(name)) {
    const allowedArgs = name === "configure" && filterSettings ? filterSettings(args) : args;
    return createJsonReply(await database.ask(name, allowedArgs as Args<MethodName>));
  }
  throw new HttpError(
    400,
    "UnknownOperationException",
    `The control operation "${target}" is not supported, or its body is invalid.`,
  );
}

function isRemoteMethod(name: string): name is MethodName {
  return REMOTE_METHODS.has(name);
}

/** A random ID for each open database. Revision numbers restart when a database is reopened, so a tag needs both. */
const instanceIds = new WeakMap<LocalTransport, string>();

async function getVersion(database: LocalTransport): Promise<DatabaseVersion> {
  if (!instanceIds.has(database)) instanceIds.set(database, crypto.randomUUID());
  const status = await database.ask("status", {});
  return { tag: `${instanceIds.get(database)}/${status.revision}`, status };
}
