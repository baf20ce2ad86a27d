#!/usr/bin/env node
/** The entry point of the `dynascope` command. It is in site/ because rendering an article needs the site's panes. */
import { runCommandLine } from "../../jsbridge/cli/index.ts";

process.exitCode = await runCommandLine(process.argv.slice(2), () => import("../snippet/article/index.ts"));
