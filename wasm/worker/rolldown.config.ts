import { basename } from "node:path";
import { defineConfig } from "rolldown";

/** Bundles the Worker into one script, which imports engine.wasm and front.wasm from its own directory. */
export default defineConfig({
  input: "wasm/worker/src/main.ts",
  resolve: { conditionNames: ["workerd", "import", "default"] },
  external: [/\.wasm$/, /^(cloudflare|node):/],
  makeAbsoluteExternalsRelative: false,
  output: {
    dir: "dist/worker/script",
    codeSplitting: false,
    minify: true,
    paths: (id) => (id.endsWith(".wasm") ? `./${basename(id)}` : id),
  },
});
