import { DurableObject } from "cloudflare:workers";
import {
  CONTROL_SERVICE,
  Database,
  decodeJson,
  deserializeError,
  LINE_FEED,
  type LocalTransport,
  parseErrorBody,
  SerialQueue,
} from "../../../jsbridge/client/index.ts";
import { streamWorkspaceFile, WORKSPACE_EXTENSION } from "../../../jsbridge/files/index.ts";
import {
  adaptFetchRequest,
  concatBytes,
  createJsonReply,
  discardBody,
  Endpoint,
  FeedBuffer,
  HttpError,
  type HttpReply,
  type HttpRequest,
  MAX_REQUEST_BYTES,
  RequestFeed,
} from "../../../jsbridge/server/index.ts";
import { type CacheClient, DatabaseCache } from "./database-cache.ts";
import { Lease } from "./lease.ts";
import { checkStepLimits, type Env, MAX_CHANGE_BYTES, parseLimits } from "./limits.ts";
import { MEMORY_LIMIT_ERROR_NAME, NO_WORKING_MEMORY, type WorkingMemory } from "./memory-budget.ts";
import { yieldToOtherSandboxes } from "./pacing.ts";
import { RateLimiter } from "./rate-limiter.ts";
import {
  checkParsingMemory,
  estimateDatabaseSize,
  estimateParsingMemory,
  estimateWorkingMemory,
  isParsedInScript,
  isSlowRequest,
  isWholeTableTarget,
  WORKSPACE_FILE_SCRIPT_BYTES,
} from "./request-cost.ts";
import { computeMaxSeedBytes, prepareSeed } from "./seed.ts";
import { loadEngineOptions, pickUserSettings, saveSettings } from "./settings.ts";
import { BLOCK_BYTES, deleteStoredSpools, type Spool, SpoolGroup } from "./spool.ts";
import { createErrorResponse, type Reply, type RequestBody, receiveBody, sendReply, spoolReply } from "./transfer.ts";

/** An object is billed while a poll waits in it, so after this long without a request, polls return immediately. */
const FEED_IDLE_TIMEOUT_MS = 5 * 60_000;
/** The `X-Amz-Target` values that change the settings or the clock. Their response is the new status. */
const SETTINGS_TARGETS = /\.Ask\.(configure|advance)$/;
/** The front has checked the sandbox's id, which is its only credential. */
const SERVER_CONFIG = { allowedHosts: ["*"] };

/** All the Durable Objects of an isolate share these. */
const feedBuffer = new FeedBuffer();
let sharedCache: DatabaseCache | undefined;

function getSharedCache(maxStoredBytes: number): DatabaseCache {
  sharedCache ??= new DatabaseCache(maxStoredBytes);
  return sharedCache;
}

/**
 * The Durable Object of one sandbox. Only the Go front calls it, and the URL path names the action.
 *
 * A request has three phases: its body is received into a spool, it runs, and its response is sent from a spool. Only
 * the second uses the database, and only the other two wait for the client.
 */
