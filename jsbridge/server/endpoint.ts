import type { Chunk, LocalTransport, RawHttpReply } from "../client/index.ts";
import { CONTROL_SERVICE, copyReply } from "../client/index.ts";
import type { ServerConfig } from "../contract/index.ts";
import { type HttpRequest, MAX_REQUEST_BYTES, readBody, TOO_LARGE_STATUS } from "./body.ts";
import { type ControlledDatabase, type ControlPolicy, handleControlRequest } from "./control.ts";
import { RequestFeed } from "./feed.ts";
import { createErrorReply, type HttpReply } from "./reply.ts";

/** What `dynascope serve` or a sandbox adds to an endpoint. */
export interface EndpointHost extends ControlPolicy {
  feed?: RequestFeed;
  /** Responds with a file of the playground. */
  serveFile?(request: HttpRequest): Promise<HttpReply>;
}

/** The values of Go's `protocol.Action`, other than the one that just sends the response. */
const SEND_RESULT = "1";
const SERVE_FILE = "2";
const RUN_CONTROL_REQUEST = "3";
/** The methods of the routes under `/_dynascope/` that change a database, its faults or the report. */
const CHANGING_METHODS = new Set(["POST", "DELETE"]);
const CONTROL_TARGET_PREFIX = `${CONTROL_SERVICE}.`;
const NO_BYTES = new Uint8Array();

/** Carries HTTP requests to the engine's package `protocol`, which decides what they mean, and carries out its decisions. */
export class Endpoint {
  readonly #host: EndpointHost;
  readonly #main: ControlledDatabase;
  /** The isolated databases that a page has attached to, by their index in the engine. */
  readonly #isolated = new Map<string, ControlledDatabase>();

  /** Starts to serve `database`. The engine keeps its server, and so its report, until `database` closes. */
  static async open(database: LocalTransport, config: ServerConfig = {}, host: EndpointHost = {}): Promise<Endpoint> {
    const requestIdPrefix = crypto.randomUUID().replaceAll("-", "").toUpperCase();
    const capabilities = { hasPage: host.serveFile !== undefined, hasControlProtocol: true };
    await database.run((handle) =>
      handle.callOwnerMethod("startServer", { ...config, ...capabilities, requestIdPrefix }),
    );
    return new Endpoint(database, host);
  }

  private constructor(database: LocalTransport, host: EndpointHost) {
    this.#host = host;
    this.#main = { database, feed: host.feed ?? new RequestFeed() };
  }

  /** Reads the body of `request`, and answers it. Errors are returned as replies. */
  async handle(request: HttpRequest): Promise<HttpReply> {
    // A control request has its own limit, so its body is read only once the engine has allowed it.
    const isControlRequest = request.headers["x-amz-target"]?.startsWith(CONTROL_TARGET_PREFIX);
    try {
      const body = isControlRequest ? NO_BYTES : await readBodyUnlessTooLarge(request);
      const reply = this.handleBuffered(request, body);
      return reply instanceof Promise ? await reply : { ...reply, body: (reply.body as Chunk).slice() };
    } catch (error) {
      return createErrorReply(error);
    }
  }

