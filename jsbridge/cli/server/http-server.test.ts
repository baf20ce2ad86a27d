import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startServer } from "./http-server.ts";

test("close answers the request in progress, and closes a connection that was never used", async () => {
  const server = await startServer(async (incoming, outgoing) => outgoing.end(await text(incoming)), 0);
  const unusedSocket = connect(server.port, "127.0.0.1");
  await once(unusedSocket, "connect");
  const pending = request(`http://127.0.0.1:${server.port}`, { method: "POST", headers: { expect: "100-continue" } });
  await once(pending, "continue");

  const closed = Promise.all([server.close(), once(unusedSocket, "close")]);
  const [response] = await once(pending.end("body"), "response");
  expect(await text(response)).toBe("body");
  await closed;
});
