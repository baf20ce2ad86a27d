import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export const BUILT_CLI_PATH = join(import.meta.dirname, "../../../dist/package/node/cli.js");

/** Starts the built `dynascope serve` on a free port. Rejects with its standard error if it exits during startup. */
export async function startServe(args: string[] = [], command = BUILT_CLI_PATH) {
  const child = spawn(process.execPath, [command, "serve", "--port", "0", ...args]);
  const stderr = text(child.stderr);
  const exited = once(child, "exit");
  const failed = exited.then(async () => Promise.reject(new Error(await stderr)));
  const startupMessage = String(await Promise.race([once(child.stdout, "data"), failed]));
  return {
    startupMessage,
    endpoint: /http:\/\/\S+/.exec(startupMessage)?.[0] as string,
    /** Resolves to the exit status. */
    async kill(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
