// Compares `dynascope serve` with dynalite's server. Each runs in its own process.
import { setTimeout as sleep } from "node:timers/promises";
import { compareClients } from "./compare.mjs";
import { formatNumber, printComparison } from "./report.mjs";
import { buildNodeCommand, SERVE_COMMAND, startServer } from "./server-process.mjs";
import { computeMedian } from "./timing.mjs";
import { createWorkloads } from "./workload.mjs";

const SERVER_COMMANDS = [
  SERVE_COMMAND,
  buildNodeCommand("node_modules/dynalite/cli.js", "--host=127.0.0.1", "--createTableMs=0", "--deleteTableMs=0"),
];

export async function runBenchmark({ quick }) {
  const results = {};
  const startupSamples = SERVER_COMMANDS.map(() => []);
  for (const workload of createWorkloads(quick)) {
    const servers = [];
    try {
      for (const [index, command] of SERVER_COMMANDS.entries()) {
        const server = await startServer(command);
        servers.push(server);
        startupSamples[index].push(server.startupMs);
        // Background compilation in this server would slow down whatever is timed next.
        await sleep(1500);
      }
      const clients = servers.map(({ call }) => call);
      results[workload.label] = await compareClients(workload, clients);
    } finally {
      await Promise.all(servers.map((server) => server.stop()));
    }
  }
  printComparison("dynascope serve: times faster than dynalite's server", results);
  const [ownMs, peerMs] = startupSamples.map(computeMedian);
  console.log(`\nFirst response after starting: ${formatNumber(ownMs)} ms (dynalite: ${formatNumber(peerMs)} ms).`);
}
