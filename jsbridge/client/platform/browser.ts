import type { Store } from "../common/store.ts";

export async function compileEngine(): Promise<WebAssembly.Module> {
  // Bundlers recognize `new URL(…, import.meta.url)`, and copy the file to their asset directory.
  const response = await fetch(new URL("../../../dist/engine.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} returned HTTP status ${response.status}`);
  // Streaming compilation requires this content type, which not every static host sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

export async function openStore(workspace: string, takeOver?: boolean): Promise<Store> {
  return (await import("../stores/workspace.ts")).openWorkspace(workspace, takeOver);
}
