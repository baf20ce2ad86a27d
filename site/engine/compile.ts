/** The URLs of the files that site/build/engine-files.ts creates. */
export type EngineFiles = Record<"probe" | "wasm" | "gzip", string | URL>;

/**
 * Reports whether the host sends WebAssembly in Brotli, by requesting a short file of that type. A request for the engine
 * itself would tell too late: many static hosts send it uncompressed, at five times the size. The service worker repeats
 * this test, to cache the same file.
 */
async function isBrotliHost(probeUrl: string | URL): Promise<boolean> {
  const probe = await fetch(probeUrl).catch(() => undefined);
  return probe?.headers.get("content-encoding") === "br" && probe.headers.get("content-type") === "application/wasm";
}

async function fetchFile(url: string | URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`GET ${response.url} returned HTTP status ${response.status}`);
  return response;
}

/** Compiles the engine while it downloads. A host that does not send it in Brotli has a gzipped copy. */
export async function compileEngineFile(files: EngineFiles): Promise<WebAssembly.Module> {
  if (await isBrotliHost(files.probe)) return WebAssembly.compileStreaming(fetchFile(files.wasm));
  const { body } = await fetchFile(files.gzip);
  const wasm = body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } }));
}
