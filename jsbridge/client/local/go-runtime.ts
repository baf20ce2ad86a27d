/**
 * Loads Go's wasm_exec.js. It is a module of its own because a side-effect import stays in a declaration file, and the
 * package's public types must not refer to a file that the package lacks.
 */
import "../../../.cache/wasm_exec.js";

/** The loader class that wasm_exec.js defines. */
export interface GoRuntime {
  importObject: WebAssembly.Imports;
  exited: boolean;
  run(instance: WebAssembly.Instance): Promise<void>;
}

// Captured at import time, because another Go program on the page may overwrite the global.
export const { Go } = globalThis as unknown as { Go: new () => GoRuntime };
