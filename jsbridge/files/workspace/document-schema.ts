/**
 * Validates the JSON document of a workspace file or share link. The engine validates table definitions and items
 * later, when it loads them.
 *
 * The schemas only check the document. Their output is discarded, because valibot's copy omits unknown members and the
 * keys `__proto__`, `prototype` and `constructor`. Each message continues a sentence that starts with the member's path.
 */

import * as v from "valibot";
import { MAX_SHELL_STATE_LENGTH, measureShellState } from "../../commands/index.ts";
import {
  createEmptyDesign,
  exceedsParameterLimit,
  MAX_PARAMETER_CHARACTERS,
  MAX_PRODUCTION_ITEMS,
  MAX_SETUP_REQUESTS,
  MAX_SHARDS,
  MAX_STEPS,
} from "../../design/index.ts";
import { exceedsMaxNesting, isRecord, MAX_NESTING } from "../../values/index.ts";
import {
  EDITOR_MODES,
  READABLE_VERSIONS,
  WORKSPACE_FORMAT,
  WORKSPACE_VERSION,
  type Workspace,
  WorkspaceError,
  type WorkspaceTable,
} from "./workspace.ts";

const stringSchema = v.string("should be a string");
const booleanSchema = v.boolean("should be true or false");
const nonNegativeSchema = v.message(v.pipe(v.number(), v.finite(), v.minValue(0)), "should be a number, zero or more");
/** Precedes valibot's object schemas, which also accept arrays. */
const anyObjectSchema = v.custom<Record<string, unknown>>(isRecord, "should be an object");

const buildEnumSchema = (options: v.PicklistOptions) => v.picklist(options, `should be one of ${options.join(", ")}`);
const buildListSchema = (element: v.GenericSchema) => v.array(element, "should be a list");

/** Checks the members as a Map, because `v.record` skips `__proto__`, `prototype` and `constructor`. */
function buildRecordSchema(member: v.GenericSchema) {
  const toMap = (record: Record<string, unknown>) => new Map(Object.entries(record));
  return v.pipe(anyObjectSchema, v.transform(toMap), v.map(v.string(), member));
}

/** Returns the message for a member that is missing, which states its expected type, or that is not in `entries`. */
function describeKeyIssue(entries: v.ObjectEntries, { expected, path }: v.BaseIssue<unknown>): string {
  if (expected === "never") return "is not something that a workspace can set";
  const memberSchema = entries[String(path?.[0].key)] as v.GenericSchema;
  return v.safeParse(memberSchema, undefined).issues?.[0].message ?? "is missing";
}

/** Builds the schema of an object that may have members besides `entries`. */
function buildObjectSchema(entries: v.ObjectEntries) {
  const members = v.object(entries, (issue) => describeKeyIssue(entries, issue));
  return v.pipe(anyObjectSchema, members);
}

/** Builds the schema of an object that has no members besides `entries`. */
function buildStrictObjectSchema(entries: v.ObjectEntries) {
  const members = v.strictObject(entries, (issue) => describeKeyIssue(entries, issue));
  return v.pipe(anyObjectSchema, members);
}

const entitySchema = buildObjectSchema({
  name: stringSchema,
  table: stringSchema,
  keys: buildRecordSchema(stringSchema),
  attributes: v.optional(
    buildRecordSchema(buildEnumSchema(["S", "N", "B", "BOOL", "NULL", "L", "M", "SS", "NS", "BS"])),
  ),
  optional: v.optional(buildListSchema(stringSchema)),
  identity: v.optional(buildListSchema(stringSchema)),
  unique: v.optional(buildListSchema(stringSchema)),
  count: v.optional(nonNegativeSchema),
  attributeBytes: v.optional(buildRecordSchema(buildIntegerSchema(0, 409_600))),
});

function buildRangeSchema(min: number, max: number) {
  return v.message(v.pipe(v.number(), v.minValue(min), v.maxValue(max)), `should be a number from ${min} to ${max}`);
}

function buildIntegerSchema(min: number, max: number) {
  return v.pipe(buildRangeSchema(min, max), v.integer("should be a whole number"));
}

