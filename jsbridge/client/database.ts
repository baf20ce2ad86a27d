import type {
  Answer,
  Args,
  Body,
  CreateTableReply,
  CreateTableRequest,
  DesignRequirements,
  FaultSpec,
  Layout,
  MethodName,
  PageReply,
  Proposal,
  PutItemReply,
  PutItemRequest,
  QueryRequest,
  RequestReport,
  ScanRequest,
  Settings,
  Trace,
} from "../contract/index.ts";
import { deserializeError } from "./common/errors.ts";
import type { Outcome } from "./common/json-codec.ts";
import { encodeJson, parseOutcome, parsePackedResponse, type WithBytes } from "./common/json-codec.ts";
import type { LongRunningOptions, Steps, Transport } from "./common/transport.ts";
import { createSdkConfig, type SdkConfig } from "./sdk.ts";

/** A database, whether its engine runs on this thread, in a Web Worker or behind an HTTP endpoint. */
export class Database {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  createTable(request: CreateTableRequest): Promise<CreateTableReply> {
    return this.call("CreateTable", request);
  }

  put(request: WithBytes<PutItemRequest>): Promise<PutItemReply> {
    return this.call("PutItem", request);
  }

  query(request: WithBytes<QueryRequest>): Promise<PageReply> {
    return this.call("Query", request);
  }

  scan(request: WithBytes<ScanRequest>): Promise<PageReply> {
    return this.call("Scan", request);
  }

  /** Sends any operation. If the request fails, it rejects with an Error whose `name` is DynamoDB's exception name. */
  async call<Reply = Body>(operation: string, request: Body = {}): Promise<Reply> {
    const reply = this.#transport.send(operation, encodeJson(request), "packed");
    return parsePackedResponse(reply instanceof Promise ? await reply : reply);
  }

  /** Like `call`, but also returns the trace. The error of a failed request has a `trace` member. */
  async trace<Reply = Body>(operation: string, request?: Body): Promise<{ response: Reply; trace: Trace }> {
    const { response, error, trace } = await this.attempt(operation, request);
    if (error) throw Object.assign(deserializeError(error), { trace });
    return { response: response as Reply, trace };
  }

  /** Like `trace`, but returns a failed request's error in the outcome. A new table's ARN has `region`. */
  async attempt(operation: string, request: Body = {}, region?: string): Promise<Outcome> {
    const reply = this.#transport.send(operation, encodeJson(request), "traced", region);
    return parseOutcome({ operation, request }, reply instanceof Promise ? await reply : reply);
  }

  /** Returns the partitions of `table` and of its GSIs. */
  layout(table: string): Promise<Layout> {
    return this.ask("layout", { table });
  }

  /** Moves the database's clock forward by `ms` milliseconds. */
  async advance(ms: number): Promise<void> {
    await this.ask("advance", { ms });
  }

  /** Makes the next `count` requests that match `fault` fail as they would in DynamoDB. `count` may be Infinity. */
  async injectFault(fault: FaultSpec): Promise<void> {
    // JSON would turn Infinity and NaN into null, which is the default count. The engine rejects 0.
    const count = fault?.count === Number.POSITIVE_INFINITY ? -1 : Number.isNaN(fault?.count) ? 0 : fault?.count;
    await this.ask("injectFault", { fault: { ...fault, count } });
  }

  /** Removes every injected fault. */
  async clearFaults(): Promise<void> {
    await this.ask("clearFaults", {});
  }

  /** Keeps the current contents in memory for `restoreCheckpoint`, in place of the previous checkpoint. */
  async saveCheckpoint(...args: []): Promise<void> {
    assertNoCheckpointName("saveCheckpoint", args);
    await this.ask("saveCheckpoint", {});
  }

  /** Returns to the checkpoint and clears the faults. Rejects with a "CheckpointNotFoundException" if there is none. */
  async restoreCheckpoint(...args: []): Promise<void> {
    assertNoCheckpointName("restoreCheckpoint", args);
    await this.ask("restoreCheckpoint", {});
  }

  /**
   * Runs `work`, and returns its result with a report of every request that the database received meanwhile, from any
   * client. If `work` throws, so does this method. `includeValues` adds example requests and hot keys' values.
   */
  async recordRequests<Result>(
    work: () => Result,
    { includeValues }: { includeValues?: boolean } = {},
  ): Promise<{ result: Awaited<Result>; report: RequestReport }> {
    if (typeof work !== "function") {
      throw new TypeError("recordRequests takes a function that sends the requests, such as `() => listOrders()`.");
    }
    const { id } = await this.ask("startRecording", {});
    let result: Awaited<Result>;
    try {
      result = await work();
    } catch (error) {
      // The error of `work` takes precedence over that of a database which has closed.
      await this.ask("stopRecording", { id }).catch(() => {});
      throw error;
    }
    return { result, report: await this.ask("stopRecording", { id, includeValues }) };
  }

  /** Derives a table's keys and indexes from entities and queries. `apply(proposal.steps)` then creates the design. */
  proposeDesign(requirements: DesignRequirements): Promise<Proposal> {
    return this.ask("proposeDesign", { requirements });
  }

  /** Calls the engine method `name`. `EngineMethods` lists the methods, which are not DynamoDB operations. */
  ask<Name extends MethodName>(name: Name, args: Args<Name>): Promise<Answer<Name>> {
    return this.#transport.ask(name, args);
  }

  /** Applies `steps` atomically, with no throttling or lag. An error's `step` is the index of the step that failed. */
  apply(steps: Steps, options?: LongRunningOptions): Promise<void> {
    return this.#transport.apply(steps, options);
  }

  /** The AWS SDK configuration that routes requests to this database: `new DynamoDBClient(db.sdkConfig)`. */
  get sdkConfig(): SdkConfig {
    return createSdkConfig(this.#transport);
  }

  /**
   * Returns an independent database with the same contents and no store. It is cheap at any size; close it after
   * use.
   */
  async copy(settings?: Settings): Promise<Database> {
    return new Database(await this.#transport.copy(settings));
  }

  /** Returns the whole database in the storage format, for `open({ from })`. */
  snapshot(): Promise<Blob> {
    return this.#transport.snapshot();
  }

  /** Waits for pending requests, then releases the database and its store. */
  close(): Promise<void> {
    return this.#transport.close();
  }

  /** Resolves when the database has closed: to undefined after `close`, otherwise to the error that closed it. */
  get closed(): Promise<Error | undefined> {
    return this.#transport.closed;
  }
}

/** If a name were ignored, a caller that saves two checkpoints would restore the wrong one. */
function assertNoCheckpointName(method: string, [name]: unknown[]): void {
  if (name === undefined) return;
  throw new TypeError(`${method}() takes no arguments: a database has one checkpoint. To keep more, use copy().`);
}
