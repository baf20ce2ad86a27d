import { defineConfig } from "vite";
import { createContentSecurityPolicyPlugin } from "./build/content-security-policy.ts";
import { createEarlyWorkerPlugin } from "./build/early-worker.ts";
import { createEngineFilesPlugin } from "./build/engine-files.ts";
import { createFirstPaintPlugin } from "./build/first-paint.ts";
import { createLessonsPlugin } from "./build/lessons.ts";
import { createServiceWorkerPlugin } from "./build/service-worker.ts";
import { createSnippetPlugin } from "./build/snippet.ts";

// The first versions that support light-dark() and popovers.
const TARGET_BROWSERS = ["chrome123", "firefox126", "safari17.5"];

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  cacheDir: "../.cache/vite",
  plugins: [
    createEngineFilesPlugin(),
    createLessonsPlugin(),
    createSnippetPlugin(),
    createEarlyWorkerPlugin(),
    createFirstPaintPlugin(),
    createContentSecurityPolicyPlugin(),
    createServiceWorkerPlugin(),
  ],
  worker: { format: "es" },
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    target: TARGET_BROWSERS,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
