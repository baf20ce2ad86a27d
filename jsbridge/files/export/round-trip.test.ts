import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../../index.ts";
import { defineSimpleTable } from "../import/testing/database.ts";
import { buildTableSteps, readWorkspace } from "../workspace/database.ts";
import { anyItems, plainItems, table } from "./testing/arbitraries.ts";

const runOptions = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 30) };

/**
 * Exports `tables` as `format`, imports the file into a second database, and returns the tables of both. They are
 * returned as JSON text, so that an attribute named `__proto__` is compared too.
 */
async function exportAndImport(tables, format, answers = {}) {
  const [first, second] = [await open(), await open()];
  try {
    await first.apply(tables.flatMap(buildTableSteps));
    const { name, blob } = await first.export({ format });
    await second.import(blob, { name, ...answers });
    const readTables = async (db) => JSON.stringify((await readWorkspace(db, { name: "" })).tables, null, 1);
    return [await readTables(first), await readTables(second)];
  } finally {
    await Promise.all([first.close(), second.close()]);
  }
}

test.each(["cloudformation", "terraform", "commands", "workspace"])(
  "any schema round-trips through %s",
  { timeout: 600_000 },
  async (format) => {
    const tables = fc.uniqueArray(table, {
      minLength: 1,
      maxLength: 2,
      selector: ({ definition }) => definition.TableName,
    });
    await fc.assert(
      fc.asyncProperty(tables, async (chosen) => {
        const [before, after] = await exportAndImport(chosen, format);
        expect(after).toBe(before);
      }),
      runOptions,
    );
  },
);

test.each([
  ["csv", anyItems],
  ["dynamodb-json", anyItems],
  ["workbench", anyItems],
  ["workspace", anyItems],
  ["json", plainItems],
])("any items round-trip through %s", async (format, arbitrary) => {
  await fc.assert(
    fc.asyncProperty(arbitrary, async (items) => {
      const [before, after] = await exportAndImport(
        [{ definition: defineSimpleTable("Things", "id"), items }],
        format,
        {
          keys: ["id"],
        },
      );
      expect(after).toBe(before);
    }),
    runOptions,
  );
});
