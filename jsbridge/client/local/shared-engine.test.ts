import { expect, test, vi } from "vitest";
import { open } from "../../index.ts";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../../testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "../../testing/temporary-resources.ts";
import { getSharedEngine } from "./shared-engine.ts";

test("a failed load is retried, and then every database shares one instance", async () => {
  vi.spyOn(WebAssembly, "compile").mockRejectedValueOnce(new Error("truncated"));
  await expect(open()).rejects.toMatchObject({
    name: "EngineLoadError",
    message: expect.stringContaining("truncated"),
  });
  const [first, second] = await Promise.all([getSharedEngine(), getSharedEngine()]);
  expect(first).toBe(second);
});

test("an engine exit closes its databases, and the next open restores from storage", async () => {
  const storage = await createTemporaryDirectory();
  const engine = await getSharedEngine();
  const openSpy = vi.spyOn(engine, "open");
  const db = await open({ storage });
  await db.createTable(buildNotesTable());
  await db.put(buildPutNoteRequest(1));

  vi.spyOn(openSpy.mock.results[0].value, "call").mockImplementation(() => {
    vi.spyOn(engine, "exited", "get").mockReturnValue(true);
    throw new Error("Go program has already exited");
  });
  await expect(db.put(buildPutNoteRequest(2))).rejects.toMatchObject({ name: "EngineStoppedError" });
  expect(await db.closed).toMatchObject({ name: "EngineStoppedError" });

  expect(await scanNoteIds(await openForTest({ storage }))).toEqual(["1"]);
  expect(await getSharedEngine()).not.toBe(engine);
});
