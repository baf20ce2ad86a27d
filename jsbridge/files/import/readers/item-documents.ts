import type { FileContents, ImportContext, ItemBatch, WriteRequest } from "../common/context.ts";
import { isObject, type JsonObject, toList, toObject, toText } from "../syntax/json.ts";
import { createJsonBatch, isTypedItem, toItem } from "./json-items.ts";
import { findWrappedLists } from "./json-wrapper.ts";

/** Matches the members of DynamoDB's requests and responses that hold neither items nor conditions. */
const PROTOCOL_MEMBER =
  /^(TableName|Count|ScannedCount|LastEvaluatedKey|NextToken|UnprocessedKeys|ConsumedCapacity|ItemCollectionMetrics|ClientRequestToken|Return(Values\w*|ConsumedCapacity|ItemCollectionMetrics)|\$metadata|ResponseMetadata)$/;
const EXPRESSION_MEMBER =
  /^((Condition|Update)Expression|ExpressionAttribute(Names|Values)|Expected|ConditionalOperator)$/;
/** The members that wrap one write in BatchWriteItem and TransactWriteItems. */
const WRITE_KINDS = new Map<string, WriteRequest["kind"]>([
  ["PutRequest", "Put"],
  ["Put", "Put"],
  ["DeleteRequest", "Delete"],
  ["Delete", "Delete"],
  ["Update", "Update"],
  ["ConditionCheck", "ConditionCheck"],
]);

/** Reports whether `document` has the member `name`, and otherwise only DynamoDB's own members. */
function hasOnlyPayload(document: JsonObject, name: string): boolean {
  const isProtocolMember = (key: string) => key === name || PROTOCOL_MEMBER.test(key) || EXPRESSION_MEMBER.test(key);
  return name in document && Object.keys(document).every(isProtocolMember);
}

/** Returns the kind and members of `entry` if it is one write of a batch or a transaction. */
function parseWrite(entry: unknown): { kind: WriteRequest["kind"]; members: JsonObject } | undefined {
  const wrapper = toObject(entry);
  for (const name in wrapper) {
    const kind = WRITE_KINDS.get(name);
    const members = toObject(wrapper[name]);
    const isWrite = kind && isObject(kind === "Put" ? members.Item : members.Key) && Object.keys(wrapper).length === 1;
    return isWrite ? { kind, members } : undefined;
  }
  return undefined;
}

/** Reports whether `document` maps table names to write requests, as the input of batch-write-item does. */
function isWritesByTable(document: JsonObject): boolean {
  for (const name in document) if (!Array.isArray(document[name])) return false;
  return Object.values(document).some((list) => parseWrite(toList(list)[0]));
}

/** Reports whether `document` is a list of Scan or Query responses, as a paginator or `jq --slurp` produces. */
function isPageList(document: unknown): document is JsonObject[] {
  const isPage = (page: unknown) =>
    isObject(page) && Array.isArray(page.Items) && hasOnlyPayload(page, "Items") && page.Items.every(isObject);
  return Array.isArray(document) && document.length > 0 && document.every(isPage);
}

interface TableRows {
  /** The items and keys, in the order of the file. */
  rows: unknown[];
  /** The writes other than unconditional puts, by index in `rows`. */
  requests: Map<number, WriteRequest>;
}

/** Extracts the items and other writes from JSON documents, and groups them by table in the order of the file. */
export class ItemCollector {
  readonly #context: ImportContext;
  readonly #tables = new Map<string | undefined, TableRows>();
  readonly #scan = { returnedCount: 0, scannedCount: 0, continues: false };
  #documentCount = 0;
  #hasWrites = false;
  #isChangeLog = false;
  /** True if a document is the output of a read or of an S3 export, rather than a list of items to write. */
  #isDump = false;

  constructor(context: ImportContext) {
    this.#context = context;
  }

