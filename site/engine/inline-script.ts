/** Inlined in the head of index.html, so that the engine loads in parallel with the page's scripts. */
import type { EngineFiles } from "./compile.ts";
import { startEarlyWorker } from "./early-worker.ts";

// site/build/early-worker.ts sets these attributes to paths relative to index.html.
const files = (document.currentScript as HTMLElement).dataset as Record<"worker" | keyof EngineFiles, string>;

if (!location.hash.startsWith("#/embed")) startEarlyWorker(files.worker, files);
