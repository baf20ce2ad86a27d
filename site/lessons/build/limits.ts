import { buildTableSteps } from "../../../jsbridge/files/index.ts";
import { type Client, open } from "../../../jsbridge/index.ts";
import { sumBy } from "../../panes/common/load-view-model.ts";
import { formatBytes, formatUnits } from "../../strings/format.ts";
import type { Figures } from "../lesson.ts";
import { provisionedArticles } from "../tables.ts";

const { TableName } = provisionedArticles.definition;

/** Finds the largest power-of-two item size that consumes one write unit, and the largest that consumes one read unit. */
async function measureBlockSizes(db: Client): Promise<Figures> {
  const sizes: Figures = {};
  const Key = { Id: { S: "x" } };
  for (let bytes = 64; bytes <= 65_536; bytes *= 2) {
    const write = await db.trace("PutItem", {
      TableName,
      Item: { ...Key, B: { S: "x".repeat(bytes - "IdxB".length) } },
    });
    const read = await db.trace("GetItem", { TableName, Key, ConsistentRead: true });
    if (write.trace.writeUnits === 1) sizes.writeBlock = formatBytes(bytes);
    if (read.trace.readUnits === 1) sizes.readBlock = formatBytes(bytes);
  }
  return sizes;
}

/** Measures DynamoDB's limits on the engine, so that the lessons' text cannot disagree with it. */
export async function measureLimits(): Promise<Figures> {
  const db = await open();
  await db.apply(buildTableSteps(provisionedArticles));
  const [partition] = (await db.layout(TableName)).partitions;
  const { trace: page } = await db.trace("Scan", { TableName, Select: "COUNT" });
  const { limits } = await db.ask("status", {});
  const blockSizes = await measureBlockSizes(db);
  await db.close();
  return {
    ...blockSizes,
    // Rounded, because a page's size limit is metered slightly differently from the sum of its item sizes.
    page: `${Math.round(sumBy(page.partitions, ({ bytes }) => bytes) / 2 ** 20)} MB`,
    partitionSize: formatBytes(limits.partitionBytes),
    collectionSize: formatBytes(limits.itemCollectionBytes),
    partitionReads: formatUnits({ readUnits: partition?.read.perSecond }),
    partitionWrites: formatUnits({ writeUnits: partition?.write.perSecond }),
  };
}