export class Sandbox extends DurableObject<Env> {
  readonly #limits = parseLimits(this.env);
  readonly #lease = new Lease(this.ctx.storage, this.#limits.idleSeconds);
  readonly #rateLimiter = new RateLimiter(this.#limits.requestsPerSecond);
  readonly #feed = new RequestFeed(FEED_IDLE_TIMEOUT_MS, feedBuffer);
  readonly #cache = getSharedCache(this.#limits.storedBytes);
  readonly #cacheClient: CacheClient = {
    id: this.ctx.id.toString(),
    storage: this.ctx.storage,
    size: estimateDatabaseSize(this.ctx.storage.sql.databaseSize, this.#limits),
    getOptions: () => loadEngineOptions(this.ctx.storage, this.#limits),
    chargeBytes: (bytes) => this.#rateLimiter.chargeBytes(bytes),
  };
  readonly #requestSpools = new SpoolGroup(this.ctx.storage.sql);
  readonly #responseSpools = new SpoolGroup(this.ctx.storage.sql);
  /** Requests run one at a time, so that a sandbox has at most one parsed request and one unspooled response. */
  readonly #queue = new SerialQueue();

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    void ctx.blockConcurrencyWhile(async () => {
      if (!this.#lease.isValid) return this.#cache.evictDatabase(this.#cacheClient.id);
      deleteStoredSpools(ctx.storage.sql);
      await this.#cache.reattachDatabase(this.#cacheClient);
    });
  }

  override async fetch(received: Request): Promise<Response> {
    const { pathname: action, searchParams } = new URL(received.url);
    const request = adaptFetchRequest(received);
    try {
      if (action === "/create") return await this.#handleCreate(request, searchParams.get("sample"));
      this.#checkExists();
      if (action === "/delete") return await this.#handleDelete();
      this.#rateLimiter.admitRequest();
      if (action === "/about") return await this.#handleAbout();
      if (action === "/download") return await this.#handleDownload();
      // Polling does not renew the lease, so that a tab left open does not keep the sandbox from expiring.
      if (getTarget(request) === `${CONTROL_SERVICE}.Watch`) return await this.#handleWatch(request);
      if (action === "/_dynascope/checkpoint" || getTarget(request).includes(".Ask.saveCheckpoint")) {
        throw createCheckpointError();
      }
      if (request.method !== "GET" || action !== "/_dynascope/report") await this.#lease.renew();
      return await this.#handleEndpoint(request);
    } catch (error) {
      if (!received.bodyUsed) await discardBody(request);
      // The deletion of a sandbox interrupts its transfers.
      const isInterrupted = action !== "/create" && !this.#lease.isValid;
      return createErrorResponse(isInterrupted ? createNotFoundError() : error, action === "/create" ? 400 : 500);
    }
  }

  override async alarm(): Promise<void> {
    if (this.#lease.isValid) await this.ctx.storage.setAlarm(this.#lease.expiresAt);
    else await this.#eraseSandbox();
  }

  async #handleCreate(request: HttpRequest, sample: string | null): Promise<Response> {
    let body: RequestBody | undefined;
    try {
      // The lease comes first, so that its alarm erases the spool if this object is terminated.
      await this.#lease.renew();
      body = await receiveBody(request, computeMaxSeedBytes(this.#limits), this.#requestSpools);
      const seed = await prepareSeed(sample, body, this.#limits);
      if (seed) {
        await this.#cache.runTask(this.#cacheClient, seed.memory, async (database) => {
          saveSettings(this.ctx.storage, await seed.load(new Database(database)));
        });
      }
      return new Response(null, { status: 204, headers: { "x-expires-at": this.#lease.expiresAt.toISOString() } });
    } catch (error) {
      await this.#eraseSandbox();
      throw error;
    } finally {
      body?.spool.close();
    }
  }

  async #handleEndpoint(request: HttpRequest): Promise<Response> {
    const target = getTarget(request);
    const maxBytes = isParsedInScript(target) ? MAX_CHANGE_BYTES : MAX_REQUEST_BYTES;
    const body = await receiveBody(request, maxBytes, this.#requestSpools);
    this.#rateLimiter.chargeBytes(body.spool.size);
    const response = this.#respond(async (spool, receivedAt) => {
      await this.#checkRequestFits(target, body);
      const memory = estimateWorkingMemory(target, body, this.#cacheClient.size.storedBytes, this.#limits);
      return this.#runTask(memory, spool, receivedAt, (database) => this.#runRequest(request, body.spool, database));
    });
    if (isSlowRequest(target, body.spool.size, this.#cacheClient.size.storedBytes)) {
      void this.#queue.add(yieldToOtherSandboxes);
    }
    return response.finally(() => body.spool.close());
  }

  /** Throws RequestEntityTooLarge if `body` could not be parsed beside this sandbox's data even in an idle isolate. */
  async #checkRequestFits(target: string, { profile }: RequestBody): Promise<void> {
    const memory = estimateParsingMemory(target, profile);
    const getMaxEngineBytes = () => this.#cache.computeMaxWorkingBytes(this.#cacheClient.size.storedBytes);
    // The size of the data may be an overestimate until the database has been loaded.
    if (memory.engineBytes > getMaxEngineBytes()) {
      await this.#cache.runTask(this.#cacheClient, NO_WORKING_MEMORY, async () => {});
    }
    checkParsingMemory(memory, getMaxEngineBytes());
  }

  async #runRequest(request: HttpRequest, body: Spool, database: LocalTransport): Promise<HttpReply> {
    const target = getTarget(request);
    const headers = { ...request.headers, "content-length": String(body.size) };
    const endpoint = await Endpoint.open(database, SERVER_CONFIG, {
      feed: this.#feed,
      maxChangeBytes: MAX_CHANGE_BYTES,
      validateSteps: checkStepLimits,
      filterSettings: pickUserSettings,
    });
    const reply = await endpoint.handle({ ...request, headers, body: body.read() });
    if (SETTINGS_TARGETS.test(target) && reply.status === 200 && reply.body instanceof Uint8Array) {
      saveSettings(this.ctx.storage, decodeJson(reply.body));
    }
    if (isWholeTableTarget(target)) this.#rateLimiter.chargeBytes(this.#cacheClient.size.storedBytes);
    else if (reply.body instanceof Uint8Array) this.#rateLimiter.chargeBytes(reply.body.length);
    throwIfMemoryLimitError(reply);
    return reply;
  }

  async #handleWatch(request: HttpRequest): Promise<Response> {
    const { spool: body } = await receiveBody(request, BLOCK_BYTES, this.#requestSpools);
    const cursorJson = concatBytes([...body.read()]);
    body.close();
    const page = await this.#feed.read(decodeJson(cursorJson));
    return this.#respond(async (spool) => {
      const reply = await spoolReply(createJsonReply(page), spool);
      this.#rateLimiter.chargeBytes(spool.size);
      return reply;
    });
  }

  #handleAbout(): Promise<Response> {
    return this.#respond((spool, receivedAt) =>
      this.#runTask(NO_WORKING_MEMORY, spool, receivedAt, async (database) => {
        const { storedBytes } = await database.ask("status", {});
        const body = new TextEncoder().encode(
          JSON.stringify({ expiresAt: this.#lease.expiresAt, storedBytes, limits: this.#limits }),
        );
        return { status: 200, headers: { "content-type": "application/json" }, body };
      }),
    );
  }

  #handleDownload(): Promise<Response> {
    const disposition = `attachment; filename="sandbox${WORKSPACE_EXTENSION}"`;
    const headers = { "content-type": "application/json", "content-disposition": disposition };
    return this.#respond((spool, receivedAt) => {
      // The items of a small sandbox are less than a page.
      const scriptBytes = Math.min(WORKSPACE_FILE_SCRIPT_BYTES, 8 * this.#cacheClient.size.storedBytes);
      return this.#runTask({ engineBytes: 0, scriptBytes }, spool, receivedAt, async (database) => {
        this.#rateLimiter.chargeBytes(this.#cacheClient.size.storedBytes);
        return { status: 200, headers, body: encodeWorkspaceFile(database) };
      });
    });
  }

  async #handleDelete(): Promise<Response> {
    await this.#eraseSandbox();
    return new Response(null, { status: 204 });
  }

  async #eraseSandbox(): Promise<void> {
    this.#lease.revoke();
    this.#feed.releasePolls();
    await this.#queue.add(() => {
      this.#requestSpools.close();
      this.#responseSpools.close();
      this.#cache.evictDatabase(this.#cacheClient.id);
      return this.ctx.storage.deleteAll();
    });
  }

  /** Queues `createReply`, gives it a spool for the body of its reply, and starts to send that reply. */
  #respond(createReply: (spool: Spool, receivedAt: number) => Promise<Reply>): Promise<Response> {
    const receivedAt = Date.now();
    return this.#queue.add(async () => {
      this.#checkExists();
      const spool = await this.#responseSpools.openSpool({ receivedAt });
      try {
        return sendReply(await createReply(spool, receivedAt), spool);
      } catch (error) {
        spool.close();
        throw error;
      }
    });
  }

  /** Runs `task` once `memory` is reserved, and writes its reply to `spool` before the reservation ends. */
  #runTask(
    memory: WorkingMemory,
    spool: Spool,
    receivedAt: number,
    task: (database: LocalTransport) => Promise<Reply>,
  ): Promise<Reply> {
    const runAndSpool = async (database: LocalTransport) => spoolReply(await task(database), spool);
    return this.#cache.runTask(this.#cacheClient, memory, runAndSpool, receivedAt);
  }

  #checkExists(): void {
    if (!this.#lease.isValid) throw createNotFoundError();
  }
}

