import { readFile } from "node:fs/promises";
import { extname, join, sep } from "node:path";
import { acceptsBrotli, type HttpReply } from "../../server/index.ts";
import { resolveBuiltPath } from "./built-files.ts";

const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/** Snippets load the site's files from other origins and read their encoding. The files contain no user data. */
const SITE_FILE_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "content-encoding",
  vary: "accept-encoding",
};

/**
 * Returns the file of the built playground at `url`, or a 404 reply. No path outside the site directory is served.
 * `acceptEncoding` is the request's header of that name.
 */
export async function serveStaticFile(url: string, acceptEncoding?: string): Promise<HttpReply> {
  const root = resolveBuiltPath("site");
  try {
    const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
    // Overrides the static site's host.json, which declares that the host has no endpoint.
    if (path === "/host.json") return createFileReply(200, ".json", Buffer.from('{"endpoint":"/"}'));
    const filePath = join(root, path.endsWith("/") ? `${path}index.html` : path);
    if (filePath.startsWith(root + sep)) {
      const extension = extname(filePath);
      // The build precompresses each .wasm file.
      const isBrotli = extension === ".wasm" && acceptsBrotli(acceptEncoding);
      const reply = createFileReply(200, extension, await readFile(isBrotli ? `${filePath}.br` : filePath));
      Object.assign(reply.headers, SITE_FILE_HEADERS);
      if (isBrotli) reply.headers["content-encoding"] = "br";
      // These names contain a content hash. Without this, the service worker would download the engine again.
      if (path.startsWith("/assets/")) reply.headers["cache-control"] = "max-age=31536000, immutable";
      return reply;
    }
  } catch {
    // A path that cannot be decoded or read gets the 404 below.
  }
  return createFileReply(404, ".txt", Buffer.from("Not found\n"));
}

function createFileReply(status: number, extension: string, body: HttpReply["body"]): HttpReply {
  const contentType = CONTENT_TYPES[extension] ?? "application/octet-stream";
  return {
    status,
    headers: { "content-type": contentType, "cache-control": "no-cache", "x-content-type-options": "nosniff" },
    body,
  };
}
