/** Replaces the client's `#platform` module in the site's build. */
import { compileEngineFile } from "./compile.ts";
import { receiveEngineModule } from "./early-worker.ts";

export { openWorkspace as openStore } from "../../jsbridge/client/index.ts";

const receivedModule = /* @__PURE__ */ receiveEngineModule();

export async function compileEngine(): Promise<WebAssembly.Module> {
  return (
    (await receivedModule) ??
    compileEngineFile({
      probe: new URL("../../.cache/probe.wasm", import.meta.url),
      wasm: new URL("../../dist/engine.wasm", import.meta.url),
      gzip: new URL("../../.cache/engine.bin", import.meta.url),
    })
  );
}
