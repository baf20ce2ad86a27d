interface ScriptUrlPolicy {
  createScriptURL(url: string): string;
}

/** The paths of the engine's worker and probe, relative to snippet.js. site/build/snippet.ts defines them. */
declare const WORKER_FILE: string;
declare const PROBE_FILE: string;

let trustedWorkerUrl: string | undefined;
let preloadedWorker: Worker | undefined;

function createTrustedWorkerUrl(): string {
  const { href, origin } = new URL(WORKER_FILE, import.meta.url);
  // A worker's URL must have the page's origin, so a script on another origin is imported by a blob.
  const url =
    origin === location.origin
      ? href
      : URL.createObjectURL(new Blob([`import ${JSON.stringify(href)};`], { type: "text/javascript" }));
  const { trustedTypes } = globalThis as {
    trustedTypes?: { createPolicy(name: string, rules: ScriptUrlPolicy): ScriptUrlPolicy };
  };
  return trustedTypes?.createPolicy("dynascope", { createScriptURL: () => url }).createScriptURL(url) ?? url;
}

/** Returns the worker that `preloadWorker` started or, if there is none, a new one. */
export function startWorker(): Worker {
  trustedWorkerUrl ??= createTrustedWorkerUrl();
  const worker = preloadedWorker ?? new Worker(trustedWorkerUrl, { type: "module", name: "snippet" });
  preloadedWorker = undefined;
  return worker;
}

/** Starts the worker ahead of `startWorker`, so that the engine downloads in parallel with the runtime. */
export function preloadWorker(): void {
  preloadedWorker = startWorker();
  preloadedWorker.onerror = () => {
    preloadedWorker = undefined;
  };
  // The worker's first request (see site/engine/compile.ts) then finds its response in the HTTP cache.
  fetch(new URL(PROBE_FILE, import.meta.url)).catch(() => {});
}
