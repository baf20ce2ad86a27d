import { ListTablesCommand } from "@aws-sdk/client-dynamodb";
import { expect, onTestFinished, test, vi } from "vitest";
import { createErrorReply, createJsonReply } from "../../../jsbridge/server/index.ts";
import { createSdkClient } from "../../../jsbridge/testing/http-clients.ts";
import { ConcurrencyLimiter } from "../src/concurrency-limiter.ts";
import { JsonProfile } from "../src/json-profile.ts";
import { paceChunks, recordSmallRequest } from "../src/pacing.ts";
import { SpoolGroup } from "../src/spool.ts";
import { receiveBody } from "../src/transfer.ts";

function useFakeTimersForTest() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
}

/** Returns a group with `count` open spools. They are empty, so they never use SQLite. */
async function createSpoolGroup(count) {
  const group = new SpoolGroup(undefined);
  onTestFinished(() => group.close());
  for (let index = 0; index < count; index++) await group.openSpool({});
  return group;
}

test("a request waits for memory, and then gets an error that the AWS SDK retries", async () => {
  useFakeTimersForTest();
  const group = await createSpoolGroup(12);
  const rejection = group.openSpool({}).catch((error) => error);
  await vi.advanceTimersByTimeAsync(12_000);
  vi.useRealTimers();

  const replies = [createErrorReply(await rejection), createJsonReply({ TableNames: ["Notes"] })];
  expect(replies[0].status).toBe(503);
  const requestHandler = {
    async handle() {
      const { status, headers, body } = replies.shift();
      return { response: { statusCode: status, headers, body } };
    },
  };
  const result = await createSdkClient("http://127.0.0.1", { requestHandler }).send(new ListTablesCommand({}));
  expect(result).toMatchObject({ TableNames: ["Notes"], $metadata: { attempts: 2 } });
});

test("a sandbox can open a spool while others have used up the isolate's budget", async () => {
  const [group] = await Promise.all([8, 12, 12].map(createSpoolGroup));
  expect(group.hasRoom(1)).toBe(false);
  expect((await createSpoolGroup(1)).hasRoom(1)).toBe(true);
});

test("requests in progress are limited for each sandbox and in total, and abandoned ones stop counting", () => {
  useFakeTimersForTest();
  const limiter = new ConcurrencyLimiter({
    maxSlots: 5,
    maxSlotsPerOwner: 3,
    guaranteedSlotsPerOwner: 1,
    abandonedAfterMs: 100,
  });
  const takeAllSlots = (owner) => Array.from({ length: 10 }, () => limiter.tryTakeSlot(owner)).filter(Boolean);
  const slots = ["first", "second", "third"].map(takeAllSlots);
  expect(slots.map(({ length }) => length)).toEqual([3, 2, 1]);
  for (const releaseSlot of slots[0]) releaseSlot();
  expect(takeAllSlots("third")).toHaveLength(2);
  vi.advanceTimersByTime(101);
  expect(takeAllSlots("second")).toHaveLength(3);
});

test("an upload that stalls is cancelled, and its memory is released", async () => {
  useFakeTimersForTest();
  const group = await createSpoolGroup(11);
  const request = { headers: {}, body: new ReadableStream() };
  const rejection = receiveBody(request, 1 << 20, group).catch((error) => error);
  expect(group.hasRoom(1)).toBe(false);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await rejection).toMatchObject({ name: "RequestTimeoutException", status: 408 });
  expect(group.hasRoom(1)).toBe(true);
});

test("long work leaves the thread idle for most of the time while a small sandbox is in use, and only then", async () => {
  useFakeTimersForTest();
  const SLICE_MS = 10;
  const measureBusyFraction = async () => {
    const startedAt = Date.now();
    let busyMs = 0;
    const work = (async () => {
      for await (const _ of paceChunks([new Uint8Array(1 << 20)])) {
        vi.advanceTimersByTime(SLICE_MS);
        busyMs += SLICE_MS;
      }
    })();
    await Promise.all([work, vi.runAllTimersAsync()]);
    return busyMs / (Date.now() - startedAt);
  };
  recordSmallRequest();
  expect(await measureBusyFraction()).toBeLessThan(0.4);
  vi.advanceTimersByTime(5000);
  expect(await measureBusyFraction()).toBeGreaterThan(0.9);
});

test.each([1, 1000])("a JSON profile ignores punctuation in strings, in chunks of %i bytes", (chunkBytes) => {
  const bytes = new TextEncoder().encode(String.raw`{"a":[1,2,{"b":"[,\",\\"}],"c":3}`);
  const profile = new JsonProfile();
  for (let offset = 0; offset < bytes.length; offset += chunkBytes) {
    profile.addChunk(bytes.subarray(offset, offset + chunkBytes));
  }
  expect({ ...profile }).toEqual({ bytes: bytes.length, valueCount: 6, maxChildCount: 3, maxTokenBytes: 7 });
});
