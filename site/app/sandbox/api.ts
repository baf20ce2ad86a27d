import { deserializeError, parseErrorBody } from "../../../jsbridge/client/index.ts";

/** The Worker's response to `GET ENDPOINT/about`. */
export interface SandboxInfo {
  expiresAt: string;
  storedBytes: number;
  limits: { storedBytes: number; tables: number; idleSeconds: number };
}

/** Creates a sandbox, initialized from `workspaceFile` if given, and resolves to its endpoint URL. */
export async function createSandbox(sandboxesUrl: string, workspaceFile?: Blob): Promise<string> {
  const response = await sendRequest(sandboxesUrl, { method: "POST", body: workspaceFile });
  return (await response.json()).endpoint;
}

export async function fetchSandboxInfo(endpoint: string, signal: AbortSignal): Promise<SandboxInfo> {
  return (await sendRequest(joinUrl(endpoint, "about"), { signal })).json();
}

export async function downloadSandbox(endpoint: string): Promise<Blob> {
  return (await sendRequest(joinUrl(endpoint, "download"))).blob();
}

export async function deleteSandbox(endpoint: string): Promise<void> {
  await sendRequest(endpoint, { method: "DELETE" });
}

function joinUrl(endpoint: string, name: string): string {
  return `${endpoint.replace(/\/$/, "")}/${name}`;
}

/** Fetches `url`. For an error status, throws the error in the response body, or else an EndpointError. */
async function sendRequest(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  const fallbackBody = { __type: "EndpointError", message: `The server returned HTTP status ${response.status}.` };
  throw deserializeError(parseErrorBody(await response.json().catch(() => fallbackBody)));
}
