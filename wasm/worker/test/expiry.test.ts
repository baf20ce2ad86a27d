// No test here has to act before a real timer fires, so a slow machine cannot make one fail.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createHttpClient } from "../../../jsbridge/testing/http-clients.ts";
import { createTemporaryDirectory } from "../../../jsbridge/testing/temporary-resources.ts";
import { Lease } from "../src/lease.ts";
import { getFeedName, startWorkerdForTest } from "./testing/helpers.ts";

const HOUR_SECONDS = 3600;

async function getExpiryTime(endpoint) {
  const response = await fetch(`${endpoint}/about`);
  const { expiresAt } = await response.json();
  return Date.parse(expiresAt);
}

/** Returns whether any SQLite file of a sandbox contains a lease record. */
async function hasStoredLease(worker) {
  const directory = join(worker.dataDirectory, "dynascope-Sandbox");
  const names = await readdir(directory);
  const contents = await Promise.all(names.map((name) => readFile(join(directory, name))));
  return contents.some((content) => content.includes("expiresAt"));
}

test("a request renews a sandbox's lease, and a page's polling does not", async () => {
  const data = await createTemporaryDirectory();
  const first = await startWorkerdForTest({ data, vars: { IDLE_SECONDS: HOUR_SECONDS } });
  const firstEndpoint = await first.newSandbox();
  const initialExpiry = await getExpiryTime(firstEndpoint);
  expect(await hasStoredLease(first)).toBe(true);
  await first.kill();

  // With a longer idle timeout the stored lease is due for renewal, as if time had passed.
  const second = await startWorkerdForTest({ data, vars: { IDLE_SECONDS: 2 * HOUR_SECONDS } });
  const endpoint = firstEndpoint.replace(first.url, second.url);
  await getFeedName(endpoint);
  expect(await getExpiryTime(endpoint)).toBe(initialExpiry);

  const requestTime = Date.now();
  await createHttpClient(endpoint).call("ListTables");
  expect(await getExpiryTime(endpoint)).toBeGreaterThanOrEqual(requestTime + 2 * HOUR_SECONDS * 1000);
});

test("an idle sandbox expires, and its storage is erased", async () => {
  const worker = await startWorkerdForTest({ vars: { IDLE_SECONDS: 1 } });
  const response = await worker.postSandbox();
  const { endpoint, expiresAt } = await response.json();
  while (Date.now() <= Date.parse(expiresAt)) await sleep(100);

  await expect(createHttpClient(endpoint).call("ListTables")).rejects.toMatchObject({
    name: "SandboxNotFoundException",
  });
  await expect.poll(() => hasStoredLease(worker), { timeout: 20_000 }).toBe(false);
});

test("a lease ends by the clock, at most 1% after the idle timeout that follows its last renewal", async () => {
  vi.useFakeTimers({ now: 0, toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const records = new Map();
  const storage = {
    kv: { get: (key) => records.get(key), put: (key, value) => records.set(key, value) },
    setAlarm: vi.fn(),
  };
  const lease = new Lease(storage, 100);
  expect(lease.isValid).toBe(false);

  for (const time of [0, 1000, 90_000]) {
    vi.setSystemTime(time);
    await lease.renew();
  }
  // The renewal at 1,000 ms is within the margin of the first, so it writes nothing.
  expect(storage.setAlarm.mock.calls).toEqual([[101_000], [191_000]]);

  const reloaded = new Lease(storage, 100);
  vi.setSystemTime(190_999);
  expect([lease.isValid, reloaded.isValid]).toEqual([true, true]);
  vi.setSystemTime(191_000);
  expect([lease.isValid, reloaded.isValid]).toEqual([false, false]);
});
