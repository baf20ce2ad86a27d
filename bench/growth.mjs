// Times the tasks that no other benchmark covers, at a typical size and at ten times that size. A ratio above ten
// means that the task scales worse than linearly. Each `prepare…` function takes a size and returns the task to time.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { open } from "../dist/package/node/index.js";
import { prepareExportImport, prepareSpreadsheetImport } from "./imports.mjs";
import { generateTable } from "./large-table.mjs";
import { formatNumber, printTable } from "./report.mjs";
import { computeMedian, measureDuration } from "./timing.mjs";

const TableName = "Orders";
const temporaryDirectory = mkdtempSync(join(tmpdir(), "dynascope-bench-"));
const buildArray = (length, buildElement) => Array.from({ length }, (_, i) => buildElement(i));
const buildKey = (i) => ({ pk: { S: `new#${i}` }, sk: { S: "s" } });

/** These are closed after each task, so that their memory does not affect the next. */
const openDatabases = [];

async function openWithItems(count, options) {
  const db = await open(options);
  openDatabases.push(db);
  await generateTable(db, TableName, count, 200);
  return db;
}

/** Each run calls `operation` on a new copy of a table of `size` items. */
const prepareOnCopy = (operation) => async (size) => {
  const db = await openWithItems(size);
  return async () => {
    const copy = await db.copy();
    await operation(copy);
    await copy.close();
  };
};

/** Each run calls `operation` with `size`, on a table of 1,000 items. */
const prepareWithSize = (operation) => async (size) => {
  const db = await openWithItems(1000);
  return () => operation(db, size);
};

const ADD_INDEX_REQUEST = {
  TableName,
  AttributeDefinitions: [{ AttributeName: "team", AttributeType: "S" }],
  GlobalSecondaryIndexUpdates: [
    {
      Create: {
        IndexName: "ByTeam",
        KeySchema: [{ AttributeName: "team", KeyType: "HASH" }],
        Projection: { ProjectionType: "ALL" },
      },
    },
  ],
};

async function runSimulation(db, seconds) {
  const request = JSON.stringify({ TableName, Item: buildKey(0) });
  await db.ask("startSimulation", {
    seconds,
    loads: [{ name: "Put", operation: "PutItem", request, perSecond: 10_000, keys: { kind: "zipf" } }],
  });
  let step;
  do {
    step = await db.ask("stepSimulation", {});
  } while (!step.report);
}

async function preparePersistentPut(size) {
  const db = await openWithItems(size, { storage: mkdtempSync(join(temporaryDirectory, "put-")) });
  let putCount = 0;
  return () => {
    putCount++;
    return db.put({ TableName, Item: buildKey(putCount) });
  };
}

async function prepareReopen(size) {
  const storage = mkdtempSync(join(temporaryDirectory, "reopen-"));
  const db = await openWithItems(size, { storage });
  await db.close();
  return async () => {
    const reopened = await open({ storage });
    await reopened.close();
  };
}

async function prepareUndo(size) {
  const db = await openWithItems(size, { undoBytes: 1 << 20 });
  return async () => {
    await db.ask("mark", {});
    await db.put({ TableName, Item: buildKey(0) });
    await db.ask("undo", {});
  };
}

async function prepareSdkGet(size) {
  const client = new DynamoDBClient((await openWithItems(size)).sdkConfig);
  return () => client.send(new GetItemCommand({ TableName, Key: buildKey(0) }));
}

const buildUpdate = (i) => ({ Statement: `UPDATE Orders SET n = ${i} WHERE pk = 'new#${i}' AND sk = 's'` });
const buildCommand = (i) => `aws dynamodb put-item --table-name Orders --item '${JSON.stringify(buildKey(i))}'`;

/** For each task: its typical size, the unit of that size, and the function that prepares it. */
const TASKS = {
  TransactWriteItems: [
    10,
    "actions",
    prepareWithSize((db, size) =>
      db.call("TransactWriteItems", {
        TransactItems: buildArray(size, (i) => ({ Put: { TableName, Item: buildKey(i) } })),
      }),
    ),
  ],
  ExecuteTransaction: [
    10,
    "statements",
    async (size) => {
      const db = await openWithItems(1000);
      await db.apply([{ load: TableName, items: buildArray(size, buildKey) }]);
      return () => db.call("ExecuteTransaction", { TransactStatements: buildArray(size, buildUpdate) });
    },
  ],
  "PartiQL SELECT as a Scan": [
    400,
    "items",
    prepareOnCopy((db) => db.call("ExecuteStatement", { Statement: "SELECT * FROM Orders WHERE score < 100" })),
  ],
  "Traced Scan": [400, "items", prepareOnCopy((db) => db.trace("Scan", { TableName }))],
  "run, CLI commands": [
    100,
    "commands",
    prepareWithSize((db, size) => db.run(buildArray(size, buildCommand).join("\n"))),
  ],
  "GetItem through the AWS SDK": [10_000, "items", prepareSdkGet],
  Layout: [10_000, "items", prepareOnCopy((db) => db.layout(TableName))],
  "Backfill of a GSI": [10_000, "items", prepareOnCopy((db) => db.call("UpdateTable", ADD_INDEX_REQUEST))],
  "Import, CSV": [10_000, "items", (size) => prepareExportImport(open, size, "csv")],
  "Import, a spreadsheet's CSV into a new table": [10_000, "items", (size) => prepareSpreadsheetImport(open, size)],
  "Import, DynamoDB JSON": [10_000, "items", (size) => prepareExportImport(open, size, "dynamodb-json")],
  "Export, CSV": [10_000, "items", prepareOnCopy((db) => db.export({ format: "csv", table: TableName }))],
  "Export, workspace file": [10_000, "items", prepareOnCopy((db) => db.export({ format: "workspace" }))],
  Snapshot: [10_000, "items", prepareOnCopy((db) => db.snapshot())],
  "PutItem stored in a directory": [10_000, "items", preparePersistentPut],
  "Reopening a directory": [10_000, "items", prepareReopen],
  "A write and its undo": [10_000, "items", prepareUndo],
  "Simulate, 10,000 requests a second": [1800, "seconds", prepareWithSize(runSimulation)],
};

/** Runs `task` 3 to 200 times, for about a second, and returns its median duration in milliseconds. */
async function measureTask(task) {
  const samples = [];
  const startTime = performance.now();
  while (samples.length < 3 || (samples.length < 200 && performance.now() - startTime < 1000)) {
    samples.push(await measureDuration(task));
  }
  await Promise.all(openDatabases.map((db) => db.close()));
  openDatabases.length = 0;
  return computeMedian(samples);
}

export async function runBenchmark() {
  const rows = [];
  for (const [name, [size, unit, prepare]] of Object.entries(TASKS)) {
    const typicalMs = await measureTask(await prepare(size));
    const tenfoldMs = await measureTask(await prepare(10 * size));
    rows.push([
      name,
      `${size.toLocaleString("en")} ${unit}`,
      `${formatNumber(typicalMs)} ms`,
      `${formatNumber(tenfoldMs)} ms`,
      `${(tenfoldMs / typicalMs).toFixed(1)}×`,
    ]);
  }
  rmSync(temporaryDirectory, { recursive: true });
  printTable(
    "Other jobs, through the JS API in Node.js",
    ["Job", "Usual size", "Time", "At ten times the size", "Growth"],
    rows,
  );
}
