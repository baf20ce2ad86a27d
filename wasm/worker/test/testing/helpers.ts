import { onTestFinished } from "vitest";
import { startWorkerd } from "./workerd.ts";

/** Starts workerd with the options of `startWorkerd`, and kills it when the current test finishes. */
export async function startWorkerdForTest(options) {
  const worker = await startWorkerd(options);
  onTestFinished(() => worker.kill());
  return worker;
}

/** Polls the feed as a page does, and returns its name, which is random for each instance of the Durable Object. */
export async function getFeedName(endpoint) {
  const response = await fetch(endpoint, {
    method: "POST",
    headers: { "content-type": "application/x-amz-json-1.0", "x-amz-target": "Dynascope_1.Watch" },
    body: "{}",
  });
  const { cursor } = await response.json();
  return cursor.feed;
}
