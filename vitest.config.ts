import { defineConfig } from "vitest/config";

/** Tests of the installed tarball, which need the whole build. */
const PACKAGE = "jsbridge/package/*.test.ts";
/** Checks of the exported templates, which need cfn-lint, OpenTofu and the CDK. */
const EXPORTS = "jsbridge/files/export/external-tools.test.ts";

export default defineConfig({
  test: {
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: "100%",
    testTimeout: 30_000,
    hookTimeout: 60_000,
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["{jsbridge,site}/**/*.test.{ts,tsx}"], exclude: [PACKAGE, EXPORTS] },
      },
      {
        extends: true,
        test: { name: "package", include: [PACKAGE], globalSetup: "jsbridge/package/testing/install-tarball.ts" },
      },
      { extends: true, test: { name: "worker", include: ["wasm/worker/**/*.test.ts"] } },
      { extends: true, test: { name: "exports", include: [EXPORTS] } },
    ],
  },
});
