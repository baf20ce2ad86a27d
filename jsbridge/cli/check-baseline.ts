import { readFile } from "node:fs/promises";
import type { ReportFile } from "../contract/index.ts";
import { open } from "../index.ts";
import { createUsageError } from "./usage-error.ts";

/** Implements `dynascope check --baseline OLD NEW`, where `files` should be NEW alone. Returns the exit status. */
export async function checkBaseline(
  { baseline: baselineFile, tolerance = "0" }: { baseline?: string; tolerance?: string },
  files: string[],
): Promise<number> {
  const [currentFile] = files;
  if (baselineFile === undefined || currentFile === undefined || files.length > 1) {
    throw createUsageError("--baseline takes two reports: the baseline, and then the new one.");
  }
  if (!/^\d+(\.\d+)?%?$/.test(tolerance)) {
    throw createUsageError(`--tolerance takes a percentage, such as 10, not "${tolerance}".`);
  }
  const tolerancePercent = Number.parseFloat(tolerance);
  const baseline = await readReportFile(baselineFile);
  const current = await readReportFile(currentFile);
  const db = await open();
  try {
    const { pass, message } = await db.ask("checkBaseline", { baseline, current, tolerancePercent });
    console.log(message);
    return pass ? 0 : 1;
  } finally {
    await db.close();
  }
}

async function readReportFile(name: string): Promise<ReportFile> {
  return { name, text: new TextDecoder().decode(await readFile(name)) };
}
