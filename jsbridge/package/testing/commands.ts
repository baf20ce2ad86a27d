import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const projectDirectory = join(import.meta.dirname, "../../..");

/** Returns the standard output of a command. If the command fails, the error has both of its outputs. */
export async function runCommand(cwd: string, command: string, args: string[], env = process.env): Promise<string> {
  const execution = promisify(execFile)(command, args, { cwd, env });
  return (await execution.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** Runs a command of the project's development dependencies. */
export function runTool(cwd: string, name: string, args: string[], env = process.env): Promise<string> {
  return runCommand(cwd, join(projectDirectory, "node_modules/.bin", name), args, env);
}
