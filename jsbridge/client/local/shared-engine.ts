import { compileEngine } from "#platform";
import type { Engine } from "../common/engine.ts";
import { createNamedError, getErrorMessage } from "../common/errors.ts";
import { startEngine } from "./wasm.ts";

let enginePromise: Promise<Engine> | undefined;
let loadedEngine: Engine | undefined;

/** Returns the instance that `getSharedEngine` loaded last, if any, for a caller that cannot wait. */
export function peekSharedEngine(): Engine | undefined {
  return loadedEngine;
}

/** Returns this thread's wasm instance. It starts one if there is none, or if the last failed to load or has exited. */
export async function getSharedEngine(): Promise<Engine> {
  enginePromise ??= loadEngine();
  const awaitedPromise = enginePromise;
  loadedEngine = await awaitedPromise;
  if (!loadedEngine.exited) return loadedEngine;
  // A concurrent caller may already have started the replacement.
  if (enginePromise === awaitedPromise) enginePromise = loadEngine();
  return getSharedEngine();
}

function loadEngine(): Promise<Engine> {
  return compileEngine()
    .then(startEngine)
    .catch((cause) => {
      enginePromise = undefined;
      throw createNamedError("EngineLoadError", `The engine could not be loaded: ${getErrorMessage(cause)}`, cause);
    });
}
