// Without isolation the files share one process, and so the application's client.
export default { test: { globals: true, isolate: false, maxWorkers: 1, setupFiles: ["./vitest.setup.mjs"] } };
