import { createRequire } from "node:module";
import { getErrorMessage, getSharedEngine } from "../client/index.ts";
import type { ArticleRendererLoader } from "./articles.ts";

interface Subcommand {
  usage: string;
  description: string;
  /** Loads the implementation, which takes the arguments after the subcommand's name and returns the exit status. */
  load(): Promise<(args: string[], loadRenderer: ArticleRendererLoader) => Promise<number>>;
}

/** Each subcommand is loaded on demand, which keeps the startup of `serve` fast. */
const subcommands: Record<string, Subcommand> = {
  serve: {
    usage: "[--port N] [--data DIR] [--seed FILE…] [OPTION…]",
    description: `Serves the playground and a DynamoDB endpoint on localhost, on port 8000 by default.
      --data DIR          Stores the data in this directory
      --seed FILE…        Loads these files unless there is stored data, and saves a checkpoint
      --report FILE       Writes what the requests cost to this .json or .md file on exit
      --isolate           Gives each access key and Region its own database, up to 1,000
      --throttle          Throttles requests that exceed a table's or a partition's capacity
      --lag-ms N          Makes GSIs and eventually consistent reads trail a write
      --ttl-delay-ms N    How long an expired item stays readable: 48 hours by default
      --host ADDRESS      Listens on this address, such as 0.0.0.0 in a container
      --allow-host NAME   Accepts this name in the Host header, such as a Compose service's
      --allow-origin URL  Lets web pages of this origin call the endpoint
      DynamoDB Local's -port, -inMemory, -sharedDb, -dbPath, -cors and -disableTelemetry work too.`,
    load: async () => (await import("./serve.ts")).runServe,
  },
  check: {
    usage: "FILE… | --baseline OLD NEW [--tolerance PERCENT]",
    description:
      "Runs workspace files and articles, and fails on a Scan, an exceeded budget or a changed result.\n" +
      "      With --baseline, compares two JSON reports, and fails on a new Scan or a request shape that costs more.",
    load: async () => (await import("./check.ts")).runCheck,
  },
  render: {
    usage: "[--lang en|ja] FILE…",
    description: "Runs the snippets of HTML and Markdown files, and writes their output into them.",
    load: async () => (await import("./render.ts")).runRender,
  },
};

function formatUsage(names = Object.keys(subcommands)): string {
  const lines = names.map(
    (name) => `  dynascope ${name} ${subcommands[name]?.usage}\n      ${subcommands[name]?.description}`,
  );
  return ["Usage:", ...lines].join("\n");
}

/**
 * Runs the `dynascope` command with the arguments after its name. Returns the exit status: 0 for success, 1 for a
 * failure and 2 for a usage error. `loadRenderer` is called only when `check` or `render` processes an article.
 */
export async function runCommandLine(
  [name = "", ...args]: string[],
  loadRenderer: ArticleRendererLoader,
): Promise<number> {
  if (name === "--version" || name === "-v") {
    console.log(createRequire(import.meta.url)("dynascope/package.json").version);
    return 0;
  }
  const subcommand = Object.hasOwn(subcommands, name) ? subcommands[name] : undefined;
  if ([name, ...args].some((argument) => argument === "--help" || argument === "-h") || name === "help") {
    console.log(subcommand ? formatUsage([name]) : formatUsage());
    return 0;
  }
  if (!subcommand) {
    console.error(name ? `dynascope: there is no command "${name}".\n${formatUsage()}` : formatUsage());
    return 2;
  }
  try {
    // Every subcommand needs the engine, which V8 validates on other threads while the modules load.
    const [, runSubcommand] = await Promise.all([getSharedEngine(), subcommand.load()]);
    return await runSubcommand(args, loadRenderer);
  } catch (error) {
    const { name: errorName, code } = error as NodeJS.ErrnoException;
    const isUsageError = errorName === "UsageError" || String(code).startsWith("ERR_PARSE_ARGS");
    console.error(`dynascope ${name}: ${getErrorMessage(error)}${isUsageError ? `\n${formatUsage([name])}` : ""}`);
    return isUsageError ? 2 : 1;
  }
}