function getTarget(request: HttpRequest): string {
  return request.headers["x-amz-target"] ?? "";
}

/** Throws the error in `reply` if the engine lacked the memory for the request, so that the cache can free some and retry. */
function throwIfMemoryLimitError({ status, body }: HttpReply): void {
  if (status !== 400 || !(body instanceof Uint8Array)) return;
  // In the control protocol, a line feed and the trace follow the error.
  const traceIndex = body.indexOf(LINE_FEED);
  const error = parseErrorBody(decodeJson(traceIndex < 0 ? body : body.subarray(0, traceIndex)));
  if (error.name === MEMORY_LIMIT_ERROR_NAME) throw deserializeError(error);
}

async function* encodeWorkspaceFile(database: LocalTransport): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  for await (const text of streamWorkspaceFile(new Database(database), { name: "Sandbox" })) yield encoder.encode(text);
}

/** A checkpoint can retain a second copy of the data, which the memory budget has no room for. */
function createCheckpointError(): HttpError {
  const message = "A sandbox has no checkpoints. To start again, create a sandbox from this one's download.";
  return new HttpError(400, "ValidationException", message);
}

function createNotFoundError(): HttpError {
  const message = "There is no such sandbox. It may have expired or been deleted.";
  return new HttpError(404, "SandboxNotFoundException", message);
}
