// Compares this build with an earlier one, in alternating rounds. $RELEASE is the directory of its built package.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { compareClients } from "./compare.mjs";
import { prepareExportImport, prepareSpreadsheetImport } from "./imports.mjs";
import { generateTable } from "./large-table.mjs";
import { formatNumber, printComparison, printTable } from "./report.mjs";
import { resolveProjectPath, startServer } from "./server-process.mjs";
import { computeMedian, measureDuration } from "./timing.mjs";
import { createWorkloads } from "./workload.mjs";

const TITLE = "Against an earlier release";

async function loadPackage(directory) {
  const { open } = await import(pathToFileURL(resolve(directory, "dist/package/node/index.js")));
  return { open, serveCommand: [process.execPath, resolve(directory, "dist/package/node/cli.js"), "serve"] };
}

function prepareServerStart({ serveCommand }) {
  return async () => {
    const server = await startServer(serveCommand);
    await server.stop();
    return server.startupMs;
  };
}

async function prepareScript({ open }) {
  const db = await open();
  await generateTable(db, "Orders", 1000, 200);
  const buildCommand = (_, i) =>
    `aws dynamodb put-item --table-name Orders --item '{"pk":{"S":"${i}"},"sk":{"S":"s"}}'`;
  const script = Array.from({ length: 1000 }, buildCommand).join("\n");
  return () => db.run(script);
}

function prepareGeneration({ open }, itemCount) {
  return async () => {
    const db = await open();
    await generateTable(db, "Large", itemCount, 1024);
    await db.close();
  };
}

/** Returns a function that prepares the task of `prepare`, and makes it return its own duration. */
const addTiming = (prepare) => async (build) => {
  const task = await prepare(build);
  return () => measureDuration(task);
};

/** Returns each job's name, its number of rounds, and a function that prepares a task which returns a time in ms. */
function listJobs(quick) {
  const rowCount = quick ? 10_000 : 100_000;
  const itemCount = 10 * rowCount;
  const rows = `${rowCount.toLocaleString("en")} rows`;
  return [
    ["serve, first response", 11, prepareServerStart],
    ["run, 1,000 CLI commands", 11, addTiming(prepareScript)],
    [`Import, CSV, ${rows}`, 5, addTiming(({ open }) => prepareExportImport(open, rowCount, "csv"))],
    [`Import, a spreadsheet's CSV, ${rows}`, 5, addTiming(({ open }) => prepareSpreadsheetImport(open, rowCount))],
    // A second round would reuse the memory of the first.
    [
      `Generating ${itemCount.toLocaleString("en")} items of 1 KB`,
      1,
      addTiming((build) => prepareGeneration(build, itemCount)),
    ],
  ];
}

async function compareCalls(builds) {
  const results = {};
  for (const workload of createWorkloads(true)) {
    const databases = await Promise.all(builds.map(({ open }) => open()));
    const clients = databases.map((db) => (operation, request) => db.call(operation, request));
    results[workload.label] = await compareClients(workload, clients);
    await Promise.all(databases.map((db) => db.close()));
  }
  return results;
}

export async function runBenchmark({ quick }) {
  if (!process.env.RELEASE) {
    console.log(
      `\n## ${TITLE}\n\nSkipped: set RELEASE to the directory of its package, such as node_modules/dynascope.`,
    );
    return;
  }
  const builds = [await loadPackage(resolveProjectPath(".")), await loadPackage(process.env.RELEASE)];
  printComparison(`${TITLE}: times faster in db.call`, await compareCalls(builds));

  const rows = [];
  for (const [name, roundCount, prepare] of listJobs(quick)) {
    const tasks = [];
    for (const build of builds) tasks.push({ measure: await prepare(build), samples: [] });
    for (let round = 0; round < roundCount; round++) {
      for (const { measure, samples } of tasks) samples.push(await measure());
    }
    const [ownMs, releaseMs] = tasks.map(({ samples }) => computeMedian(samples));
    rows.push([name, formatNumber(ownMs), formatNumber(releaseMs), `${(releaseMs / ownMs).toFixed(1)}×`]);
  }
  printTable(`${TITLE}: other jobs`, ["Job", "This build, ms", "The release, ms", "Times faster"], rows);
}
