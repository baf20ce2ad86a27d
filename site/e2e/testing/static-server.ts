import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface StaticServer {
  /** The directory's URL, ending in a slash. */
  url: string;
  close(): Promise<void>;
}

interface StaticServerOptions {
  prefix?: string;
  headers?: Record<string, string>;
  /** Sends each .wasm file as its precompressed sibling. */
  brotli?: boolean;
}

/** Serves `directory` on loopback like a plain static host: under `prefix`, with no extra headers except `headers`. */
export async function serveDirectory(
  directory: string,
  { prefix = "/some/sub-path/", headers = {}, brotli = false }: StaticServerOptions = {},
): Promise<StaticServer> {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    const file = join(directory, path.slice(prefix.length));
    const isBrotli = brotli && file.endsWith(".wasm");
    const body = path.startsWith(prefix) && (await readFile(isBrotli ? `${file}.br` : file).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    if (isBrotli) response.setHeader("content-encoding", "br");
    response.writeHead(200, { "content-type": CONTENT_TYPES[extname(file)] ?? "text/plain", ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
