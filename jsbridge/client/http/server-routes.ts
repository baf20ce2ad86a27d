/** The routes under `/_dynascope/` that a watching page uses. See docs/serve.md. */

import { parseResponse } from "../common/json-codec.ts";
import { fetchFromEndpoint } from "./control-request.ts";

/** The access key and the Region that select one database of `serve --isolate`. */
export interface DatabaseScope {
  accessKeyId: string;
  region: string;
}

export interface ServedDatabases {
  isolate: boolean;
  databases: DatabaseScope[];
}

/** Sends a request for `/_dynascope/<route>`, where `route` may have a query. Returns the text of the response. */
async function callRoute(endpoint: string, route: string, init: RequestInit): Promise<string> {
  const { origin, pathname } = new URL(endpoint);
  const reply = await fetchFromEndpoint(`${origin}${pathname.replace(/\/$/, "")}/_dynascope/${route}`, init);
  return reply.status === 200 ? new TextDecoder().decode(reply.body) : parseResponse(reply);
}

/** Returns the text of the endpoint's report. Only the format "examples", which is JSON, contains item data. */
export function fetchReportText(endpoint: string, format: "json" | "markdown" | "examples", signal?: AbortSignal) {
  return callRoute(endpoint, format === "examples" ? "report?examples=true" : `report?format=${format}`, { signal });
}

export async function resetReport(endpoint: string): Promise<void> {
  await callRoute(endpoint, "report", { method: "DELETE" });
}

export async function fetchServedDatabases(endpoint: string, signal?: AbortSignal): Promise<ServedDatabases> {
  return JSON.parse(await callRoute(endpoint, "databases", { signal }));
}
