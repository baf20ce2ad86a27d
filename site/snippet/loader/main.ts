/** The entry point of snippet.js, which defines the element and imports the runtime on demand. */
import { defineSnippet } from "../element/element.ts";
import { preloadWorker, startWorker } from "./start-worker.ts";

/** The runtime's path relative to this script. site/build/snippet.ts defines it. */
declare const RUNTIME_FILE: string;

let failureCount = 0;

defineSnippet(async () => {
  preloadWorker();
  const url = new URL(RUNTIME_FILE, import.meta.url);
  // Browsers cache a failed import, so each retry needs a different URL.
  if (failureCount > 0) url.search = `retry=${failureCount}`;
  try {
    const { createWorkerRuntime }: typeof import("../runtime/main.ts") = await import(/* @vite-ignore */ url.href);
    return createWorkerRuntime(startWorker);
  } catch (error) {
    failureCount++;
    throw error;
  }
});
