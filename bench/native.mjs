// Compares dynascope-server and `dynascope serve` with dynoxide's native server, which is $DYNOXIDE_SERVER or `dynoxide` on PATH.
// It reads each server's CPU time and memory from /proc, so it needs Linux.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { compareClients } from "./compare.mjs";
import { measureThroughput } from "./native-load.mjs";
import { formatNumber, printTable } from "./report.mjs";
import { resolveProjectPath, SERVE_COMMAND, startServer } from "./server-process.mjs";
import { computeMedian } from "./timing.mjs";
import { createWorkloads } from "./workload.mjs";

const CONNECTION_COUNT = 8;
const SAMPLE_COUNT = 5;

/** Returns each server's command by its name. The peer, if it is installed, is last. */
function findCommands() {
  const commands = { "dynascope-server": [resolveProjectPath(".cache/bin/dynascope-server")], serve: SERVE_COMMAND };
  const peerPath = process.env.DYNOXIDE_SERVER ?? "dynoxide";
  const { error } = spawnSync(peerPath, ["--version"]);
  if (!error) return { ...commands, dynoxide: [peerPath] };
  console.log(`\ndynoxide is skipped: cannot run ${peerPath}. Set DYNOXIDE_SERVER to the path of its executable.`);
  return commands;
}

/** Returns the user and system time of the threads of process `pid`, in milliseconds. */
function readCpuMs(pid) {
  const readThreadNs = (threadId) => Number.parseInt(readFileSync(`/proc/${pid}/task/${threadId}/schedstat`), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((totalNs, threadId) => totalNs + readThreadNs(threadId), 0) / 1e6;
}

function readResidentMb(pid) {
  return (/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;
}

/** Starts the servers one by one, and passes them to `task` once they are idle. */
async function withServers(commands, task) {
  const servers = [];
  try {
    for (const command of Object.values(commands)) {
      servers.push(await startServer(command));
      await sleep(command === SERVE_COMMAND ? 1500 : 100);
    }
    return await task(servers);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

/** Returns each server's CPU time per request for each operation, in microseconds. */
function compareCpuTimes(workload, servers) {
  const clients = servers.map(({ call }) => call);
  return compareClients(workload, clients, async (task, serverIndex) => {
    const { pid } = servers[serverIndex];
    const startMs = readCpuMs(pid);
    await task();
    // The kernel updates a thread's time when it stops running, and a collection may outlast the last response.
    await sleep(10);
    return readCpuMs(pid) - startMs;
  });
}

/** Returns each server's requests per second for each operation. */
async function compareThroughputs(workload, servers) {
  for (const { call } of servers) await workload.loadTable(call);
  const results = {};
  for (const [operation, { buildRequest }] of Object.entries(workload.operations)) {
    const requests = Array.from({ length: 3000 }, (_, i) => buildRequest(i));
    const load = { operation, requests, connectionCount: CONNECTION_COUNT, durationMs: 300 };
    const samples = servers.map(() => []);
    for (let round = 0; round < SAMPLE_COUNT; round++) {
      for (const [index, { port }] of servers.entries())
        samples[index].push(await measureThroughput({ port, ...load }));
    }
    results[operation] = samples.map(computeMedian);
  }
  return results;
}

/** Returns one row for each server. `formatCell` receives that server's figure and the peer's, if there is one. */
function buildRows(names, figuresByOperation, formatCell) {
  return names.map((name, index) => [
    name,
    ...Object.values(figuresByOperation).map((figures) =>
      formatCell(figures[index], name === "dynoxide" ? undefined : figures[names.indexOf("dynoxide")]),
    ),
  ]);
}

function formatFigure(figure, speedup) {
  return Number.isNaN(speedup) ? formatNumber(figure) : `${formatNumber(figure)} (${speedup.toFixed(1)}×)`;
}

export async function runBenchmark({ quick }) {
  if (!existsSync("/proc/self/schedstat")) return console.log("\nThe native servers are skipped: there is no /proc.");
  const commands = findCommands();
  const names = Object.keys(commands);
  const workloads = createWorkloads(quick);
  const operations = Object.keys(workloads[0].operations);

  const idleSamples = [];
  const cpuRows = [];
  for (const workload of workloads) {
    const cpuTimes = await withServers(commands, (servers) => {
      idleSamples.push(servers.map(({ pid, startupMs }) => ({ startupMs, residentMb: readResidentMb(pid) })));
      return compareCpuTimes(workload, servers);
    });
    const rows = buildRows(names, cpuTimes, (time, peerTime) => formatFigure(time, peerTime / time));
    cpuRows.push(...rows.map((row) => [workload.label, ...row]));
  }
  printTable(
    "Server CPU time per request, µs (times faster than dynoxide)",
    ["Data", "Server", ...operations],
    cpuRows,
  );

  const throughputs = await withServers(commands, (servers) => compareThroughputs(workloads[0], servers));
  printTable(
    `Requests per second on ${CONNECTION_COUNT} connections: ${workloads[0].label}`,
    ["Server", ...operations],
    buildRows(names, throughputs, (rate, peerRate) => formatFigure(rate, rate / peerRate)),
  );

  const formatMedian = (index, field) => formatNumber(computeMedian(idleSamples.map((sample) => sample[index][field])));
  printTable(
    "Start-up and idle memory",
    ["Server", "First response, ms", "Resident memory, MB"],
    names.map((name, index) => [name, formatMedian(index, "startupMs"), formatMedian(index, "residentMb")]),
  );
}
