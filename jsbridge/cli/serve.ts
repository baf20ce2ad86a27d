import { open, rm, writeFile } from "node:fs/promises";
import { getErrorMessage, getSharedEngine, type LocalTransport } from "../client/index.ts";
import type { ServerOptions } from "../contract/index.ts";
import { Endpoint, type HttpRequest } from "../server/index.ts";
import { startServer } from "./server/http-server.ts";
import { openServedDatabase } from "./server/open-database.ts";
import { createRequestListener } from "./server/request-listener.ts";

/** Implements `dynascope serve`: serves until SIGINT or SIGTERM, and throws if the database closes with an error. */
export async function runServe(args: string[]): Promise<number> {
  const options = await parseFlags(args);
  if (options.reportFile) await checkReportFile(options.reportFile);
  const database = await openServedDatabase(options);
  try {
    await serveUntilStopped(database, options);
    if (options.reportFile) {
      const report = await database.run((handle) => handle.callOwnerMethod("formatServerReport", options));
      await writeFile(options.reportFile, report);
    }
    return 0;
  } finally {
    await database.close();
  }
}

async function parseFlags(args: string[]): Promise<ServerOptions> {
  const handle = (await getSharedEngine()).open();
  try {
    return handle.callOwnerMethod("parseServerFlags", { args });
  } finally {
    handle.close();
  }
}

async function serveUntilStopped(database: LocalTransport, options: ServerOptions): Promise<void> {
  const endpoint = await Endpoint.open(database, options, { serveFile });
  const server = await startServer(createRequestListener(endpoint), options.port, options.host);
  const stopped = Promise.race([database.closed, waitForSignal()]);
  console.log(formatStartupMessage(server.port, options));
  for (const warning of options.warnings) console.error(warning);
  const cause = await stopped;
  endpoint.releasePolls();
  await server.close();
  if (cause) throw cause;
}

async function serveFile({ url, headers }: HttpRequest) {
  return (await import("./server/static-files.ts")).serveStaticFile(url, headers["accept-encoding"]);
}

function formatStartupMessage(port: number, { host = "", dataDirectory, isolate }: ServerOptions): string {
  const name = ["", "0.0.0.0", "::"].includes(host) ? "localhost" : host;
  const url = `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
  const memoryNote = isolate
    ? "Each access key and Region has its own database, in memory."
    : "Data is in memory only; --data DIR keeps it.";
  return [
    `Dynascope is at ${url} (playground and DynamoDB endpoint). Watch your application's requests at ${url}/#/explore?attach=/`,
    dataDirectory === undefined ? memoryNote : `Data is kept in ${dataDirectory}.`,
  ].join("\n");
}

/** The listeners stay, because npx and shells forward a signal that the process also receives itself. */
function waitForSignal(): Promise<undefined> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve(undefined));
  });
}

/** Throws unless the file at `path` can be written. It neither leaves a new file nor changes an existing one. */
async function checkReportFile(path: string): Promise<void> {
  try {
    const existingFile = await open(path, "r+").catch((error) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    if (existingFile) return await existingFile.close();
    await writeFile(path, "");
    await rm(path);
  } catch (cause) {
    throw new Error(`--report cannot write ${path}: ${getErrorMessage(cause)}`, { cause });
  }
}