const callEntries = {
  operation: stringSchema,
  request: anyObjectSchema,
  shards: v.optional(buildIntegerSchema(1, MAX_SHARDS)),
};

const nextStepSchema = buildObjectSchema({ ...callEntries, forEach: v.optional(buildIntegerSchema(1, MAX_STEPS - 1)) });

const setupRequestSchema = buildObjectSchema({
  operation: buildEnumSchema(["PutItem", "DeleteItem"]),
  request: anyObjectSchema,
});

/** The members that a pattern and a load have in common. */
const stepsEntries = {
  name: stringSchema,
  ...callEntries,
  productionItems: v.optional(buildRangeSchema(0, MAX_PRODUCTION_ITEMS)),
  nextSteps: v.optional(
    v.pipe(
      buildListSchema(nextStepSchema),
      v.check(({ length }) => length < MAX_STEPS, `should have at most ${MAX_STEPS - 1} elements`),
    ),
  ),
  setup: v.optional(
    v.pipe(
      buildListSchema(setupRequestSchema),
      v.check(({ length }) => length <= MAX_SETUP_REQUESTS, `should have at most ${MAX_SETUP_REQUESTS} elements`),
    ),
  ),
};

const patternSchema = buildObjectSchema({
  ...stepsEntries,
  parameters: buildRecordSchema(stringSchema),
  perSecond: nonNegativeSchema,
  budget: v.optional(nonNegativeSchema),
  expected: v.optional(buildListSchema(buildRecordSchema(anyObjectSchema))),
  ordered: v.optional(booleanSchema),
  allowScan: v.optional(booleanSchema),
});

const keySamplingSchema = buildObjectSchema({
  kind: buildEnumSchema(["uniform", "zipf", "hot", "increasing", "sorted"]),
  sort: v.optional(buildEnumSchema(["same", "scattered", "ascending"])),
  count: v.optional(buildIntegerSchema(1, 1e12)),
  skew: v.optional(buildRangeSchema(0.1, 10)),
  share: v.optional(buildRangeSchema(0.0001, 1)),
  seconds: v.optional(buildIntegerSchema(0, 1e9)),
  items: v.optional(buildIntegerSchema(1, 1e12)),
});

const surgeSchema = buildObjectSchema({
  shape: buildEnumSchema(["ramp", "spike"]),
  perSecond: nonNegativeSchema,
  from: buildRangeSchema(0, 86_400),
  until: buildRangeSchema(0, 86_400),
});

const loadSchema = buildObjectSchema({
  ...stepsEntries,
  parameters: v.optional(buildRecordSchema(stringSchema)),
  perSecond: nonNegativeSchema,
  surge: v.optional(surgeSchema),
  keys: v.optional(keySamplingSchema),
  indexKeys: v.optional(buildRecordSchema(keySamplingSchema)),
  onlyDesignIndex: v.optional(buildEnumSchema([0, 1])),
});

const capacitySchema = buildIntegerSchema(1, 40_000);

const overridesSchema = buildObjectSchema({
  table: stringSchema,
  billing: buildEnumSchema(["current", "on-demand", "fixed", "auto-scaled"]),
  read: capacitySchema,
  write: capacitySchema,
  indexRead: capacitySchema,
  indexWrite: capacitySchema,
  targetPercent: buildIntegerSchema(20, 90),
  maximum: capacitySchema,
  warmRead: v.optional(buildIntegerSchema(0, 40_000)),
  warmWrite: v.optional(buildIntegerSchema(0, 40_000)),
  localIndexes: buildEnumSchema(["current", "none", "added"]),
  shards: buildIntegerSchema(1, 1000),
  shardedIndex: stringSchema,
  partitionMegabytes: buildIntegerSchema(0, 10_240),
});

const scenarioSchema = buildObjectSchema({
  loads: buildListSchema(loadSchema),
  seconds: buildIntegerSchema(1, 86_400),
  designs: v.pipe(
    buildListSchema(overridesSchema),
    v.check(({ length }) => length === 1 || length === 2, "should have one or two elements"),
  ),
  patterns: v.optional(buildListSchema(buildObjectSchema({ name: stringSchema, perSecond: nonNegativeSchema }))),
  productionItemCount: v.optional(nonNegativeSchema),
});

