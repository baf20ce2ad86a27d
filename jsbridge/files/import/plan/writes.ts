import type { Database, Step } from "../../../client/index.ts";
import type { CreateTableRequest, Item } from "../../../contract/index.ts";
import { getKeyNames } from "../../../values/index.ts";
import type { ImportContext, ItemBatch, WriteRequest } from "../common/context.ts";
import { IndexViolationCounter } from "../common/index-violations.ts";
import { type RecordUnit, throwImportError } from "../common/messages.ts";
import { deduplicateItems, findDuplicates } from "./duplicates.ts";

/** A step that writes some of a file's records. */
export interface PlannedWrite {
  step: Step;
  /** Returns the row or item number, in the file, of the step's record at `index`. */
  locateRecord(index: number): [RecordUnit, number];
}

interface BatchPlan {
  putItems: Item[];
  writes: PlannedWrite[];
  deleteCount: number;
}

function checkKeysPresent(records: Item[], batch: ItemBatch, definition: CreateTableRequest): void {
  const keys = getKeyNames(definition);
  for (const [index, record] of records.entries()) {
    const missingKey = keys.find((key) => !Object.hasOwn(record, key));
    if (missingKey !== undefined)
      throwImportError("missingKey", batch.unit, batch.getRecordNumber(index), missingKey, definition.TableName);
  }
}

function buildRequestStep(TableName: string, record: Item, { kind, expressions }: WriteRequest): Step {
  const request = { ...expressions, TableName, [kind === "Put" ? "Item" : "Key"]: record };
  return kind === "ConditionCheck"
    ? { operation: "TransactWriteItems", request: { TransactItems: [{ ConditionCheck: request }] } }
    : { operation: `${kind}Item`, request };
}

/** Returns steps that write `records` in order. Consecutive unconditional puts share one step. */
function planOrderedWrites(table: string, records: Item[], { requests, unit, getRecordNumber }: ItemBatch) {
  const writes: PlannedWrite[] = [];
  for (const [start, record] of records.entries()) {
    const request = requests?.get(start);
    const previous = writes.at(-1)?.step;
    if (!request && previous && "load" in previous) {
      previous.items.push(record);
      continue;
    }
    const step = request ? buildRequestStep(table, record, request) : { load: table, items: [record] };
    writes.push({ step, locateRecord: (index) => [unit, getRecordNumber(start + index)] });
  }
  return writes;
}

/** Plans the writes of `records`, which were read from `batch`, to the table `definition`. */
export async function planWrites(
  db: Database,
  records: Item[],
  batch: ItemBatch,
  definition: CreateTableRequest,
  context: ImportContext,
): Promise<BatchPlan> {
  const { requests, unit, getRecordNumber, restores } = batch;
  const table = definition.TableName;
  checkKeysPresent(records, batch, definition);
  if (requests?.size) {
    // A delete or a condition depends on the writes before it, so none of those can be merged.
    const putItems = records.filter((_, index) => (requests.get(index)?.kind ?? "Put") === "Put");
    const duplicates = await findDuplicates(db, putItems, getKeyNames(definition));
    if (duplicates.size > 0) context.addNote("duplicateItems", table, duplicates.size);
    const deleteCount = [...requests.values()].filter(({ kind }) => kind === "Delete").length;
    return { putItems, writes: planOrderedWrites(table, records, batch), deleteCount };
  }
  const keptIndexes = await deduplicateItems(db, records, batch, definition, context);
  const putItems = keptIndexes.map((index) => records[index] as Item);
  if (restores) {
    const violations = new IndexViolationCounter(db);
    await violations.addItems(definition, putItems);
    violations.addNotes(context);
  }
  const write: PlannedWrite = {
    step: { load: table, items: putItems, restore: restores },
    locateRecord: (index) => [unit, getRecordNumber(keptIndexes[index] as number)],
  };
  return { putItems, writes: putItems.length > 0 ? [write] : [], deleteCount: 0 };
}
