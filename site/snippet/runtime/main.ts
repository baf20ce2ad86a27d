/** The entry point of the runtime. It is built as one file, so that snippet.js can retry a failed download. */
import { createWorkerOpener } from "../../../jsbridge/worker/index.ts";
import { formatNumber } from "../../strings/format.ts";
import type { Runtime } from "../common/contract.ts";
import { createRuntime } from "./runtime.ts";

/** Returns a runtime whose engine runs in a worker from `startWorker`. */
export function createWorkerRuntime(startWorker: () => Worker): Runtime {
  // The first use of Intl takes tens of milliseconds. Here it overlaps the engine's download.
  formatNumber(0);
  // The URL names index.html, because some package CDNs serve a directory listing instead of the index.
  const playgroundUrl = new URL(/* @vite-ignore */ "../index.html", import.meta.url);
  return createRuntime(createWorkerOpener(startWorker), playgroundUrl.href);
}
