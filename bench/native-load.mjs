// A load generator on bare sockets. With node:http, the client would be slower than the servers that it measures.
import { once } from "node:events";
import { connect } from "node:net";
import { buildHeaders } from "./http-client.mjs";

function encodeRequest(operation, request) {
  const body = JSON.stringify(request);
  const headers = { host: "127.0.0.1", ...buildHeaders(operation), "content-length": Buffer.byteLength(body) };
  const headerLines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return Buffer.from(["POST / HTTP/1.1", ...headerLines, "", body].join("\r\n"));
}

/** Returns the total length of the response that starts with `chunk`, which must hold its whole head. */
function parseResponseLength(chunk) {
  const head = chunk.latin1Slice(0, chunk.indexOf("\r\n\r\n") + 4);
  if (!head.startsWith("HTTP/1.1 200")) throw new Error(`A request failed under load: ${chunk}`);
  return head.length + Number(/content-length: (\d+)/i.exec(head)[1]);
}

/** Sends `getNextRequest()` after each response, until it returns undefined. */
async function runConnection(port, getNextRequest) {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true });
  let remainingBytes = 0;
  function sendNextRequest() {
    const request = getNextRequest();
    if (request) socket.write(request);
    else socket.end();
  }
  socket.on("data", (chunk) => {
    remainingBytes = (remainingBytes || parseResponseLength(chunk)) - chunk.length;
    if (remainingBytes === 0) sendNextRequest();
  });
  sendNextRequest();
  await once(socket, "close");
}

/** Returns the requests per second that the server on `port` answers, as it receives `requests` in rotation. */
export async function measureThroughput({ port, operation, requests, connectionCount, durationMs }) {
  const encodedRequests = requests.map((request) => encodeRequest(operation, request));
  const startTime = performance.now();
  let requestCount = 0;
  const getNextRequest = () =>
    performance.now() - startTime < durationMs ? encodedRequests[requestCount++ % requests.length] : undefined;
  await Promise.all(Array.from({ length: connectionCount }, () => runConnection(port, getNextRequest)));
  return (requestCount * 1000) / (performance.now() - startTime);
}
