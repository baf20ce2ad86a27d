import type { Step } from "../../../jsbridge/client/index.ts";
import type { CreateTableRequest, Item, Settings } from "../../../jsbridge/contract/index.ts";
import { buildTableSteps } from "../../../jsbridge/files/index.ts";
import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  type SampleByName,
} from "../../../jsbridge/samples/index.ts";
import type { TourName } from "../../strings/tour-titles.ts";
import type { StepName } from "../../strings/tours.ts";
import {
  type Expectation,
  hasOnlyLastFailed,
  hasReturned,
  hasSucceeded,
  isThrottled,
  listSplits,
  type Observation,
} from "./expectations.ts";

type ShopSample = SampleByName<"shop">;

export interface TourStep {
  /** Milliseconds to advance the clock by before running `text`. */
  advanceMs?: number;
  /** Whether to release the pending writes before running `text`. */
  release?: boolean;
  /** The AWS CLI commands to run. */
  text: string;
  /** Checks the claims of the step's explanation. */
  isExpected: Expectation;
}

export interface TourDefinition<StepName extends string = string> {
  settings: Settings;
  setup: Step[];
  steps: Record<StepName, TourStep>;
}

type NamedTour<Name extends TourName> = TourDefinition<StepName<Name> & string>;

const KB = 1024;
const MINUTE_MS = 60_000;

const formatCommand = (...args: [string, ...string[]]) => createCliRequest(...args).text;
const quoteJson = (item: Item) => `'${JSON.stringify(item)}'`;
const createRange = (length: number, from = 1) => Array.from({ length }, (_, offset) => from + offset);
const createPadding = (bytes: number) => ({ S: "lorem ipsum ".repeat(bytes / 12) });
const buildThroughput = (ReadCapacityUnits: number, WriteCapacityUnits: number) => ({
  ProvisionedThroughput: { ReadCapacityUnits, WriteCapacityUnits },
});

function buildArticlesTable(definition: Partial<CreateTableRequest>, items: Item[]): Step[] {
  const base = {
    TableName: "Articles",
    KeySchema: buildKeySchema("Id"),
    AttributeDefinitions: buildAttributeDefinitions({ Id: "S" }),
  };
  return buildTableSteps({ definition: { ...base, ...definition }, items });
}

const buildArticleKey = (id: number) => ({ Id: { S: `A${id}` } });
const buildArticle = (id: number, bytes: number) => ({
  ...buildArticleKey(id),
  Topic: { S: "news" },
  Body: createPadding(bytes),
});

function defineThrottlingTour(): NamedTour<"throttling"> {
  const query = formatCommand(
    "query --table-name Articles",
    `--key-condition-expression "Id = :id"`,
    `--expression-attribute-values '{":id": {"S": "A1"}}'`,
  );
  return {
    settings: {},
    setup: buildArticlesTable(
      buildThroughput(1, 1),
      createRange(300).map((id) => buildArticle(id, 10 * KB)),
    ),
    steps: {
      query: { text: query, isExpected: (actual) => hasReturned(actual, 1) && actual.layout.read.perSecond === 1 },
      scan: {
        text: formatCommand("scan --table-name Articles --consistent-read"),
        isExpected: (actual) => isThrottled(actual, "Provisioned") && actual.trace.readUnits > 0,
      },
      queryAgain: { text: query, isExpected: (actual) => isThrottled(actual, "Provisioned") },
      wait: { text: query, advanceMs: 5 * MINUTE_MS, isExpected: hasSucceeded },
    },
  };
}

function defineBackPressureTour(): NamedTour<"backPressure"> {
  const put = formatCommand("put-item --table-name Articles", `--item '{"Id": {"S": "A2"}, "Topic": {"S": "news"}}'`);
  return {
    settings: {},
    setup: buildArticlesTable(
      {
        ...buildThroughput(100, 100),
        AttributeDefinitions: buildAttributeDefinitions({ Id: "S", Topic: "S" }),
        GlobalSecondaryIndexes: [
          { ...buildIndexDefinition("ByTopic", buildKeySchema("Topic", "Id"), "ALL"), ...buildThroughput(1, 1) },
        ],
      },
      [buildArticle(1, 200 * KB)],
    ),
    steps: {
      move: {
        text: formatCommand(
          "update-item --table-name Articles",
          `--key ${quoteJson(buildArticleKey(1))} --update-expression "SET Topic = :t"`,
          `--expression-attribute-values '{":t": {"S": "sport"}}'`,
        ),
        isExpected: (actual) => hasSucceeded(actual) && (actual.layout.globalIndexes.ByTopic?.write.balance ?? 0) < 0,
      },
      put: { text: put, isExpected: ({ trace }) => trace.throttles.some(({ backPressure }) => backPressure) },
      wait: { text: put, advanceMs: 2 * MINUTE_MS, isExpected: hasSucceeded },
    },
  };
}

