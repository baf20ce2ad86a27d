import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

const ASSETS_DIRECTORY = join(import.meta.dirname, "../../../dist/site/assets");

/** Checks that the server at `origin` negotiates the encoding of the built site's .wasm files, as the page requires. */
export async function expectBrotliEngine(origin: string): Promise<void> {
  const names = readdirSync(ASSETS_DIRECTORY).filter((name) => name.endsWith(".wasm"));
  expect(names).toHaveLength(2);
  for (const name of names) {
    for (const [acceptEncoding, expectedEncoding] of [
      ["gzip, deflate, br, zstd", "br"],
      ["identity", null],
    ]) {
      const response = await fetch(`${origin}/assets/${name}`, { headers: { "accept-encoding": acceptEncoding } });
      expect(response.headers.get("content-encoding")).toBe(expectedEncoding);
      expect(response.headers.get("content-type")).toBe("application/wasm");
      expect(response.headers.get("access-control-allow-origin")).toBe("*");
      expect(response.headers.get("access-control-expose-headers")).toMatch(/^content-encoding$/i);
      expect(response.headers.get("cache-control")).toContain("immutable");
      expect(Buffer.from(await response.arrayBuffer()).equals(readFileSync(join(ASSETS_DIRECTORY, name)))).toBe(true);
    }
  }
  const missing = await fetch(`${origin}/assets/missing.wasm`, { headers: { "accept-encoding": "br" } });
  expect(missing.status).toBe(404);
}
