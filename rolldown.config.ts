import { defineConfig, type Plugin, type RolldownOptions } from "rolldown";

/** Points the script URL in `openInWorker` at the built file. The user's own bundler resolves that URL. */
const workerScriptPlugin: Plugin = {
  name: "worker-script",
  transform: {
    filter: { id: /jsbridge.worker.open\.ts$/ },
    handler: (code) => code.replace('"./main.ts"', '"./worker-main.js"'),
  },
};

/**
 * stream-chain imports node:string_decoder if it runs in Node.js, and uses TextDecoder if that import fails. A user's
 * browser bundler cannot resolve it, so the other platforms get a module that fails to load.
 */
const omitStringDecoderPlugin: Plugin = {
  name: "omit-string-decoder",
  resolveId: (id) => (id === "node:string_decoder" ? "\0string-decoder" : null),
  load: (id) =>
    id === "\0string-decoder" ? 'throw new Error("StringDecoder is not available on this platform.");' : null,
};

/** Vitest's jsdom environment replaces these globals with classes whose contents cannot be read. */
const NODE_BLOB_CLASSES: Record<string, [string, string]> = {
  Blob: ["node:buffer", "Blob"],
  File: ["node:buffer", "File"],
};

/**
 * Returns the build options for one platform. The output directory is as deep under the package root as
 * jsbridge/client/platform/, so the relative path to dist/engine.wasm is the same from both.
 */
function createBundleOptions(platform: "node" | "browser" | "workerd", additionalEntries = {}): RolldownOptions {
  return {
    input: { index: "jsbridge/index.ts", ...additionalEntries },
    platform: platform === "node" ? "node" : "browser",
    resolve: { conditionNames: [platform, "import", "default"] },
    external: [/\.wasm$/, "vitest", "@jest/globals"],
    plugins: [workerScriptPlugin, platform !== "node" && omitStringDecoderPlugin],
    transform: platform === "node" ? { inject: NODE_BLOB_CLASSES } : {},
    makeAbsoluteExternalsRelative: false,
    output: { dir: `dist/package/${platform}`, cleanDir: true, comments: { jsdoc: false } },
  };
}

/** Starts each CommonJS entry point. Jest's jsdom environment removes this global, and others that the engine needs. */
const JSDOM_CHECK = `if (typeof TextEncoder === "undefined") throw new Error(${JSON.stringify(
  'Dynascope needs the globals of Node.js, such as TextEncoder, which the "jsdom" environment removes. ' +
    "Start the test file with the comment /** @jest-environment node */.",
)});`;

/**
 * The build for `require`. Jest supports neither `import()` nor `import.meta` in CommonJS, so neither may remain. It is
 * minified because it duplicates the Node.js build.
 */
const commonJsOptions: RolldownOptions = {
  ...createBundleOptions("node", { jest: "jsbridge/test-runners/jest.ts" }),
  output: {
    dir: "dist/package/commonjs",
    cleanDir: true,
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    dynamicImportInCjs: false,
    intro: ({ isEntry }) => (isEntry ? JSDOM_CHECK : ""),
    minify: true,
    keepNames: true,
  },
};

export default defineConfig([
  createBundleOptions("node", { cli: "site/cli/main.ts", vitest: "jsbridge/test-runners/vitest.mts" }),
  commonJsOptions,
  createBundleOptions("browser", { worker: "jsbridge/worker/open.ts", "worker-main": "jsbridge/worker/main.ts" }),
  createBundleOptions("workerd"),
]);
