import { test } from "vitest";
import { expectBrotliEngine } from "../testing/brotli-engine.ts";
import { startServe } from "../testing/serve.ts";

test("the engine is sent in Brotli only to a client that accepts it", async ({ onTestFinished }) => {
  const server = await startServe([]);
  onTestFinished(() => server.kill());
  await expectBrotliEngine(server.endpoint);
});
