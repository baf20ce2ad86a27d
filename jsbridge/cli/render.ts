import { chmod, realpath, rename, stat, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { type ArticleRendererLoader, renderArticleFile } from "./articles.ts";
import { type FileReport, reportOnFiles } from "./report.ts";
import { createUsageError } from "./usage-error.ts";

/** Implements `dynascope render`: updates the snippet output in each file in `args`, and returns the exit status. */
export async function runRender(args: string[], loadRenderer: ArticleRendererLoader): Promise<number> {
  const { positionals, values } = parseArgs({ args, allowPositionals: true, options: { lang: { type: "string" } } });
  if (!/^(en|ja)\b/i.test(values.lang ?? "en")) {
    throw createUsageError(`--lang must be en or ja, not "${values.lang}".`);
  }
  return reportOnFiles(positionals, (file) => renderFile(file, loadRenderer, values.lang));
}

async function renderFile(file: string, loadRenderer: ArticleRendererLoader, language?: string): Promise<FileReport> {
  const { text, snippets, changed } = await renderArticleFile(file, loadRenderer, language);
  if (changed) await replaceFileAtomically(await realpath(file), text);
  const errorNotes = snippets.flatMap((snippet) => {
    const errorNames = [...new Set(snippet.errorNames)];
    return errorNames.length > 0 ? `note  Line ${snippet.line} fails with ${errorNames.join(", ")}.` : [];
  });
  const count = `${snippets.length} snippet${snippets.length === 1 ? "" : "s"}`;
  return { passed: true, lines: [...errorNotes, `${count}, ${changed ? "written" : "nothing to change"}.`] };
}

/** Replaces `file` by renaming a temporary file over it, so that a full disk or a crash cannot truncate it. */
async function replaceFileAtomically(file: string, text: string): Promise<void> {
  const temporaryPath = `${file}.${process.pid}.tmp`;
  await writeFile(temporaryPath, text);
  await chmod(temporaryPath, (await stat(file)).mode);
  await rename(temporaryPath, file);
}
