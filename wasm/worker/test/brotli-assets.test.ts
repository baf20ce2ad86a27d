import { test } from "vitest";
import { expectBrotliEngine } from "../../../jsbridge/cli/testing/brotli-engine.ts";
import { startWorkerd } from "./testing/workerd.ts";

test("the engine is sent in Brotli only to a client that accepts it", async ({ onTestFinished }) => {
  const worker = await startWorkerd();
  onTestFinished(() => worker.kill());
  await expectBrotliEngine(worker.url);
});