  /**
   * Like `handle` for a request whose `body` has been read, or is undefined because it is too large. The body of a reply
   * that is returned synchronously is a view of the engine's memory, valid only until the next engine call.
   */
  handleBuffered(request: HttpRequest, body: Uint8Array | undefined): HttpReply | Promise<HttpReply> {
    const head = formatRequestHead(request);
    const traced = this.#isWatched();
    let unsavedHead = "";
    try {
      const reply = this.#main.database.run(
        (handle) => handle.handleHttp(head, body, traced),
        (view) => {
          unsavedHead = view.head;
          return { ...view, ...copyReply(view) };
        },
      );
      if (!(reply instanceof Promise)) return this.#runAction(request, body, reply);
      return reply.then(
        (copy) => this.#runAction(request, body, copy),
        (error) => createSaveErrorReply(error, unsavedHead),
      );
    } catch (error) {
      return createErrorReply(error);
    }
  }

  /** Makes every pending poll of a page return now. */
  releasePolls(): void {
    for (const feed of this.#listFeeds()) feed.releasePolls();
  }

  #listFeeds(): RequestFeed[] {
    return [this.#main, ...this.#isolated.values()].map(({ feed }) => feed);
  }

  #isWatched(): boolean {
    for (const { feed } of this.#isolated.values()) if (feed.isWatched) return true;
    return this.#main.feed.isWatched;
  }

  #runAction(request: HttpRequest, body: Uint8Array | undefined, reply: RawHttpReply): HttpReply | Promise<HttpReply> {
    const { action, databaseIndex, operation, headers } = parseReplyHead(reply.head);
    if (action === SERVE_FILE && this.#host.serveFile) return this.#host.serveFile(request);
    if (action === RUN_CONTROL_REQUEST) return this.#runControlRequest(request, databaseIndex, headers);
    if (action === SEND_RESULT) this.#findDatabase(databaseIndex)?.feed.record(operation, body ?? NO_BYTES, reply);
    else if (reply.status === 200 && CHANGING_METHODS.has(request.method)) {
      for (const feed of this.#listFeeds()) feed.recordChange();
    }
    return { status: reply.status, headers, body: reply.body as Chunk };
  }

  async #runControlRequest(request: HttpRequest, databaseIndex: string, headers: Record<string, string>) {
    const target = request.headers["x-amz-target"]?.slice(CONTROL_TARGET_PREFIX.length) ?? "";
    let reply: HttpReply;
    try {
      const controlled = this.#findDatabase(databaseIndex) ?? this.#attachIsolatedDatabase(databaseIndex);
      reply = await handleControlRequest(target, request, controlled, this.#host);
    } catch (error) {
      reply = createErrorReply(error, 400);
    }
    return { ...reply, headers: { ...reply.headers, ...headers } };
  }

  #findDatabase(index: string): ControlledDatabase | undefined {
    return index === "0" ? this.#main : this.#isolated.get(index);
  }

  #attachIsolatedDatabase(index: string): ControlledDatabase {
    const controlled = { database: this.#main.database.openServedDatabase(Number(index)), feed: new RequestFeed() };
    this.#isolated.set(index, controlled);
    return controlled;
  }
}

/** Returns the fields that the engine reads, in the order of `handleHTTP` in jsbridge/server.go. */
function formatRequestHead({ method, url, headers }: HttpRequest): string {
  return `${method}
${url}
${headers.host ?? ""}
${headers.origin ?? ""}
${headers["content-type"] ?? ""}
${headers.accept ?? ""}
${headers.authorization ?? ""}
${headers["x-amz-target"] ?? ""}
${headers["access-control-request-headers"] ?? ""}`;
}

function parseReplyHead(head: string) {
  const parts = head.split("\n");
  const [action, databaseIndex = "", operation = ""] = parts;
  const headers: Record<string, string> = {};
  for (let i = 3; i < parts.length; i += 2) headers[parts[i] as string] = parts[i + 1] as string;
  return { action, databaseIndex, operation, headers };
}

/** Returns `error` in place of a reply whose change was not stored. It keeps the request ID and the CORS headers of `head`. */
function createSaveErrorReply(error: unknown, head: string): HttpReply {
  const { "x-amz-crc32": _checksum, ...headers } = parseReplyHead(head).headers;
  const reply = createErrorReply(error);
  return { ...reply, headers: { ...headers, ...reply.headers } };
}

async function readBodyUnlessTooLarge(request: HttpRequest): Promise<Chunk | undefined> {
  try {
    return await readBody(request, MAX_REQUEST_BYTES);
  } catch (error) {
    if ((error as { status?: number }).status === TOO_LARGE_STATUS) return undefined;
    throw error;
  }
}
