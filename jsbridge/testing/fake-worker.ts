import { serveWorker } from "../worker/index.ts";

/** Returns a fake Worker that runs on this thread. It uses a real MessagePort, so messages are cloned as in a page. */
export function createFakeWorker() {
  const { port1, port2 } = new MessageChannel();
  serveWorker(port2);
  port1.unref();
  port2.unref();
  return {
    onerror: null,
    postMessage: (message) => port1.postMessage(message),
    addEventListener: (type, listener) => port1.addEventListener(type, listener),
    terminate: () => port1.close(),
  };
}
