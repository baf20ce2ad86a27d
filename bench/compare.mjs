// Times databases on one workload, in alternating rounds, and checks that their responses are equal.
// It runs in Node.js and in a browser. A client is a function `(operation, request) => Promise<response>`.
import { computeMedian, measureDuration } from "./timing.mjs";

const WARM_UP_ROUNDS = 3;
const MEASURED_ROUNDS = 7;

/** Returns `value` as JSON with each object's members sorted by name, so that equal values give equal text. */
function toCanonicalJson(value) {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

/**
 * Returns the response to `request` as text that can be compared between databases. For a Scan that is the sorted
 * items of all pages, because each database scans in the order of its own hash function.
 */
async function fetchCanonicalResponse(call, operation, request) {
  if (operation !== "Scan") return toCanonicalJson(await call(operation, request));
  const items = [];
  let ExclusiveStartKey;
  do {
    const page = await call(operation, { ...structuredClone(request), ExclusiveStartKey });
    items.push(...page.Items.map(toCanonicalJson));
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
  return items.sort().join();
}

/**
 * Returns, for each operation of `workload`, each client's median time per call in microseconds.
 * `measure(task, clientIndex)` runs one round and returns its time in milliseconds.
 */
export async function compareClients(workload, clients, measure = measureDuration) {
  for (const call of clients) await workload.loadTable(call);
  const results = {};
  for (const [operation, { callsPerRound, buildRequest }] of Object.entries(workload.operations)) {
    const samples = clients.map(() => []);
    for (let round = 0; round < WARM_UP_ROUNDS + MEASURED_ROUNDS; round++) {
      for (const [clientIndex, call] of clients.entries()) {
        const requests = Array.from({ length: callsPerRound }, (_, i) => buildRequest(round * callsPerRound + i));
        const durationMs = await measure(async () => {
          for (const request of requests) await call(operation, request);
        }, clientIndex);
        if (round >= WARM_UP_ROUNDS) samples[clientIndex].push((durationMs * 1000) / callsPerRound);
      }
    }
    for (let i = 0; i < (operation === "Scan" ? 1 : 10); i++) {
      const responses = await Promise.all(
        clients.map((call) => fetchCanonicalResponse(call, operation, buildRequest(i))),
      );
      if (new Set(responses).size > 1) {
        const excerpts = responses.map((response) => response.slice(0, 300)).join("\n");
        throw new Error(`The responses to ${operation} on ${workload.label} differ:\n${excerpts}`);
      }
    }
    results[operation] = samples.map(computeMedian);
  }
  for (const call of clients) await call("DeleteTable", { TableName: workload.tableName });
  return results;
}
