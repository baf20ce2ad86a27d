/**
 * Serves the site's .wasm files from their precompressed siblings. Cloudflare's static assets cannot do that, and
 * compression for each request makes the engine about a quarter larger.
 */
import { acceptsBrotli } from "../../../jsbridge/server/index.ts";

export interface AssetsEnv {
  ASSETS: Fetcher;
}

/** wrangler.jsonc routes the same paths to the Worker. */
export function isWasmAsset(pathname: string): boolean {
  return /^\/assets\/.*\.wasm$/.test(pathname);
}

export async function serveWasmAsset(request: Request, { ASSETS }: AssetsEnv): Promise<Response> {
  // Cloudflare replaces the client's header with its own.
  const acceptEncoding = request.cf?.clientAcceptEncoding ?? request.headers.get("accept-encoding");
  if (!acceptsBrotli(String(acceptEncoding))) return ASSETS.fetch(request);
  const { origin, pathname } = new URL(request.url);
  const asset = await ASSETS.fetch(`${origin}${pathname}.br`, { method: request.method });
  if (!asset.ok) return asset;
  const headers = new Headers(asset.headers);
  headers.set("content-type", "application/wasm");
  headers.set("content-encoding", "br");
  // Without "manual", the runtime would compress the body again.
  return new Response(asset.body, { headers, encodeBody: "manual" });
}
