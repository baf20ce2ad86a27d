import { getErrorMessage } from "../client/index.ts";
import { createUsageError } from "./usage-error.ts";

/** The result of checking or rendering one file. */
export interface FileReport {
  passed: boolean;
  lines: string[];
}

/** Prints the report of `processFile` for each file, continuing after a failure. Returns 1 if any failed, else 0. */
export async function reportOnFiles(
  files: string[],
  processFile: (file: string) => Promise<FileReport>,
): Promise<number> {
  if (files.length === 0) throw createUsageError("Name at least one file.");
  let status = 0;
  for (const file of files) {
    const { passed, lines } = await processFile(file).catch(createErrorReport);
    console.log([file, ...lines.map((line) => `  ${line}`)].map(replaceControlCharacters).join("\n"));
    if (!passed) status = 1;
  }
  return status;
}

function createErrorReport(error: unknown): FileReport {
  return { passed: false, lines: [`FAIL  ${getErrorMessage(error)}`] };
}

/** Replaces control characters, so that user text cannot move the cursor or start a line that CI runs as a command. */
function replaceControlCharacters(line: string): string {
  return line.replace(/\p{Cc}/gu, " ");
}
