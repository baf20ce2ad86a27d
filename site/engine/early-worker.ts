/** The worker that index.html starts. The page compiles the engine for it, so that the two overlap. */
import { compileEngineFile, type EngineFiles } from "./compile.ts";

declare global {
  /** Set from the start of the worker until the page takes it, or until its script fails to load. */
  var earlyWorker: Worker | undefined;
}

const WORKER_NAME = "early";

/** Runs in the page. If the compilation fails, the worker repeats it, and reports the error to whoever opens a database. */
export function startEarlyWorker(scriptUrl: string, files: EngineFiles): void {
  const worker = new Worker(scriptUrl, { type: "module", name: WORKER_NAME });
  globalThis.earlyWorker = worker;
  worker.onerror = () => {
    globalThis.earlyWorker = undefined;
  };
  compileEngineFile(files)
    .then((engineModule) => worker.postMessage({ engineModule }))
    .catch(() => worker.postMessage({ engineModule: undefined }));
}

/**
 * Runs in a worker, and resolves to the module that the page compiles for it, if any. Call it before adding any other
 * message listener, because it withholds that message from them.
 */
export async function receiveEngineModule(): Promise<WebAssembly.Module | undefined> {
  if (self.name !== WORKER_NAME) return undefined;
  return new Promise((resolve) => {
    addEventListener("messageerror", () => resolve(undefined));
    addEventListener("message", (event) => {
      if (!("engineModule" in event.data)) return;
      event.stopImmediatePropagation();
      resolve(event.data.engineModule);
    });
  });
}
