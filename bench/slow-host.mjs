// A static file server on loopback that simulates a slow network link. All responses share the link's bandwidth.
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PACKET_BYTES = 16 * 1024;

/** The link of the load-time benchmarks. */
export const SLOW_LINK = { bitsPerSecond: 10e6, roundTripMs: 40 };

/** The hosts that they compare, as the `encoding` option of `startSlowHost`. */
export const HOST_ENCODINGS = { "serves Brotli": "br", "gzips text": "gzip", "compresses nothing": undefined };

/** Text is compressed at a level that a host can afford for each request. */
const TEXT_ENCODERS = {
  br: (body) => brotliCompressSync(body, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: gzipSync,
};

/** Returns the body and headers of the file at `path`. */
async function loadFile(path, encoding) {
  const textType = CONTENT_TYPES[extname(path)];
  const buildFile = (body, type, isEncoded) => ({
    body,
    headers: { "content-type": type, ...(isEncoded && { "content-encoding": encoding }) },
  });
  if (extname(path) === ".wasm") {
    return buildFile(await readFile(encoding === "br" ? `${path}.br` : path), "application/wasm", encoding === "br");
  }
  const body = await readFile(path);
  if (textType && encoding) return buildFile(TEXT_ENCODERS[encoding](body), textType, true);
  return buildFile(body, textType ?? "application/octet-stream", false);
}

/** Returns the body and headers of each file under `directory`, by URL path. */
async function loadFiles(directory, encoding) {
  const files = new Map();
  for (const entry of await readdir(directory, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    files.set(`/${relative(directory, path).replaceAll(sep, "/")}`, await loadFile(path, encoding));
  }
  return files;
}

/**
 * Serves `directory`. Each response is delayed by one round trip, or by two on a new connection. Text files are sent in
 * `encoding`, if there is one. With "br", the host is set up as docs/playground.md advises: a .wasm file is sent as
 * its precompressed sibling, and assets are cacheable.
 */
export async function startSlowHost(directory, { bitsPerSecond, roundTripMs, encoding }) {
  const files = await loadFiles(directory, encoding);
  const knownSockets = new WeakSet();
  let linkFreeAt = 0;

  async function sendBody(response, body) {
    let dueAt = performance.now();
    for (let offset = 0; offset < body.length && !response.destroyed; offset += PACKET_BYTES) {
      const packet = body.subarray(offset, offset + PACKET_BYTES);
      // Based on the previous packet's due time, not the current time, so that late timers do not reduce the bandwidth.
      dueAt = Math.max(linkFreeAt, dueAt) + (packet.length * 8000) / bitsPerSecond;
      linkFreeAt = dueAt;
      await sleep(dueAt - performance.now());
      response.write(packet);
    }
    response.end();
  }

  const server = createServer(async (request, response) => {
    const roundTripCount = knownSockets.has(request.socket) ? 1 : 2;
    knownSockets.add(request.socket);
    await sleep(roundTripCount * roundTripMs);
    const file = files.get(request.url.replace(/\/$/, "/index.html"));
    if (!file) return response.writeHead(404).end();
    if (encoding === "br" && request.url.startsWith("/assets/"))
      response.setHeader("cache-control", "max-age=31536000");
    response.writeHead(200, file.headers);
    await sendBody(response, file.body);
  });
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
