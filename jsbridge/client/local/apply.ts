import type { EntityGeneratorSpec, GeneratedBatch, GeneratorSpec, Item } from "../../contract/index.ts";
import type { DatabaseHandle } from "../common/engine.ts";
import { createEventLoopYielder } from "../common/event-loop.ts";
import { encodeJson, parseResponse } from "../common/json-codec.ts";
import {
  countGeneratedItems,
  type ItemError,
  type LoadStep,
  type LongRunningOptions,
  type Step,
  type Steps,
} from "../common/transport.ts";

/** A batch of this size stays in the processor's cache, and the engine reuses its buffers for the next one. */
const LOAD_BATCH_CHARACTERS = 1 << 17;
/** A longer batch, whose items are far larger than the earlier ones, is encoded again with fewer items. */
const MAX_LOAD_BATCH_CHARACTERS = 1 << 20;
const MAX_LOAD_BATCH_SIZE = 128;
const MAX_GENERATE_BATCH_SIZE = 4096;
/** How long steps run between two progress reports, which is also the latency of a cancellation. */
const TIME_SLICE_MS = 30;

/** Applies `steps` atomically. It yields to the event loop, so the caller must hold back other requests to `handle`. */
export async function applySteps(
  handle: DatabaseHandle,
  steps: Steps,
  { signal, onProgress }: LongRunningOptions = {},
) {
  const total = Array.isArray(steps) ? steps.reduce((sum, step) => sum + countWorkUnits(step), 0) : undefined;
  let done = 0;
  const reportProgress = () => onProgress?.({ done, total });
  const yieldIfDue = createEventLoopYielder({ signal, timeSliceMs: TIME_SLICE_MS, beforeYield: reportProgress });

  signal?.throwIfAborted();
  handle.callOwnerMethod("begin", {});
  try {
    let stepIndex = 0;
    for await (const step of steps) {
      for (const count of labelErrors(runStepInBatches(handle, step), stepIndex)) {
        done += count;
        await yieldIfDue();
      }
      stepIndex++;
    }
    reportProgress();
    signal?.throwIfAborted();
  } catch (error) {
    handle.callOwnerMethod("rollback", {});
    throw error;
  }
  handle.callOwnerMethod("commit", {});
}

/** Returns how much `step` adds to the progress total: its number of items and keys, or 1 if it has none. */
function countWorkUnits(step: Step): number {
  if ("load" in step) return step.items.length + (step.remove?.length ?? 0);
  return "generate" in step || "generateEntities" in step ? countGeneratedItems(step) : 1;
}

/** Yields the values of `batches`, and sets `step` to `stepIndex` on any error that it throws. */
function* labelErrors(batches: Generator<number>, stepIndex: number): Generator<number> {
  try {
    yield* batches;
  } catch (error) {
    throw Object.assign(error as Error, { step: stepIndex });
  }
}

/** Runs `step` in batches and yields each batch's work units. */
function* runStepInBatches(handle: DatabaseHandle, step: Step): Generator<number> {
  if ("generate" in step) return yield* generateItems(handle, step.generate);
  if ("generateEntities" in step) return yield* generateEntities(handle, step.generateEntities);
  if ("load" in step) {
    if (step.remove) yield* loadItems(handle, step, "Keys", step.remove);
    return yield* loadItems(handle, step, "Items", step.items);
  }
  if ("document" in step) {
    handle.ask("setDocument", { name: step.document, text: step.text });
  } else if ("extendDesign" in step) {
    handle.callOwnerMethod("extendDesign", step.extendDesign);
  } else if ("rebuild" in step) {
    callOrThrow(handle, "Rebuild", encodeJson({ TableName: step.rebuild, Definition: step.definition }));
  } else if ("operation" in step) {
    callOrThrow(handle, step.operation, encodeJson(step.request ?? {}));
  } else {
    throw new TypeError(`A step needs a member such as "operation" or "load", but has [${Object.keys(step)}].`);
  }
  yield 1;
}

/** Puts `items`, or deletes them if `member` is "Keys". It sends at least one batch, so a missing table is an error. */
function* loadItems(
  handle: DatabaseHandle,
  step: LoadStep,
  member: "Items" | "Keys",
  items: Item[],
): Generator<number> {
  const options = { TableName: step.load, Restore: step.restore === true };
  let nextIndex = 0;
  let batchSize = MAX_LOAD_BATCH_SIZE;
  do {
    const batch = items.slice(nextIndex, nextIndex + batchSize);
    const request = encodeJson({ ...options, [member]: batch });
    // The size of these items predicts that of the next ones.
    batchSize = Math.min(Math.ceil((batch.length * LOAD_BATCH_CHARACTERS) / request.length), MAX_LOAD_BATCH_SIZE);
    if (request.length > MAX_LOAD_BATCH_CHARACTERS && batch.length > 1) continue;
    try {
      callOrThrow(handle, "Load", request);
    } catch (error) {
      throw locateItemError(error as Error, step.load, (step.offset ?? 0) + nextIndex);
    }
    nextIndex += batch.length;
    yield batch.length;
  } while (nextIndex < items.length);
}

/** Completes an error that the engine attributes to an item of a batch. `batchOffset` is the index of its first item. */
function locateItemError(error: Error & Partial<ItemError>, table: string, batchOffset: number): Error {
  if (error.itemIndex === undefined) return error;
  const itemIndex = batchOffset + error.itemIndex;
  const reason = error.message;
  return Object.assign(error, { table, itemIndex, reason, message: `Item ${itemIndex + 1}: ${reason}` });
}

/**
 * Calls `writeBatch` with a batch size until it is done, and yields each batch's item count. An item may be 10 bytes or
 * 400 KB, so batches start small and double while fast.
 */
function* writeInBatches(writeBatch: (batchSize: number) => GeneratedBatch): Generator<number> {
  for (let batchSize = 16; ; ) {
    const startTime = performance.now();
    const { itemCount, isDone } = writeBatch(batchSize);
    if (performance.now() - startTime < TIME_SLICE_MS / 3) batchSize = Math.min(batchSize * 2, MAX_GENERATE_BATCH_SIZE);
    yield itemCount;
    if (isDone) return;
  }
}

/** Generates the items of `spec`. It sends at least one batch, so the engine validates `spec` whatever its count. */
function generateItems(handle: DatabaseHandle, spec: GeneratorSpec): Generator<number> {
  // JSON turns NaN and Infinity into null, which the bridge would read as a valid count of 0.
  const recipe = { ...spec, count: spec.count ?? Number.NaN };
  let from = 0;
  return writeInBatches((batchSize) => {
    const count = Math.min(batchSize, recipe.count - from);
    handle.ask("generate", { recipe, from, count });
    from += count;
    return { itemCount: count, isDone: from >= recipe.count };
  });
}

function generateEntities(handle: DatabaseHandle, spec: EntityGeneratorSpec): Generator<number> {
  handle.ask("startEntityGeneration", spec);
  return writeInBatches((count) => handle.ask("stepEntityGeneration", { count }));
}

/** Sends one request, and throws its error if it fails. A successful response is not parsed. */
function callOrThrow(handle: DatabaseHandle, operation: string, request: string): void {
  const reply = handle.call(operation, request, "json");
  if (reply.status !== 200) parseResponse(reply);
}
