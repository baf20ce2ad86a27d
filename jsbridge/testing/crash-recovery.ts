import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { createHttpClient } from "./http-clients.ts";
import { buildNotesTable } from "./notes-table.ts";

/** How many times a test kills the server. For a longer run, use `KILLS=70 make test-unit test-worker`. */
export const KILL_COUNT = Number(process.env.KILLS ?? 4);
const WRITER_COUNT = 4;
const LARGE_ITEM_COUNT = 3;

export interface KillableServer {
  endpoint: string;
  kill(): Promise<void>;
}

/**
 * Kills and restarts a server after seeded delays while several writers send transactions, and returns the number of
 * committed transactions. Each transaction adds one item and overwrites three large ones with its sequence number,
 * which also makes snapshots frequent. After every restart, each writer's items must reflect exactly its last
 * acknowledged transaction or the one that was in flight.
 */
export async function assertSurvivesKills(startServer: () => Promise<KillableServer>): Promise<number> {
  const acknowledged = Array(WRITER_COUNT).fill(0);
  let server = await startServer();
  try {
    await createHttpClient(server.endpoint).call("CreateTable", buildNotesTable());
    for (const delayMs of fc.sample(fc.noBias(fc.integer({ min: 20, max: 400 })), { seed: 8, numRuns: KILL_COUNT })) {
      const writers = acknowledged.map((_, writer) => writeUntilKilled(server.endpoint, writer, acknowledged));
      await Promise.all([...writers, sleep(delayMs).then(server.kill)]);
      server = await startServer();
      await assertTransactionsStored(server.endpoint, acknowledged);
    }
  } finally {
    await server.kill();
  }
  return acknowledged.reduce((sum, count) => sum + count);
}

async function writeUntilKilled(endpoint: string, writer: number, acknowledged: number[]): Promise<void> {
  for (;;) {
    const sequenceNumber = acknowledged[writer] + 1;
    const createPutAction = (id: string, text: string) => ({
      Put: {
        TableName: "Notes",
        Item: { id: { S: `${writer}/${id}` }, sequenceNumber: { N: `${sequenceNumber}` }, text: { S: text } },
      },
    });
    const parts = Array.from({ length: LARGE_ITEM_COUNT }, (_, part) =>
      createPutAction(`part/${part}`, "x".repeat(20_000)),
    );
    try {
      await createHttpClient(endpoint).call("TransactWriteItems", {
        TransactItems: [...parts, createPutAction(`entry/${sequenceNumber}`, "")],
      });
    } catch (error) {
      // `fetch` rejects with a TypeError when the connection fails.
      if (error.name === "TypeError") return;
      throw error;
    }
    acknowledged[writer] = sequenceNumber;
  }
}

/** Asserts that no transaction is lost or partial, and updates `acknowledged` to the stored sequence numbers. */
async function assertTransactionsStored(endpoint: string, acknowledged: number[]): Promise<void> {
  const items = [];
  let ExclusiveStartKey: unknown;
  do {
    const page = await createHttpClient(endpoint).call("Scan", { TableName: "Notes", ExclusiveStartKey });
    items.push(...page.Items);
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);

  for (const [writer, lastAcknowledged] of acknowledged.entries()) {
    const getSequenceNumbers = (kind) =>
      items.filter(({ id }) => id.S.startsWith(`${writer}/${kind}`)).map((item) => Number(item.sequenceNumber.N));
    const entries = getSequenceNumbers("entry").sort((a, b) => a - b);
    expect([lastAcknowledged, lastAcknowledged + 1]).toContain(entries.length);
    expect(entries).toEqual(entries.map((_, index) => index + 1));
    expect(getSequenceNumbers("part")).toEqual(entries.length > 0 ? Array(LARGE_ITEM_COUNT).fill(entries.length) : []);
    acknowledged[writer] = entries.length;
  }
}
