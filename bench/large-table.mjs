// Generates a large table, and compares GetItem on it with GetItem on a small one. It runs in Node.js and in a browser.
import { computeMedian, measureDuration } from "./timing.mjs";

const CALLS_PER_ROUND = 1000;

export async function generateTable(db, table, count, itemBytes) {
  await db.createTable({
    TableName: table,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: ["pk", "sk"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
    KeySchema: [
      { AttributeName: "pk", KeyType: "HASH" },
      { AttributeName: "sk", KeyType: "RANGE" },
    ],
  });
  const attributes = [
    { name: "team", type: "S", template: "team#{1..50}" },
    { name: "score", type: "N", template: "{1..1000}" },
  ];
  await db.apply([{ generate: { table, count, seed: 1, itemBytes, attributes } }]);
}

/** Returns the first key of each Scan segment. Keys from the whole table keep lookups out of the CPU cache. */
async function sampleKeys(db, TableName, segmentCount) {
  const keys = [];
  for (let Segment = 0; Segment < segmentCount; Segment++) {
    const page = await db.scan({
      TableName,
      Segment,
      TotalSegments: segmentCount,
      Limit: 1,
      ProjectionExpression: "pk, sk",
    });
    keys.push(...page.Items);
  }
  return keys;
}

/** `open` opens an empty database. The large table has `itemCount` items of 1 KB, and the small one has 1,000. */
export async function measureLargeTable(open, itemCount) {
  const db = await open();
  await generateTable(db, "Small", 1000, 1024);
  const generateMs = await measureDuration(() => generateTable(db, "Large", itemCount, 1024));

  const tables = [];
  for (const TableName of ["Small", "Large"]) {
    tables.push({ TableName, keys: await sampleKeys(db, TableName, 20_000), samples: [] });
  }
  for (let round = 0; round < 15; round++) {
    for (const { TableName, keys, samples } of tables) {
      const durationMs = await measureDuration(async () => {
        for (let i = 0; i < CALLS_PER_ROUND; i++) {
          await db.call("GetItem", { TableName, Key: keys[((round * CALLS_PER_ROUND + i) * 7919) % keys.length] });
        }
      });
      samples.push((durationMs * 1000) / CALLS_PER_ROUND);
    }
  }
  const [smallMicroseconds, largeMicroseconds] = tables.map(({ samples }) => computeMedian(samples));
  return { generateSeconds: generateMs / 1000, smallMicroseconds, largeMicroseconds };
}
