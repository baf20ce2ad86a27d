import { rename } from "node:fs/promises";
import { afterEach, expect, test, vi } from "vitest";
import { renameWithRetry } from "./file-system.ts";

vi.mock("node:fs/promises", () => ({ rename: vi.fn() }));
vi.mock("../common/event-loop.ts", () => ({ sleep: async () => {} }));
afterEach(() => vi.unstubAllGlobals());

test.each([
  { platform: "win32", code: "EPERM", failureCount: 3, expectedAttempts: 4, expectedStatus: "fulfilled" },
  { platform: "win32", code: "EBUSY", failureCount: 100, expectedAttempts: 9, expectedStatus: "rejected" },
  { platform: "win32", code: "ENOENT", failureCount: 1, expectedAttempts: 1, expectedStatus: "rejected" },
  { platform: "linux", code: "EPERM", failureCount: 1, expectedAttempts: 1, expectedStatus: "rejected" },
])("on $platform, a rename that fails with $code is attempted $expectedAttempts times", async (testCase) => {
  vi.stubGlobal("process", { ...process, platform: testCase.platform });
  let attempts = 0;
  rename.mockImplementation(async () => {
    attempts++;
    if (attempts <= testCase.failureCount) throw Object.assign(new Error(), { code: testCase.code });
  });
  const [{ status }] = await Promise.allSettled([renameWithRetry("old", "new")]);
  expect([attempts, status]).toEqual([testCase.expectedAttempts, testCase.expectedStatus]);
});
