// Starts a DynamoDB endpoint in its own process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createHttpClient } from "./http-client.mjs";

/** Returns the absolute form of `path`, which is relative to the repository. */
export function resolveProjectPath(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function buildNodeCommand(script, ...args) {
  return [process.execPath, resolveProjectPath(script), ...args];
}

export const SERVE_COMMAND = buildNodeCommand("dist/package/node/cli.js", "serve");

async function findFreePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  await once(probe, "close");
  return port;
}

/** Starts a server. `startupMs` is the time from spawning the process to its first response. */
export async function startServer([executable, ...args]) {
  const port = await findFreePort();
  const startTime = performance.now();
  const child = spawn(executable, [...args, "--port", port], { stdio: "ignore" });
  await once(child, "spawn");
  const call = createHttpClient(port);
  while (!(await call("ListTables", {}).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`${executable} ${args.join(" ")} exited with ${child.exitCode}`);
    await sleep(1);
  }
  return {
    call,
    port,
    pid: child.pid,
    startupMs: performance.now() - startTime,
    async stop() {
      const wasRunning = child.kill();
      if (wasRunning) await once(child, "exit");
    },
  };
}
