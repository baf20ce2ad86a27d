/** The design review: patterns, keys, capacity and cost as one Markdown document. */
import type { Database } from "../client/index.ts";
import { printCli } from "../commands/index.ts";
import type {
  Bill,
  BillLine,
  Design,
  Entity,
  FilledPattern,
  IndexSummary,
  KeyAttribute,
  KeyedSummary,
  Pattern,
  PatternResult,
  PlanCosts,
  Region,
  TableSummary,
} from "../contract/index.ts";
import { checkPatterns } from "./check.ts";
import { describeAccess, describeSource, describeUnits, listConditions } from "./describe.ts";
import { readDesign } from "./document.ts";
import { escapeMarkdown, formatCodeBlock, formatTable } from "./markdown.ts";
import { fillPatterns } from "./parameters.ts";
import { englishReviewStrings, type ReviewStrings } from "./review-strings.ts";
import { listSteps, serializeRequests } from "./steps.ts";

export interface ReviewOptions {
  region?: Region;
  words?: ReviewStrings;
  /** Replaces `checkPatterns`, so that the page can run the checks off its main thread. */
  runChecks?(patterns: Pattern[]): Promise<PatternResult[]>;
}

type CheckedPattern = Pattern & { result: PatternResult };

const formatNumber = (value: number) => value.toLocaleString("en-US", { maximumFractionDigits: 2 });
const formatDollars = (value: number) =>
  value.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** Checks and prices the patterns stored in `db`, and returns the review as Markdown, with `name` in its title. */
