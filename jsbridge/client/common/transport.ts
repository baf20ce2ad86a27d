import type {
  Answer,
  Args,
  Call,
  CreateTableRequest,
  DesignExtension,
  EngineOptions,
  EntityGeneratorSpec,
  GeneratorSpec,
  Item,
  MethodName,
  Settings,
} from "../../contract/index.ts";
import type { RawReply, ReplyFormat } from "./engine.ts";

export interface OpenOptions extends EngineOptions, LongRunningOptions {
  /** Where to persist the data: a directory in Node.js, a workspace name in a browser. The default is memory only. */
  storage?: string;
  /** Takes over the workspace from the tab that has it open, instead of rejecting with a "StorageBusyError". */
  takeOver?: boolean;
  /** The initial contents and checkpoint of an in-memory database: a `snapshot()`, or the bytes of a store. */
  from?: Blob;
  /** Attaches to the database of `dynascope serve` or of a sandbox. The other options do not apply. */
  endpoint?: string;
}

export interface Progress {
  done: number;
  total?: number;
}

/** The options of an operation that can be cancelled and that reports its progress. */
export interface LongRunningOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Deletes the keys in `remove` from the table `load`, then puts `items`. Neither list has a length limit. */
export interface LoadStep {
  load: string;
  items: Item[];
  remove?: Item[];
  /**
   * True for items that a table has already held. They may violate the key schema of a GSI, which then omits them, and
   * exceed the item collection limit, because the index or the limit may be newer than they are.
   */
  restore?: boolean;
  /** The index of `items[0]` in a longer list that several steps load. It is added to the `itemIndex` of an error. */
  offset?: number;
}

/** The error of a load step whose item was rejected. Its `message` is the item's 1-based number followed by `reason`. */
export interface ItemError extends Error {
  table: string;
  itemIndex: number;
  reason: string;
}

/** One step of an atomic change. See `Database.apply`. */
export type Step =
  | Call
  | LoadStep
  /** Replaces the table `rebuild` with one that is created from `definition` and holds the same items. */
  | { rebuild: string; definition: CreateTableRequest }
  | { generate: GeneratorSpec }
  | { generateEntities: EntityGeneratorSpec }
  /** Adds the entities and patterns of a proposal to the design, and keeps the others. */
  | { extendDesign: DesignExtension }
  | { document: string; text: string };

/** Starts the name of a document that belongs to the client. A client of an endpoint keeps it, and never sends it. */
export const CLIENT_DOCUMENT_PREFIX = "client/";

/** Returns the number of items that `step` asks to generate. */
export function countGeneratedItems(step: Step): number {
  if ("generate" in step) return Math.abs(step.generate.count);
  const counts = "generateEntities" in step ? Object.values(step.generateEntities.counts ?? {}) : [];
  return counts.reduce((sum, count) => sum + Math.abs(count), 0);
}

/** The steps of an atomic change. An engine on this thread reads an iterable one step at a time. */
export type Steps = Step[] | AsyncIterable<Step>;

/** Reads all of `steps`, for a transport that sends them in one message. */
export async function collectSteps(steps: Steps): Promise<Step[]> {
  const collected: Step[] = [];
  for await (const step of steps) collected.push(step);
  return collected;
}

/** A connection to one database in an engine. `Database` builds the public API on it. */
export interface Transport {
  /**
   * Sends a request that was signed for `region`, if that is known. A reply that is returned synchronously is a view of
   * the engine's memory, valid only until the next engine call.
   */
  send(
    operation: string,
    request: string | Uint8Array,
    format: ReplyFormat,
    region?: string,
  ): RawReply | Promise<RawReply>;
  ask<Name extends MethodName>(name: Name, args: Args<Name>): Promise<Answer<Name>>;
  apply(steps: Steps, options?: LongRunningOptions): Promise<void>;
  /** Returns the whole database in the storage format. */
  snapshot(): Promise<Blob>;
  copy(settings?: Settings): Promise<Transport>;
  close(): Promise<void>;
  readonly closed: Promise<Error | undefined>;
}
