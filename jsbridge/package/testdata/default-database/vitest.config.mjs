export default { test: { globals: true, setupFiles: ["dynascope/vitest", "./vitest.setup.mjs"] } };