export async function buildDesignReview(
  db: Database,
  name: string,
  {
    region = "us-east-1",
    words = englishReviewStrings,
    runChecks = (patterns) => checkPatterns(db, patterns),
  }: ReviewOptions = {},
): Promise<string> {
  const [tables, design, { mermaid }] = await Promise.all([
    db.ask("tables", {}),
    readDesign(db),
    db.ask("describeEntities", { table: "" }),
  ]);
  const { patterns, entities } = design;
  const results = await runChecks(patterns);
  const checked = patterns.map((pattern, index) => ({ ...pattern, result: results[index] as PatternResult }));
  const failingCount = results.filter(({ faults }) => faults.length > 0).length;
  const blocks = [
    `# ${escapeMarkdown(words.title(name))}`,
    words.summary(tables.length, patterns.length, failingCount),
    ...buildPatternSection(checked, words),
    `## ${words.keys}`,
    ...tables.flatMap((summary) => buildKeySection(summary, entities, words)),
    ...(entities.length > 0 ? [`## ${words.entityMap}`, formatCodeBlock(mermaid.trimEnd(), "mermaid")] : []),
    ...(await buildBillSections(db, design, tables, region, words)),
    ...buildRequestSection(patterns, await fillPatterns(db, patterns), words),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function buildPatternSection(checked: CheckedPattern[], words: ReviewStrings): string[] {
  if (checked.length === 0) return [`## ${words.patterns}`, words.noPatterns];
  const rows = checked.map(({ name, perSecond, budget, result }) => [
    name,
    describeAccess(result),
    result.faults.length === 0 ? words.passes : words.fails,
    ...[perSecond, result.itemsRead, result.itemsReturned].map(formatNumber),
    describeUnits(result),
    budget === undefined ? "" : formatNumber(budget),
  ]);
  const failureLines = checked.flatMap(({ name, result }) =>
    result.faults.map((failure) => `- **${escapeMarkdown(name).trim()}**: ${escapeMarkdown(words.fault(failure))}`),
  );
  return [
    `## ${words.patterns}`,
    formatTable(words.patternColumns, rows, 5),
    failureLines.join("\n"),
    formatTable(
      words.accessColumns,
      checked.flatMap(({ result }) => buildAccessRows(result, words)),
    ),
  ];
}

/** Returns a row for each step of a pattern, with its index, key condition, filter and entities. */
function buildAccessRows({ name, steps }: PatternResult, words: ReviewStrings): string[][] {
  return steps.map((step, index) => [
    steps.length > 1 ? `${name} (${words.step(index + 1)})` : name,
    [...new Set(step.accesses.map(describeSource))].join(", "),
    listConditions(step, "keyCondition").join("; "),
    listConditions(step, "filter").join("; "),
    step.entities.map((entity) => entity.name).join(", "),
  ]);
}

function buildKeySection(summary: TableSummary, allEntities: Entity[], words: ReviewStrings): string[] {
  const formatKeys = (keys: KeyAttribute[]) => keys.map(({ name, type }) => `${name} (${type})`).join(", ");
  const buildRow = (tableOrIndex: KeyedSummary, index?: IndexSummary) => [
    tableOrIndex.name,
    index?.kind ?? words.table,
    formatKeys(tableOrIndex.partitionKey),
    formatKeys(tableOrIndex.sortKey),
    index ? `${index.projection} ${index.nonKeyAttributes.join(", ")}`.trim() : "",
    formatNumber(tableOrIndex.itemCount),
    formatNumber(tableOrIndex.bytes),
  ];
  const entities = allEntities.filter((entity) => entity.table === summary.name);
  const templated = entities.flatMap(({ keys }) => Object.keys(keys));
  const keyNames = [summary, ...summary.indexes]
    .flatMap(({ partitionKey, sortKey }) => [...partitionKey, ...sortKey])
    .map(({ name }) => name);
  const attributes = [...new Set([...keyNames.filter((name) => templated.includes(name)), ...templated])];
  const templates = entities.map(({ name, keys }) => [
    name,
    ...attributes.map((attribute) => (Object.hasOwn(keys, attribute) && keys[attribute]) || ""),
  ]);
  return [
    `### ${escapeMarkdown(summary.name)}`,
    formatTable(words.keyColumns, [buildRow(summary), ...summary.indexes.map((index) => buildRow(index, index))], 2),
    summary.timeToLive ? escapeMarkdown(words.timeToLive(summary.timeToLive)) : "",
    entities.length > 0 ? formatTable([words.entity, ...attributes], templates) : "",
  ];
}

/** Prices the patterns, and names the tables that the engine could not price. */
async function buildBillSections(
  db: Database,
  { patterns, productionItemCounts }: Design,
  tables: TableSummary[],
  region: Region,
  words: ReviewStrings,
): Promise<string[]> {
  const loads = patterns
    .filter((pattern) => listSteps(pattern).every(({ operation }) => operation !== "SearchVectors"))
    .map(({ name, operation, request, parameters, shards, nextSteps, setup, productionItems, perSecond }) =>
      serializeRequests({ name, operation, request, parameters, shards, nextSteps, setup, productionItems, perSecond }),
    );
  const bill = await db.ask("cost", { loads, productionItemCounts, region, freeTier: false });
  return [
    ...buildCapacitySection(bill, tables, words),
    ...buildCostSection(bill, region, words),
    bill.unpricedTables ? escapeMarkdown(words.unpriced(bill.unpricedTables.join(", "))) : "",
  ];
}

function buildCapacitySection({ lines }: Bill, tables: TableSummary[], words: ReviewStrings): string[] {
  function describeConfiguredCapacity({ table, index, kind }: BillLine): string {
    if (kind === "LSI") return words.shared;
    const definition = tables.find(({ name }) => name === table)?.definition;
    const tableOrIndex = definition?.GlobalSecondaryIndexes?.find(({ IndexName }) => IndexName === index) ?? definition;
    const throughput = tableOrIndex?.ProvisionedThroughput;
    return throughput
      ? describeUnits({ readUnits: throughput.ReadCapacityUnits, writeUnits: throughput.WriteCapacityUnits })
      : words.onDemand;
  }
  const rows = lines.map((line) => [
    describeSource(line),
    describeConfiguredCapacity(line),
    ...[line.itemCount, line.readUnits, line.writeUnits].map(formatNumber),
  ]);
  return [`## ${words.capacity}`, words.capacityNote, formatTable(words.capacityColumns, rows, 3)];
}

function buildCostSection(
  { lines, requests, storage, total, prices }: Bill,
  region: Region,
  words: ReviewStrings,
): string[] {
  const listPlanCosts = ({ configured, onDemand, fixed, autoScaled }: PlanCosts) => [
    configured,
    onDemand,
    fixed,
    autoScaled,
  ];
  const rows = [
    ...lines.map((line) => [
      describeSource(line),
      ...[line.storage, ...listPlanCosts(line.throughput)].map(formatDollars),
    ]),
    [words.total, ...[storage, ...listPlanCosts(total)].map(formatDollars)],
  ];
  const perPattern = requests.map((request) => [
    request.failure ? `${request.name} (${words.fails})` : request.name,
    request.estimated ? `${describeUnits(request)} (${words.estimated})` : describeUnits(request),
    formatDollars(request.monthly),
  ]);
  return [
    `## ${words.cost}`,
    words.costNote(region, prices.asOf),
    formatTable(words.costColumns, rows, 5),
    perPattern.length > 0 ? formatTable(words.requestColumns, perPattern, 2) : "",
  ];
}

/** A pattern of one request is shown with its parameter values, so that it can be run. Any other keeps its placeholders. */
function buildRequestSection(patterns: Pattern[], filledPatterns: FilledPattern[], words: ReviewStrings): string[] {
  const requests = patterns.flatMap((pattern, patternIndex) => {
    const heading = `### ${escapeMarkdown(pattern.name)}`;
    if (!pattern.shards && !pattern.nextSteps?.length) {
      return [heading, formatCodeBlock(printCli(filledPatterns[patternIndex] as FilledPattern), "sh")];
    }
    const steps = listSteps(pattern).flatMap((step, index) => [
      [words.step(index + 1), step.forEach && words.forEach(step.forEach), step.shards && words.shards(step.shards)]
        .filter(Boolean)
        .join(" · "),
      formatCodeBlock(printCli(step), "sh"),
    ]);
    return [heading, ...steps];
  });
  return patterns.length > 0 ? [`## ${words.requests}`, ...requests] : [];
}
