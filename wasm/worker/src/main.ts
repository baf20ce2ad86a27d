/** The Worker's entry point. The Go program in ../front routes each request. This module also exports the Durable Objects. */
import "../../../.cache/wasm_exec.js";
import frontModule from "../../../dist/worker/script/front.wasm";
import { discardBody } from "../../../jsbridge/server/index.ts";
import { type AssetsEnv, isWasmAsset, serveWasmAsset } from "./brotli-assets.ts";
import { ConcurrencyLimiter } from "./concurrency-limiter.ts";
import { forwardRequest, isRouted, type WorkerEnv } from "./forward.ts";
import type { Env } from "./limits.ts";
import { waitForAdmission } from "./memory-budget.ts";
import { createErrorResponse } from "./transfer.ts";

export { Quota } from "./quota.ts";
export { Sandbox } from "./sandbox.ts";

declare class Go {
  importObject: WebAssembly.Imports;
  exited: boolean;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The object on which syumai/workers defines the request handler when the Go program starts. */
interface Binding {
  handleRequest(request: Request): Promise<Response>;
}

interface FrontInstance {
  go: Go;
  binding: Binding;
  requestCount: number;
}

/** A request whose client disconnects leaks its goroutine, so an instance is replaced after this many requests. */
const MAX_REQUESTS_PER_INSTANCE = 10_000;

/** The front waits only for the quotas of a new sandbox. A waiting request takes tens of kilobytes, so few may do so. */
const creationLimiter = new ConcurrencyLimiter({ maxSlots: 32, abandonedAfterMs: 5000 });

let front: FrontInstance | undefined;

export default {
  async fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (isWasmAsset(pathname)) return serveWasmAsset(request, env);
    const isCreation = /^\/sandboxes\/?$/.test(pathname);
    const response = await (isCreation ? callFrontToCreate(request, env) : callFront(request, env));
    if (isRouted(response)) return forwardRequest(request, response, env);
    await discardBody(request);
    return response;
  },
} satisfies ExportedHandler<WorkerEnv & AssetsEnv>;

function callFront(request: Request, env: Env): Promise<Response> {
  if (!front || front.go.exited || front.requestCount >= MAX_REQUESTS_PER_INSTANCE) front = startFront(env);
  front.requestCount++;
  return front.binding.handleRequest(request);
}

async function callFrontToCreate(request: Request, env: Env): Promise<Response> {
  try {
    const releaseSlot = await waitForAdmission(() => creationLimiter.tryTakeSlot(), Date.now());
    return await callFront(request, env).finally(releaseSlot);
  } catch (error) {
    return createErrorResponse(error);
  }
}

/** The Go program reads the global `context` and defines `binding.handleRequest` synchronously, inside `go.run`. */
function startFront(env: Env): FrontInstance {
  const go = new Go();
  const binding = {} as Binding;
  Object.assign(globalThis, { context: { env, binding } });
  void go.run(new WebAssembly.Instance(frontModule, { ...go.importObject, workers: { ready() {} } }));
  return { go, binding, requestCount: 0 };
}
