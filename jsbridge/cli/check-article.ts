import { type ArticleRendererLoader, renderArticleFile, type SnippetReport } from "./articles.ts";
import type { FileReport } from "./report.ts";

const CONTEXT_CHARACTERS = 50;

/**
 * Compares each snippet's saved output with its current output. Markup is ignored, so reformatting causes no
 * failure.
 */
export async function checkArticle(file: string, loadRenderer: ArticleRendererLoader): Promise<FileReport> {
  const { snippets } = await renderArticleFile(file, loadRenderer);
  if (snippets.length === 0) return { passed: true, lines: ["The file has no snippets to check."] };
  const outdated = snippets.filter((snippet) => snippet.savedText !== snippet.actual);
  const summary = `${snippets.length - outdated.length} of ${snippets.length} match.`;
  const hint = outdated.length > 0 ? " Run dynascope render to update the output." : "";
  return { passed: outdated.length === 0, lines: [...outdated.flatMap(formatDifference), summary + hint] };
}

/** Returns report lines that show the saved and the current output around their first difference. */
function formatDifference({ line, savedText, actual }: SnippetReport): string[] {
  if (savedText === undefined) return [`FAIL  Line ${line} has no output.`];
  let commonPrefixLength = 0;
  while (savedText[commonPrefixLength] === actual[commonPrefixLength]) commonPrefixLength++;
  const getExcerpt = (text: string) =>
    `…${text.slice(Math.max(0, commonPrefixLength - CONTEXT_CHARACTERS), commonPrefixLength + CONTEXT_CHARACTERS)}…`;
  return [
    `FAIL  Line ${line} has outdated output.`,
    `      - ${getExcerpt(savedText)}`,
    `      + ${getExcerpt(actual)}`,
  ];
}
