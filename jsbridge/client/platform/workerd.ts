import engine from "../../../dist/engine.wasm";
import { createNamedError } from "../common/errors.ts";
import type { Store } from "../common/store.ts";

/** Cloudflare Workers may not compile wasm at run time. The imported module was compiled at upload. */
export async function compileEngine(): Promise<WebAssembly.Module> {
  return engine;
}

export async function openStore(_name: string, _takeOver?: boolean): Promise<Store> {
  throw createNamedError("StorageUnavailableError", "The storage option requires Node.js or a browser.");
}
