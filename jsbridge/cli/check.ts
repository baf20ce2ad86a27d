import { openAsBlob } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { parseArgs } from "node:util";
import type { PatternFailure, PatternResult } from "../contract/index.ts";
import { checkPatterns, describeAccess, describePatternFailure, describeUnits, readDesign } from "../design/index.ts";
import { open } from "../index.ts";
import { formatPlainItem, truncateText } from "../values/index.ts";
import { type ArticleRendererLoader, getArticleFormat } from "./articles.ts";
import { checkArticle } from "./check-article.ts";
import { checkBaseline } from "./check-baseline.ts";
import { type FileReport, reportOnFiles } from "./report.ts";

const MAX_ITEM_CHARACTERS = 200;

/** Implements `dynascope check`: checks each article or workspace file in `args`, or compares two reports. */
export async function runCheck(args: string[], loadRenderer: ArticleRendererLoader): Promise<number> {
  const { values, positionals: files } = parseArgs({
    args,
    allowPositionals: true,
    options: { baseline: { type: "string" }, tolerance: { type: "string" } },
  });
  if (values.baseline !== undefined || values.tolerance !== undefined) return checkBaseline(values, files);
  return reportOnFiles(files, (file) =>
    getArticleFormat(file) ? checkArticle(file, loadRenderer) : checkWorkspaceFile(file),
  );
}

/** Returns the contents of `file`. A regular file is read on demand, which a pipe does not allow. */
async function openFileContents(file: string): Promise<Blob | Uint8Array> {
  return (await stat(file)).isFile() ? openAsBlob(file) : readFile(file);
}

/** Loads the workspace file `file` into a new database and runs its access patterns. */
async function checkWorkspaceFile(file: string): Promise<FileReport> {
  const contents = await openFileContents(file);
  // A verdict must not depend on how long the check takes, so real time deletes no expired item.
  const db = await open({ ttlClock: "manual" });
  try {
    const { skipped } = await db.runTask("loadWorkspaceFile", contents);
    const { patterns } = await readDesign(db);
    const { passed, lines } = buildReport(await checkPatterns(db, patterns));
    return { passed, lines: [...skipped.map(({ message }) => `note  ${message}`), ...lines] };
  } finally {
    await db.close();
  }
}

function buildReport(results: PatternResult[]): FileReport {
  if (results.length === 0) return { passed: true, lines: ["The file is valid, and has no access patterns to check."] };
  const lines = results.flatMap((result) => {
    const access = describeAccess(result);
    const verdict = result.faults.length === 0 ? "ok  " : "FAIL";
    const reasons = result.faults.flatMap(formatFailure).map((line) => `      ${line}`);
    return [`${verdict}  ${result.name} (${access}, ${describeUnits(result)})`, ...reasons];
  });
  const passedCount = results.filter(({ faults }) => faults.length === 0).length;
  return { passed: passedCount === results.length, lines: [...lines, `${passedCount} of ${results.length} passed.`] };
}

/** Returns a failure's description and, for a changed result, the first missing item and the first unexpected one. */
function formatFailure(failure: PatternFailure): string[] {
  const examples = failure.code === "answer" ? { "-": failure.firstMissing, "+": failure.firstUnexpected } : {};
  const itemLines = Object.entries(examples).flatMap(([sign, item]) =>
    item ? `${sign} ${formatPlainItem(item)}` : [],
  );
  return [describePatternFailure(failure), ...itemLines.map((line) => truncateText(line, MAX_ITEM_CHARACTERS))];
}