const namesSchema = buildListSchema(stringSchema);

/** Checks the types that the proposal form relies on. The engine checks the rest when it proposes a design. */
const requirementsSchema = buildObjectSchema({
  table: stringSchema,
  entities: buildListSchema(
    buildObjectSchema({
      name: stringSchema,
      attributes: buildRecordSchema(stringSchema),
      identity: namesSchema,
      optional: v.optional(namesSchema),
      unique: v.optional(namesSchema),
      mutable: v.optional(namesSchema),
      count: v.optional(nonNegativeSchema),
      writesPerSecond: v.optional(nonNegativeSchema),
      attributeBytes: v.optional(buildRecordSchema(nonNegativeSchema)),
      distinctValues: v.optional(buildRecordSchema(nonNegativeSchema)),
    }),
  ),
  queries: buildListSchema(
    buildObjectSchema({
      name: stringSchema,
      entities: namesSchema,
      equals: v.optional(namesSchema),
      orderBy: v.optional(stringSchema),
      returns: v.optional(namesSchema),
      limit: v.optional(nonNegativeSchema),
      perSecond: v.optional(nonNegativeSchema),
    }),
  ),
});

const designSchema = buildObjectSchema({
  entities: v.optional(buildListSchema(entitySchema)),
  patterns: v.optional(buildListSchema(patternSchema)),
  productionItemCounts: v.optional(buildRecordSchema(nonNegativeSchema)),
  scenarios: v.optional(buildRecordSchema(scenarioSchema)),
  requirements: v.optional(buildRecordSchema(requirementsSchema)),
});

const limitsSchema = buildStrictObjectSchema({
  partitionBytes: v.optional(nonNegativeSchema),
  itemCollectionBytes: v.optional(nonNegativeSchema),
  initialPartitions: v.optional(nonNegativeSchema),
});

const settingsSchema = buildStrictObjectSchema({
  clock: v.optional(buildEnumSchema(["real", "manual"])),
  throttle: v.optional(booleanSchema),
  lagMs: v.optional(nonNegativeSchema),
  hold: v.optional(booleanSchema),
  ttlDelayMs: v.optional(nonNegativeSchema),
  limits: v.optional(limitsSchema),
});

/** `v.array` copies its input and allocates for each element, so it runs only to locate an invalid item. */
const itemsSchema = v.lazy((items) =>
  Array.isArray(items) && items.every(isRecord) ? v.unknown() : buildListSchema(anyObjectSchema),
);

const tableSettingsSchema = buildObjectSchema({
  recoveryPeriodInDays: v.optional(nonNegativeSchema),
  contributorInsights: v.optional(
    buildListSchema(buildObjectSchema({ index: v.optional(stringSchema), mode: stringSchema })),
  ),
  kinesisDestination: v.optional(buildObjectSchema({ streamArn: stringSchema, precision: v.optional(stringSchema) })),
});

const tableSchema = buildObjectSchema({
  definition: buildObjectSchema({
    TableName: stringSchema,
    KeySchema: buildListSchema(buildObjectSchema({ AttributeName: stringSchema })),
  }),
  timeToLive: v.optional(stringSchema),
  warmThroughput: v.optional(buildListSchema(anyObjectSchema)),
  settings: v.optional(tableSettingsSchema),
  items: itemsSchema,
});

const requestSchema = buildObjectSchema({
  mode: buildEnumSchema(EDITOR_MODES),
  text: stringSchema,
  event: v.optional(stringSchema),
  args: v.optional(stringSchema),
});

const base64Schema = v.pipe(
  stringSchema,
  v.regex(/^[A-Za-z\d+/]*={0,2}$/, "should be base64"),
  v.check(({ length }) => length % 4 === 0, "should be base64"),
);
const binaryFileSchema = buildObjectSchema({ base64: base64Schema });

