import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Store } from "../common/store.ts";

export async function compileEngine(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(readFileSync(createRequire(import.meta.url).resolve("dynascope/engine.wasm")));
}

export async function openStore(directory: string, _takeOver?: boolean): Promise<Store> {
  return (await import("../stores/directory.ts")).openDirectoryStore(directory);
}
