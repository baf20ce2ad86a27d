/**
 * Serves one complete release from a cache, for offline use and fast repeat visits. index.html always comes from the
 * newest fully cached release. Every other file name contains a content hash, so a tab that still runs an older release
 * finds its files in that release's cache, and files of different releases are never mixed.
 */

/**
 * The build prepends this declaration's value to the file. `onDemandFiles` are the libraries for users' JavaScript,
 * which are cached only once the page has requested them. `engine` has the files of site/engine/compile.ts.
 */
declare const release: {
  id: string;
  entry: string;
  engine: { probe: string; wasm: string; gzip: string };
  files: string[];
  onDemandFiles: string[];
};

// The project compiles against the DOM's type library, which lacks the service worker types.
interface WorkerEvent {
  request: Request;
  waitUntil(promise: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(): Promise<unknown[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
const cachePrefix = `dynascope ${scope} `;
const cacheName = cachePrefix + release.id;

/** Returns the on-demand files that an older release has cached, whatever their content hash was. */
async function listUsedOnDemandFiles(): Promise<string[]> {
  const names = (await caches.keys()).filter((name) => name.startsWith(cachePrefix));
  const requests = (await Promise.all(names.map(async (name) => (await caches.open(name)).keys()))).flat();
  return release.onDemandFiles.filter((file) => {
    const urlPrefix = scope + file.replace(/[\w-]{8}\.js$/, "");
    return requests.some(({ url }) => url.startsWith(urlPrefix));
  });
}

/**
 * Caches the response to the engine's probe, whatever its status, and returns the engine file that the page will
 * therefore request. The other one is never downloaded.
 */
async function selectEngineFile(cache: Cache): Promise<string> {
  const { probe, wasm, gzip } = release.engine;
  const response = (await caches.match(probe)) ?? (await fetch(probe));
  const { headers } = response;
  await cache.put(probe, response);
  return headers.get("content-encoding") === "br" && headers.get("content-type") === "application/wasm" ? wasm : gzip;
}

/** Caches every file of `release`, reusing hashed assets from older caches, and then activates this worker. */
async function installRelease(): Promise<void> {
  const page = await fetch(scope, { cache: "reload" });
  if (!(await page.clone().text()).includes(release.entry))
    throw new Error(`${scope} does not reference ${release.entry}, so the host is serving another release`);
  const cache = await caches.open(cacheName);
  await Promise.all(
    [await selectEngineFile(cache), ...release.files, ...(await listUsedOnDemandFiles())].map(async (file) => {
      const cachedResponse = file.startsWith("assets/") && (await caches.match(file));
      await (cachedResponse ? cache.put(file, cachedResponse) : cache.add(file));
    }),
  );
  await cache.put(scope, page);
  await worker.skipWaiting();
}

/** Deletes older releases' caches if no other tab is open. Newer caches are kept, since one may be installing. */
async function deleteOlderCaches(): Promise<void> {
  if ((await worker.clients.matchAll()).length > 1) return;
  const names = (await caches.keys()).filter((name) => name.startsWith(cachePrefix));
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(cacheName))).map((name) => caches.delete(name)));
}

/** Unregisters this worker if the host no longer serves it, as when another site takes over localhost:8000. */
async function unregisterIfReplaced(): Promise<void> {
  const response = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  const isReplaced =
    response?.status === 404 || (response?.ok && response.headers.get("content-type")?.includes("html"));
  if (isReplaced) await worker.registration.unregister();
}

/** Looks up `key` in this release's cache, then in all caches, and falls back to fetching `request`. */
async function fetchCacheFirst(request: Request, key: string): Promise<Response> {
  const currentReleaseResponse = await caches.match(key, { cacheName, ignoreVary: true });
  return currentReleaseResponse ?? (await caches.match(key, { ignoreVary: true })) ?? fetch(request);
}

/** Like `fetchCacheFirst`, but adds `file` to this release's cache. */
async function fetchAndCache(request: Request, file: string): Promise<Response> {
  const response = await fetchCacheFirst(request, file);
  const cache = await caches.open(cacheName);
  // A full disk must not fail the request.
  if (response.ok && !(await cache.match(file))) await cache.put(file, response.clone()).catch(() => {});
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(installRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const file = request.url.slice(scope.length).replace(/[?#].*/, "");
  if (request.mode === "navigate" && (file === "" || file === "index.html")) {
    event.respondWith(fetchCacheFirst(request, scope));
    event.waitUntil(Promise.all([deleteOlderCaches(), unregisterIfReplaced()]));
  } else if (release.onDemandFiles.includes(file)) {
    event.respondWith(fetchAndCache(request, file));
  } else if (file.startsWith("assets/") || release.files.includes(file)) {
    event.respondWith(fetchCacheFirst(request, file));
  }
});
