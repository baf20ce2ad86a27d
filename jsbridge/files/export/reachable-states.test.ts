import fc from "fast-check";
import { expect, test } from "vitest";
import { withUnthrottledCopy } from "../../client/index.ts";
import { open } from "../../index.ts";
import { loadWorkspace, readWorkspace } from "../workspace/database.ts";
import { openShareFragment } from "../workspace/link.ts";
import { operations } from "./testing/operations.ts";

const runOptions = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 40) };
const label = { name: "Test" };

const exportBlob = async (db, format) => (await db.export({ format, ...label })).blob;

/** Returns the items, and the number of entries in each GSI. */
function readData(db) {
  return withUnthrottledCopy(db, async (copy) => {
    const [{ indexes }] = await copy.ask("tables", {});
    const globalIndexes = indexes.filter(({ kind }) => kind === "GSI");
    return {
      items: (await copy.scan({ TableName: "Things" })).Items,
      entryCounts: globalIndexes.map(({ name, itemCount }) => [name, itemCount]),
    };
  });
}

/** Returns the data, the workspace's tables, and the warm throughput that DescribeTable reports. */
async function readState(db) {
  const { Table } = await db.call("DescribeTable", { TableName: "Things" });
  const warmThroughput = [Table, ...(Table.GlobalSecondaryIndexes ?? [])].map((owner) => owner.WarmThroughput);
  return { ...(await readData(db)), tables: (await readWorkspace(db, label)).tables, warmThroughput };
}

/** Returns a transfer that creates the source's table in the target, and imports its items as `format`. */
const createItemTransfer = (format) => async (source, target) => {
  await target.createTable((await source.ask("tables", {}))[0].definition);
  await target.import(await exportBlob(source, format), { table: "Things" });
};

test.each([
  [
    "an opened file",
    readState,
    async (source, target) => target.runTask("loadWorkspaceFile", await exportBlob(source, "workspace")),
  ],
  ["an imported file", readState, async (source, target) => target.import(await exportBlob(source, "workspace"))],
  [
    "a link",
    readState,
    async (source, target) => loadWorkspace(target, await openShareFragment(await source.runTask("share", label))),
  ],
  ["a Workbench model", readData, async (source, target) => target.import(await exportBlob(source, "workbench"))],
  ["CSV", readData, createItemTransfer("csv")],
  ["DynamoDB JSON", readData, createItemTransfer("dynamodb-json")],
  [
    "a rebuild",
    readData,
    async (source, target) => {
      const workspace = await readWorkspace(source, label);
      await loadWorkspace(target, workspace);
      await target.apply([{ rebuild: "Things", definition: workspace.tables[0].definition }]);
    },
  ],
])("any state that operations reach survives %s", { timeout: 600_000 }, async (_, read, transfer) => {
  const property = fc.asyncProperty(operations, async (sequence) => {
    const [source, target] = [await open(), await open()];
    try {
      for (const runOperation of sequence) await runOperation(source);
      await transfer(source, target);
      expect(await read(target)).toEqual(await read(source));
    } finally {
      await Promise.all([source.close(), target.close()]);
    }
  });
  await fc.assert(property, runOptions);
});