function defineHotKeyTour(): NamedTour<"hotKey"> {
  const formatLike = (id: number) =>
    formatCommand(
      `update-item --table-name Articles --key 'Id={S=A${id}}'`,
      `--update-expression "ADD Likes :n" --expression-attribute-values '{":n": {"N": "1"}}'`,
    );
  return {
    settings: {},
    setup: buildArticlesTable({ BillingMode: "PAY_PER_REQUEST" }, [
      buildArticle(1, 390 * KB),
      ...createRange(7, 2).map((id) => buildArticle(id, KB / 2)),
    ]),
    steps: {
      like: { text: formatLike(1), isExpected: (actual) => hasSucceeded(actual) && actual.status.clock === "manual" },
      more: { text: [1, 1, 1].map(formatLike).join("\n"), isExpected: (actual) => isThrottled(actual, "KeyRange") },
      other: { text: formatLike(2), isExpected: hasSucceeded },
      wait: { text: formatLike(1), advanceMs: 1000, isExpected: hasSucceeded },
    },
  };
}

const computeLevel = (hour: number) => (hour * 37) % 100;
const buildReading = (device: string, hour: number): Item => ({
  Device: { S: device },
  Hour: { N: String(hour) },
  Level: { N: String(computeLevel(hour)) },
});

/**
 * Returns the setup and commands for a Readings table. With partitions limited to a few hundred bytes, a few small items
 * fill one as millions would fill a real partition.
 */
function createReadingsFixture(definition: Partial<CreateTableRequest>) {
  const formatPut = (device: string, hour: number) =>
    formatCommand(
      `put-item --table-name Readings --item 'Device={S=${device}},Hour={N=${hour}},Level={N=${computeLevel(hour)}}'`,
    );
  const setup = buildTableSteps({
    definition: {
      TableName: "Readings",
      KeySchema: buildKeySchema("Device", "Hour"),
      AttributeDefinitions: buildAttributeDefinitions({ Device: "S", Hour: "N" }),
      BillingMode: "PAY_PER_REQUEST",
      ...definition,
    },
    items: ["D1", "D2", "D3"].flatMap((device) => createRange(3).map((hour) => buildReading(device, hour))),
  });
  const query = formatCommand(
    "query --table-name Readings",
    `--key-condition-expression "Device = :d"`,
    `--expression-attribute-values '{":d": {"S": "D1"}}'`,
  );
  return {
    setup,
    query,
    formatPuts: (device: string, hours: number[]) => hours.map((hour) => formatPut(device, hour)).join("\n"),
  };
}

function defineSplitsTour(): NamedTour<"splits"> {
  const { setup, query, formatPuts } = createReadingsFixture({});
  return {
    settings: { limits: { initialPartitions: 1, partitionBytes: 200 } },
    setup,
    steps: {
      grow: {
        text: formatPuts("D1", [4]),
        isExpected: (actual) => listSplits(actual).length === 1 && actual.layout.partitions.length === 2,
      },
      growOneKey: {
        text: formatPuts("D1", createRange(7, 5)),
        isExpected: (actual) => listSplits(actual).some(({ insideCollection }) => insideCollection),
      },
      query: { text: query, isExpected: (actual) => hasSucceeded(actual) && actual.trace.partitions.length > 1 },
    },
  };
}

