import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const binary = createRequire(import.meta.url)("workerd").default;
const config = join(import.meta.dirname, "../../wrangler.jsonc");

/**
 * Runs the built Worker on workerd, as `make worker` does, on a free port and with Cloudflare's memory limit. `vars`
 * overrides the variables of wrangler.jsonc. `data` is the directory of the Durable Objects' storage; by default it is
 * temporary.
 */
export async function startWorkerd({ vars = {}, data = "" } = {}) {
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "dynascope-"));
  const dataDirectory = data || join(temporaryDirectory, "data");
  const envFile = join(temporaryDirectory, "vars");
  const assignments = Object.entries(vars).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(envFile, assignments.join(""));
  const options = ["--socket-addr", "http=127.0.0.1:0", "--data-dir", dataDirectory, "--env-file", envFile];
  const child = spawn(binary, ["serve", config, "--experimental", "--control-fd", "3", ...options], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    env: { ...process.env, WORKERD_ISOLATE_MEMORY_MB: "128" },
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      log += text;
    });
  }
  const exited = once(child, "close");
  const [listenMessage] = await Promise.race([
    once(child.stdio[3], "data"),
    exited.then(() => Promise.reject(new Error(log))),
  ]);
  const url = `http://127.0.0.1:${JSON.parse(listenMessage).port}`;
  const postSandbox = (init = {}, query = "") => fetch(`${url}/sandboxes${query}`, { method: "POST", ...init });

  return {
    url,
    dataDirectory,
    pid: child.pid,
    getLog: () => log,
    postSandbox,
    newSandbox: async (init?, query?): Promise<string> => (await (await postSandbox(init, query)).json()).endpoint,
    async kill() {
      child.kill("SIGKILL");
      await exited;
      rmSync(temporaryDirectory, { recursive: true, force: true });
    },
  };
}

export type Workerd = Awaited<ReturnType<typeof startWorkerd>>;
