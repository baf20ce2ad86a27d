import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, brotliDecompress, constants, gzip } from "node:zlib";
import type { Plugin } from "vite";

const resolveFromRoot = (path: string) => join(import.meta.dirname, "../..", path);

/** Only the highest quality keeps the engine within its limit. The window, of 8 MB, covers the whole file. */
const BROTLI_PARAMETERS = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 23 };

/** Hosts do not compress a very short response, and Vite inlines a file that is shorter than this. */
const PROBE_BYTES = 4096;

/** Returns `content` in Brotli. That takes seconds, so the last result for each `name` is kept in .cache. */
async function compressWithCache(name: string, content: Buffer): Promise<Buffer> {
  const cachePath = resolveFromRoot(`.cache/${name}.br`);
  const cached = await readFile(cachePath).catch(() => Buffer.of());
  const cachedContent = await promisify(brotliDecompress)(cached).catch(() => undefined);
  if (cachedContent?.equals(content)) return cached;
  const compressed = await promisify(brotliCompress)(content, { params: BROTLI_PARAMETERS });
  await writeFile(cachePath, compressed);
  return compressed;
}

/**
 * Substitutes site/engine/platform.ts for the client's `#platform`, and creates the files that it chooses between. Each
 * .wasm file gets a sibling that ends in ".br". The gzipped file's name avoids ".gz", because some hosts would serve it so
 * that the browser decompresses it in transit.
 */
export function createEngineFilesPlugin(): Plugin {
  const brotliFiles = new Map<string, Promise<Buffer>>();
  return {
    name: "engine-files",
    config: () => ({ resolve: { alias: { "#platform": resolveFromRoot("site/engine/platform.ts") } } }),
    async buildStart() {
      const engine = await readFile(resolveFromRoot("dist/engine.wasm"));
      const probe = engine.subarray(0, PROBE_BYTES);
      // These are not awaited, so that they run on another thread during the rest of the build.
      brotliFiles.set("engine", compressWithCache("engine.wasm", engine));
      brotliFiles.set("probe", compressWithCache("probe.wasm", probe));
      await writeFile(resolveFromRoot(".cache/probe.wasm"), probe);
      await writeFile(resolveFromRoot(".cache/engine.bin"), await promisify(gzip)(engine, { level: 9 }));
    },
    async writeBundle({ dir = "" }, bundle) {
      for (const file of Object.keys(bundle).filter((file) => file.endsWith(".wasm"))) {
        const compressed = await brotliFiles.get(basename(file).replace(/-.*/, ""));
        if (compressed) await writeFile(join(dir, `${file}.br`), compressed);
      }
    },
  };
}