const shellSchema = buildObjectSchema({
  variables: buildRecordSchema(stringSchema),
  files: buildRecordSchema(v.lazy((file) => (isRecord(file) ? binaryFileSchema : stringSchema))),
});

const versionSchema = buildObjectSchema({ version: buildEnumSchema(READABLE_VERSIONS) });

const workspaceSchema = buildObjectSchema({
  name: stringSchema,
  tables: buildListSchema(tableSchema),
  design: v.optional(designSchema),
  settings: v.optional(settingsSchema),
  request: v.optional(requestSchema),
  shell: v.optional(shellSchema),
});

export function createDamagedError(detail: string): WorkspaceError {
  return new WorkspaceError("damaged", `This workspace cannot be opened: ${detail}.`);
}

/** Throws for the first member of `document` that violates `schema`, naming its path, such as `tables[0].items`. */
function checkDocument(schema: v.GenericSchema, document: unknown, pathPrefix = ""): void {
  const [issue] = v.safeParse(schema, document, { abortEarly: true }).issues ?? [];
  if (!issue) return;
  const segments = issue.path?.map(({ type, key }) => (type === "array" ? `[${key}]` : `.${key}`)) ?? [];
  throw createDamagedError(`${[pathPrefix, ...segments].join("").slice(1)} ${issue.message}`);
}

export function isWorkspaceDocument(value: unknown): value is { format: typeof WORKSPACE_FORMAT; version: unknown } {
  return isRecord(value) && value.format === WORKSPACE_FORMAT;
}

/** Throws a WorkspaceError unless `document` has the `format` and a supported `version`. */
function checkFormat(document: unknown): void {
  if (!isWorkspaceDocument(document)) throw createDamagedError(`it does not say "format": "${WORKSPACE_FORMAT}"`);
  if (typeof document.version === "number" && document.version > WORKSPACE_VERSION) {
    throw new WorkspaceError("newer", `This workspace has version ${document.version}; update Dynascope to open it.`);
  }
  checkDocument(versionSchema, document);
}

/**
 * Throws a WorkspaceError if `table`, the element of a document's `tables` at `index`, is invalid. `itemOffset` is the
 * number of items that have been removed from the start of its `items`.
 */
export function checkWorkspaceTable(
  table: unknown,
  index: number,
  itemOffset: number,
): asserts table is WorkspaceTable {
  const items = isRecord(table) && Array.isArray(table.items) ? table.items : [];
  const invalidIndex = items.findIndex((item) => !isRecord(item));
  if (invalidIndex >= 0)
    checkDocument(anyObjectSchema, items[invalidIndex], `.tables[${index}].items[${itemOffset + invalidIndex}]`);
  checkDocument(tableSchema, table, `.tables[${index}]`);
}

/**
 * Returns the workspace in `document`, the parsed JSON of a file or link, without copying its tables. Throws a
 * WorkspaceError if the document is invalid, exceeds a limit or has a newer version.
 */
export function parseWorkspaceDocument(document: unknown): Workspace {
  checkFormat(document);
  if (exceedsMaxNesting(document)) throw createDamagedError(`it nests more than ${MAX_NESTING} levels deep`);
  checkDocument(workspaceSchema, document);
  const { name, tables, design, settings = {}, request, shell } = document as Workspace;
  if (shell && measureShellState(shell) > MAX_SHELL_STATE_LENGTH) {
    const message = `Its variables and files have more than ${MAX_SHELL_STATE_LENGTH} characters.`;
    throw new WorkspaceError("too-large", `This workspace cannot be opened. ${message}`);
  }
  const loads = Object.values(design?.scenarios ?? {}).flatMap((scenario) => scenario.loads);
  if (exceedsParameterLimit(design?.patterns ?? []) || exceedsParameterLimit(loads)) {
    const message = `The parameters of its patterns fill more than ${MAX_PARAMETER_CHARACTERS} characters.`;
    throw new WorkspaceError("too-large", `This workspace cannot be opened. ${message}`);
  }
  return {
    name,
    tables,
    design: { ...createEmptyDesign(), ...design },
    settings,
    ...(request && { request }),
    ...(shell && { shell }),
  };
}
