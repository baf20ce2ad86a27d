import { expect, test, vi } from "vitest";
import { createEventLoopYielder } from "./event-loop.ts";

test("a timer can abort a loop that awaits nothing but the yielder", async () => {
  const beforeYield = vi.fn();
  const yieldIfDue = createEventLoopYielder({ signal: AbortSignal.timeout(1), timeSliceMs: 0, beforeYield });
  async function loopUntilAborted() {
    for (;;) await yieldIfDue();
  }
  await expect(loopUntilAborted()).rejects.toMatchObject({ name: "TimeoutError" });
  expect(beforeYield).toHaveBeenCalled();
});

test("within a time slice the yielder checks the signal but does not yield", async () => {
  const controller = new AbortController();
  const beforeYield = vi.fn();
  const yieldIfDue = createEventLoopYielder({ signal: controller.signal, timeSliceMs: Infinity, beforeYield });
  await yieldIfDue();
  controller.abort();
  await expect(yieldIfDue()).rejects.toMatchObject({ name: "AbortError" });
  expect(beforeYield).not.toHaveBeenCalled();
});
