import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import net, { type AddressInfo } from "node:net";
import { createRequestListener } from "../cli/server/request-listener.ts";
import { getErrorMessage, JSON_CONTENT_TYPE, type LocalTransport } from "../client/index.ts";
import { Endpoint } from "../server/index.ts";

export interface TestEndpoint {
  url: string;
  close(): void;
}

/** Serves whichever database `getDatabase` returns at the time of each request. It does not keep the process alive. */
export function startTestEndpoint(getDatabase: () => LocalTransport): TestEndpoint {
  const listeners = new WeakMap<LocalTransport, Promise<RequestListener>>();

  async function forwardRequest(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const database = getDatabase();
    const listener = listeners.get(database) ?? Endpoint.open(database).then(createRequestListener);
    listeners.set(database, listener);
    (await listener)(incoming, outgoing);
  }

  // Only the client closes an idle connection, so a request never meets one that the server is closing.
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    forwardRequest(incoming, outgoing).catch((error) => {
      const body = JSON.stringify({ __type: "DatabaseClosedError", message: getErrorMessage(error) });
      outgoing.writeHead(400, { "content-type": JSON_CONTENT_TYPE }).end(body);
    });
  });
  server.on("connection", (socket) => socket.unref());
  server.listen(bindLoopbackPort()).unref();
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/**
 * Binds a free port at once, because an application may read the URL while the test file loads. `listen` is asynchronous
 * if it is given a host, so this calls the function that node:cluster uses.
 */
function bindLoopbackPort(): object {
  const { _createServerHandle } = net as unknown as {
    _createServerHandle(address: string, port: number, ipVersion: number): object | number;
  };
  const handle = _createServerHandle("127.0.0.1", 0, 4);
  if (typeof handle === "object") return handle;
  throw new Error(`Cannot listen on 127.0.0.1 (errno ${handle}). Pass redirectSdk: false, and use db.sdkConfig.`);
}
