/** Carries out the routing decisions of the Go front, which it returns as `x-route-*` headers of an empty response. */
import { discardBody, HttpError } from "../../../jsbridge/server/index.ts";
import { ConcurrencyLimiter } from "./concurrency-limiter.ts";
import type { Env } from "./limits.ts";
import { createUnavailableError, waitForAdmission } from "./memory-budget.ts";
import { createErrorResponse } from "./transfer.ts";

export type WorkerEnv = Env & { SANDBOXES: DurableObjectNamespace };

const FORWARDED_HEADERS = ["content-type", "content-length", "x-amz-target", "accept"];
/** Matches the part of a Signature Version 4 header that has the Region and not the access key. */
const CREDENTIAL_SCOPE = /\/\d{8}\/[^/]+\/[^/]+\/aws4_request/;
const ROUTE_HEADER_PREFIX = "x-route-";
/**
 * The runtime uses about 64 KB for each request that it is forwarding, and much less for one that waits here. A sandbox
 * has more slots than its feed has waiting polls, and a slot outlasts a poll.
 */
const forwardingLimiter = new ConcurrencyLimiter({
  maxSlots: 128,
  maxSlotsPerOwner: 48,
  guaranteedSlotsPerOwner: 8,
  abandonedAfterMs: 30_000,
});

export function isRouted(frontResponse: Response): boolean {
  return frontResponse.headers.has("x-route-object");
}

/** Sends `request` to the Durable Object that `route` names, and adds the other headers of `route` to its response. */
export async function forwardRequest(request: Request, route: Response, env: WorkerEnv): Promise<Response> {
  const reply = await callSandboxWhenAdmitted(request, route.headers, env).catch(async (error) => {
    if (!request.bodyUsed) await discardBody(request);
    if (error instanceof HttpError) return createErrorResponse(error);
    return createErrorResponse(createUnavailableError("The sandbox was restarted or is overloaded. Try again."));
  });
  const response = new Response(reply.body, reply);
  route.headers.forEach((value, name) => {
    if (!name.startsWith(ROUTE_HEADER_PREFIX) && name !== "content-type") response.headers.set(name, value);
  });
  return response;
}

async function callSandboxWhenAdmitted(request: Request, route: Headers, env: WorkerEnv): Promise<Response> {
  const owner = route.get("x-route-object") ?? "";
  const releaseSlot = await waitForAdmission(() => forwardingLimiter.tryTakeSlot(owner), Date.now());
  return callSandbox(request, route, env).finally(releaseSlot);
}

/** Returns the headers for a sandbox. It needs the Region of a signature, but must not receive a caller's AWS access key. */
function selectHeaders(received: Headers): Headers {
  const headers = new Headers();
  for (const name of FORWARDED_HEADERS) {
    const value = received.get(name);
    if (value) headers.set(name, value);
  }
  const scope = CREDENTIAL_SCOPE.exec(received.get("authorization") ?? "")?.[0];
  if (scope) headers.set("authorization", scope);
  return headers;
}

async function callSandbox(request: Request, route: Headers, { SANDBOXES }: WorkerEnv): Promise<Response> {
  const headers = selectHeaders(request.headers);
  const stub = SANDBOXES.get(SANDBOXES.idFromString(route.get("x-route-object") ?? ""));
  const url = `https://sandbox/${route.get("x-route-action")}${new URL(request.url).search}`;
  const response = await stub.fetch(url, { method: request.method, headers, body: request.body });
  const endpoint = route.get("x-route-endpoint");
  if (endpoint === null || !response.ok) return response;
  return Response.json({ endpoint, expiresAt: response.headers.get("x-expires-at") });
}
