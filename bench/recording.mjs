// Measures the time that a recording adds to `db.call`, against a second database that is not recorded.
import { open } from "../dist/package/node/index.js";
import { compareClients } from "./compare.mjs";
import { formatNumber, printTable } from "./report.mjs";
import { Workload } from "./workload.mjs";

export async function runBenchmark({ quick }) {
  // Small items make the fastest calls, so the overhead is at its largest.
  const workload = new Workload({ shape: "small", itemCount: quick ? 1000 : 10_000, hasGsi: true });
  const databases = [await open(), await open()];
  const clients = databases.map((db) => (operation, request) => db.call(operation, request));
  const { result } = await databases[1].recordRequests(() => compareClients(workload, clients));
  for (const db of databases) await db.close();
  const cells = Object.values(result).map(
    ([plain, recorded]) => `${Math.round(100 * (recorded / plain - 1))}% (${formatNumber(recorded)} µs)`,
  );
  printTable(
    "db.call in Node.js: overhead of recording",
    ["Data", ...Object.keys(result)],
    [[workload.label, ...cells]],
  );
}
