import { expect, test } from "vitest";
import { createFakeWorker } from "../testing/fake-worker.ts";
import { buildNotesTable } from "../testing/notes-table.ts";
import { createWorkerOpener } from "./index.ts";

function createRecordingOpener() {
  const workers = [];
  const open = createWorkerOpener(() => {
    const worker = createFakeWorker();
    workers.push(worker);
    return worker;
  });
  return { workers, open };
}

test("databases share one worker but no data", async () => {
  const { workers, open } = createRecordingOpener();
  const [first, second] = await Promise.all([open(), open()]);
  await first.createTable(buildNotesTable());
  expect(await second.call("ListTables")).toEqual({ TableNames: [] });
  expect(workers).toHaveLength(1);
});

test("when the worker crashes, calls reject, `closed` resolves, and the next open starts a new worker", async () => {
  const { workers, open } = createRecordingOpener();
  const db = await open();
  const copy = await db.copy();
  const pendingCall = db.call("ListTables");
  workers[0].onerror({ message: "out of memory" });

  const expectedError = { name: "EngineStoppedError", message: expect.stringContaining("out of memory") };
  await expect(pendingCall).rejects.toMatchObject(expectedError);
  await expect(db.call("ListTables")).rejects.toMatchObject(expectedError);
  expect(await Promise.all([db.closed, copy.closed])).toMatchObject([expectedError, expectedError]);
  await db.close();
  expect(await (await open()).call("ListTables")).toEqual({ TableNames: [] });
  expect(workers).toHaveLength(2);
});

test("open can be retried after the worker fails to load", async () => {
  const { workers, open } = createRecordingOpener();
  const pendingOpen = open();
  workers[0].onerror({});
  await expect(pendingOpen).rejects.toMatchObject({ name: "EngineLoadError" });
  expect(await (await open()).call("ListTables")).toEqual({ TableNames: [] });
});
