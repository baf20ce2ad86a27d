import { expect, onTestFinished, test, vi } from "vitest";
import { MB } from "./body.ts";
import { FeedBuffer } from "./feed-buffer.ts";

function addRecords(buffer, id, count, bytes) {
  for (let position = 0; position < count; position++) buffer.add(id, { position, bytes, entry: position });
}

test("feeds share one limit, and a busy feed displaces only its own entries", () => {
  const buffer = new FeedBuffer();
  addRecords(buffer, "quiet", 2, 1000);
  addRecords(buffer, "busy", 10, MB);
  expect(buffer.listEntries("quiet", 0)).toEqual([0, 1]);
  expect(buffer.listEntries("busy", 0)).toEqual([7, 8, 9]);
});

test("the entries of a stale feed are dropped first", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const buffer = new FeedBuffer();
  addRecords(buffer, "stale", 1, MB);
  vi.advanceTimersByTime(61_000);
  addRecords(buffer, "busy", 4, MB);
  expect(buffer.listEntries("stale", 0)).toEqual([]);
  expect(buffer.listEntries("busy", 0)).toEqual([0, 1, 2, 3]);
});
