import { once } from "node:events";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { finished } from "node:stream/promises";

/** How long a shutdown waits for the requests in progress. Docker kills a container after 10 seconds. */
const SHUTDOWN_TIMEOUT_MS = 5000;

interface RunningServer {
  port: number;
  /** Stops listening, and resolves once the requests in progress have been answered. */
  close(): Promise<void>;
}

/** Listens on `host`, or on loopback if there is none. */
export async function startServer(listener: RequestListener, port: number, host?: string): Promise<RunningServer> {
  return host ? listenOnAddress(port, host, listener) : listenOnLoopback(port, listener);
}

/** Listens on 127.0.0.1, and on ::1 if the machine has IPv6, since clients resolve "localhost" to either. */
async function listenOnLoopback(port: number, listener: RequestListener): Promise<RunningServer> {
  const ipv4Server = await listenOnAddress(port, "127.0.0.1", listener);
  try {
    const ipv6Server = await listenOnAddress(ipv4Server.port, "::1", listener);
    return {
      port: ipv4Server.port,
      async close() {
        await Promise.all([ipv4Server.close(), ipv6Server.close()]);
      },
    };
  } catch (error) {
    if (!(error instanceof PortInUseError)) return ipv4Server;
    await ipv4Server.close();
    if (port === 0) return listenOnLoopback(port, listener);
    throw error;
  }
}

class PortInUseError extends Error {}

async function listenOnAddress(port: number, address: string, listener: RequestListener): Promise<RunningServer> {
  const latestResponses = new Map<Socket, ServerResponse>();
  // SDKs keep idle connections for longer than the 5 seconds that Node.js allows by default.
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    latestResponses.set(request.socket, response);
    listener(request, response);
  });
  server.on("connection", (socket) => socket.on("close", () => latestResponses.delete(socket)));
  await once(server.listen(port, address), "listening").catch((error) => {
    if (error.code === "EADDRINUSE") throw new PortInUseError(`Port ${port} is in use. Choose another with --port.`);
    if (error.code === "EADDRNOTAVAIL") throw new Error(`--host takes an address of this machine, not "${address}".`);
    throw error;
  });
  return {
    port: (server.address() as AddressInfo).port,
    close: () => closeServer(server, [...latestResponses.values()]),
  };
}

/** Closes `server` once `responses` have been sent, or after `SHUTDOWN_TIMEOUT_MS`. */
async function closeServer(server: Server, responses: ServerResponse[]): Promise<void> {
  const closed = once(server.close(), "close");
  const unsent = responses.filter((response) => !response.writableFinished);
  await Promise.allSettled(
    unsent.map((response) => finished(response, { signal: AbortSignal.timeout(SHUTDOWN_TIMEOUT_MS) })),
  );
  server.closeAllConnections();
  await closed;
}
