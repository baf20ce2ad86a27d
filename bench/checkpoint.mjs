// Measures saving and restoring a checkpoint, and a test's first write after a restore, which clones the table.
import { open } from "../dist/package/node/index.js";
import { generateTable } from "./large-table.mjs";
import { formatNumber, printTable } from "./report.mjs";
import { computeMedian, measureDuration } from "./timing.mjs";

const TableName = "Orders";
const ROUND_COUNT = 200;
const WRITES_PER_ROUND = 20;

async function measureCheckpoint(itemCount) {
  const db = await open();
  await generateTable(db, TableName, itemCount, 256);
  const putItem = (index) => db.put({ TableName, Item: { pk: { S: `new#${index}` }, sk: { S: "s" } } });
  const samples = { save: [], restore: [], firstWrite: [] };
  for (let round = 0; round < ROUND_COUNT; round++) {
    samples.save.push(await measureDuration(() => db.saveCheckpoint()));
    samples.firstWrite.push(await measureDuration(() => putItem(0)));
    for (let index = 1; index < WRITES_PER_ROUND; index++) await putItem(index);
    samples.restore.push(await measureDuration(() => db.restoreCheckpoint()));
  }
  await db.close();
  return [formatNumber(itemCount), ...Object.values(samples).map((ms) => `${formatNumber(computeMedian(ms))} ms`)];
}

export async function runBenchmark() {
  const rows = [await measureCheckpoint(1000), await measureCheckpoint(100_000)];
  printTable("Checkpoints in Node.js", ["Items", "Save", "Restore (target: under 1 ms)", "Next PutItem"], rows);
}