  #addRow(tableName: unknown, row: unknown, request?: WriteRequest): void {
    const name = toText(tableName);
    const table: TableRows = this.#tables.get(name) ?? { rows: [], requests: new Map() };
    this.#tables.set(name, table);
    if (request) table.requests.set(table.rows.length, request);
    table.rows.push(row);
  }

  #addWrite(kind: WriteRequest["kind"], members: JsonObject, table: string | undefined): void {
    const expressions = Object.fromEntries(Object.entries(members).filter(([name]) => EXPRESSION_MEMBER.test(name)));
    const values = expressions.ExpressionAttributeValues;
    if (isObject(values)) expressions.ExpressionAttributeValues = toItem(values);
    const isPlainPut = kind === "Put" && Object.keys(expressions).length === 0;
    const row = kind === "Put" ? members.Item : members.Key;
    this.#addRow(members.TableName ?? table, row, isPlainPut ? undefined : { kind, expressions });
  }

  /** Adds one item or write request. */
  #addEntry(entry: unknown, table: string | undefined): void {
    const members = toObject(entry);
    const write = parseWrite(members);
    if (write) {
      this.#hasWrites = true;
      this.#addWrite(write.kind, write.members, table);
    } else if (isObject(members.Item) && hasOnlyPayload(members, "Item")) {
      this.#isDump ||= members.TableName === undefined;
      this.#addWrite("Put", members, table);
    } else if (isObject(members.Keys) && "WriteTimestampMicros" in toObject(members.Metadata)) {
      // An incremental S3 export.
      this.#isChangeLog = true;
      if (members.NewImage) this.#addRow(table, { ...members.Keys, ...toObject(members.NewImage) });
      else this.#addWrite("Delete", { Key: members.Keys }, table);
    } else {
      this.#addRow(table, entry);
    }
  }

  addEntries(entries: unknown[], table: string | undefined): void {
    for (const entry of entries) this.#addEntry(entry, table);
  }

  #addPage(page: JsonObject, items: unknown[], table: string | undefined): void {
    this.addEntries(items, toText(page.TableName) ?? table);
    this.#isDump = true;
    this.#scan.returnedCount += items.length;
    this.#scan.scannedCount += Number(toText(page.ScannedCount) ?? items.length);
    this.#scan.continues = Boolean(page.LastEvaluatedKey ?? page.NextToken);
  }

  /** Adds `document` if it has the structure of a DynamoDB request or response. Returns whether it has. */
  addProtocolDocument(document: JsonObject, table?: string): boolean {
    const payloadName = ["Items", "TransactItems", "RequestItems", "UnprocessedItems", "Responses"].find((name) =>
      hasOnlyPayload(document, name),
    );
    const payload = payloadName && document[payloadName];
    // A table may be named "Items", so write requests by table are tested first.
    const byTable = payloadName !== "TransactItems" && isWritesByTable(document) ? document : payload;
    if (isObject(byTable) && Object.values(byTable).every(Array.isArray)) {
      for (const [name, entries] of Object.entries(byTable)) this.addEntries(toList(entries), name);
      this.#scan.continues = Object.keys(toObject(document.UnprocessedKeys)).length > 0;
      return true;
    }
    if (!Array.isArray(payload) || !payload.every(isObject)) return false;
    this.#addPage(document, payload, table);
    return true;
  }

  /** Adds a list of entries, a DynamoDB request or response, or one entry. `table` is for entries that name none. */
  addDocument(document: unknown, table?: string): void {
    this.#documentCount++;
    if (isPageList(document)) {
      for (const page of document) this.#addPage(page, toList(page.Items), table);
    } else if (Array.isArray(document)) {
      this.addEntries(document, table);
    } else if (!this.addProtocolDocument(toObject(document), table)) {
      this.#addEntry(document, table);
    }
  }

  get format(): FileContents["format"] {
    if (this.#hasWrites) return "batch-write";
    const [table] = this.#tables.values();
    return isTypedItem(toObject(table?.rows[0])) ? "dynamodb-json" : "json";
  }

  /** Returns one batch for each table, and adds a note if the documents are only a part of a scan. */
  buildBatches(): ItemBatch[] {
    const { returnedCount, scannedCount, continues } = this.#scan;
    if (scannedCount > returnedCount) this.#context.addNote("filteredScan", returnedCount, scannedCount);
    if (continues) this.#context.addNote("partialScan");
    // One request cannot write a key twice, but a later request overwrites an earlier one.
    const overwrites = this.#isChangeLog || (this.#hasWrites && this.#documentCount > 1);
    const restores = this.#isDump && this.format === "dynamodb-json";
    return [...this.#tables].map(([table, { rows, requests }]) => ({
      ...createJsonBatch(table, rows, this.#context, requests),
      overwrites,
      restores,
    }));
  }
}

/** Reads Scan output, write requests, S3 exports, JSON arrays, JSON Lines, and a web API's response. */
export function readItemDocuments(documents: unknown[], context: ImportContext): FileContents {
  const collector = new ItemCollector(context);
  const [first] = documents;
  // A record of JSON Lines is never a wrapper, whatever lists it has.
  const isOneObject = documents.length === 1 && isObject(first) && !/\.(jsonl|ndjson)(\.gz)?$/i.test(context.fileName);
  if (!isOneObject || parseWrite(first) || hasOnlyPayload(first, "Item")) {
    for (const document of documents) collector.addDocument(document);
  } else if (!collector.addProtocolDocument(first)) {
    for (const { table, entries } of findWrappedLists(first, context)) collector.addEntries(entries, table);
  }
  return { format: collector.format, batches: collector.buildBatches() };
}
