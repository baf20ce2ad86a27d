import { createWorkerOpener } from "../../jsbridge/worker/index.ts";

const openInSharedWorker = createWorkerOpener(() => {
  const worker =
    globalThis.earlyWorker ?? new Worker(new URL("./engine-worker.ts", import.meta.url), { type: "module" });
  globalThis.earlyWorker = undefined;
  return worker;
});

/**
 * Opens a database in the Web Worker that all of the page's databases share. Real time never deletes an expired item
 * from it, so a workspace is complete whenever the user returns. An attached endpoint keeps its own settings.
 */
export const openInWorker: typeof openInSharedWorker = (options) =>
  openInSharedWorker({ ...options, ttlClock: "manual" });
