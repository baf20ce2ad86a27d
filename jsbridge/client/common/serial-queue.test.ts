import { expect, test } from "vitest";
import { SerialQueue } from "./serial-queue.ts";

test("a job starts only after the previous one has settled", async () => {
  const queue = new SerialQueue();
  const events = [];
  let finishFirst = (_result) => {};
  const first = queue.add(() => {
    events.push("first started");
    return new Promise((resolve) => {
      finishFirst = resolve;
    });
  });
  const second = queue.add(() => events.push("second started"));

  await expect.poll(() => events).toEqual(["first started"]);
  finishFirst("first result");
  await second;
  expect(events).toEqual(["first started", "second started"]);
  expect(await first).toBe("first result");
});

test("a failed job rejects its own promise and no other", async () => {
  const queue = new SerialQueue();
  const failed = queue.add(() => {
    throw new Error("first job failed");
  });
  const next = queue.add(() => "second result");

  await expect(failed).rejects.toThrow("first job failed");
  expect(await next).toBe("second result");
});