function defineCollectionLimitTour(): NamedTour<"collectionLimit"> {
  const { setup, query, formatPuts } = createReadingsFixture({
    AttributeDefinitions: buildAttributeDefinitions({ Device: "S", Hour: "N", Level: "N" }),
    LocalSecondaryIndexes: [buildIndexDefinition("ByLevel", buildKeySchema("Device", "Level"), "KEYS_ONLY")],
  });
  return {
    settings: { limits: { initialPartitions: 1, partitionBytes: 400, itemCollectionBytes: 400 } },
    setup,
    steps: {
      fill: {
        text: formatPuts("D1", createRange(7, 4)),
        isExpected: (actual) =>
          hasOnlyLastFailed(actual) && actual.error?.name === "ItemCollectionSizeLimitExceededException",
      },
      query: { text: query, isExpected: hasSucceeded },
      shrink: {
        text: formatCommand("delete-item --table-name Readings", `--key '{"Device": {"S": "D1"}, "Hour": {"N": "1"}}'`),
        isExpected: hasSucceeded,
      },
    },
  };
}

function defineStaleReadsTour(shop: ShopSample): NamedTour<"staleReads"> {
  const key = { UserId: { S: "U002" }, Date: { S: "2025-01-10" } };
  const queryIndex = shop.examples.ordersOfDay.text;
  return {
    settings: { hold: true },
    setup: buildTableSteps(shop.tables[0]),
    steps: {
      put: {
        text: formatCommand("put-item --table-name Orders", `--item ${quoteJson({ ...key, Amount: { N: "250" } })}`),
        isExpected: (actual) => hasSucceeded(actual) && actual.status.hold,
      },
      queryIndex: { text: queryIndex, isExpected: (actual) => hasReturned(actual, 3) && actual.trace.lagging === true },
      eventual: {
        text: formatCommand("get-item --table-name Orders", `--key ${quoteJson(key)}`),
        isExpected: (actual) => hasReturned(actual, 0) && actual.trace.lagging === true,
      },
      strong: {
        text: formatCommand("get-item --table-name Orders", `--key ${quoteJson(key)} --consistent-read`),
        isExpected: (actual) => hasReturned(actual, 1),
      },
      release: {
        text: queryIndex,
        release: true,
        isExpected: (actual) => hasReturned(actual, 4) && !actual.trace.lagging,
      },
    },
  };
}

function defineBackfillTour(shop: ShopSample): NamedTour<"backfill"> {
  const Create = buildIndexDefinition("ByStatus", buildKeySchema("Status", "Date"), "KEYS_ONLY");
  const findIndex = ({ layout }: Observation) => layout.table.indexes.find(({ name }) => name === Create.IndexName);
  const query = formatCommand(
    "query --table-name Orders --index-name ByStatus",
    `--key-condition-expression "#s = :s"`,
    `--expression-attribute-names '{"#s": "Status"}'`,
    `--expression-attribute-values '{":s": {"S": "paid"}}'`,
  );
  return {
    settings: { lagMs: 5 * MINUTE_MS },
    setup: buildTableSteps(shop.tables[0]),
    steps: {
      add: {
        text: formatCommand(
          "update-table --table-name Orders",
          "--attribute-definitions AttributeName=Status,AttributeType=S AttributeName=Date,AttributeType=S",
          `--global-secondary-index-updates '${JSON.stringify([{ Create }])}'`,
        ),
        isExpected: (actual) => hasSucceeded(actual) && findIndex(actual)?.status === "CREATING",
      },
      early: {
        text: query,
        advanceMs: 5 * MINUTE_MS,
        isExpected: (actual) => hasOnlyLastFailed(actual) && findIndex(actual)?.status === "BACKFILLING",
      },
      done: {
        text: query,
        advanceMs: 5 * MINUTE_MS,
        isExpected: (actual) => hasSucceeded(actual) && findIndex(actual)?.itemCount === actual.layout.table.itemCount,
      },
    },
  };
}

/** Each tour demonstrates one DynamoDB behaviour, using only ordinary requests and engine settings. */
export const tourDefinitions = {
  throttling: defineThrottlingTour,
  backPressure: defineBackPressureTour,
  hotKey: defineHotKeyTour,
  staleReads: defineStaleReadsTour,
  backfill: defineBackfillTour,
  splits: defineSplitsTour,
  collectionLimit: defineCollectionLimitTour,
} satisfies { [Name in TourName]: (shop: ShopSample) => NamedTour<Name> };
