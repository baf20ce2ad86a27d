import { createWorkerOpener } from "./opener.ts";

/** Like `open`, but runs the engine, its store and its tasks in a Web Worker. */
export const openInWorker = createWorkerOpener(
  () => new Worker(new URL("./main.ts", import.meta.url), { type: "module" }),
);
