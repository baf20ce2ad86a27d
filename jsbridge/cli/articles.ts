import { readFile } from "node:fs/promises";
import { extname } from "node:path";

export type ArticleFormat = "html" | "markdown";

export interface SnippetReport {
  line: number;
  /** The text content of the output that is saved in the file, if there is one. */
  savedText?: string;
  /** The text content of the output that the snippet produces now. */
  actual: string;
  /** The exception names of the snippet's failed requests. The author may intend to show them. */
  errorNames: string[];
}

export interface RenderedArticle {
  text: string;
  snippets: SnippetReport[];
}

/** Runs an article's snippets and renders their output. It needs the site's panes, so the entry point supplies it. */
export interface ArticleRenderer {
  renderArticle(text: string, format: ArticleFormat, fallbackLanguage?: string): Promise<RenderedArticle>;
}

/** Loads the renderer on demand, so that other commands do not load the site's code. */
export type ArticleRendererLoader = () => Promise<ArticleRenderer>;

const FORMATS_BY_EXTENSION: Record<string, ArticleFormat> = {
  ".html": "html",
  ".htm": "html",
  ".md": "markdown",
  ".markdown": "markdown",
};

/** Returns the format that the extension of `file` implies, or undefined if it is not an article. */
export function getArticleFormat(file: string): ArticleFormat | undefined {
  return FORMATS_BY_EXTENSION[extname(file).toLowerCase()];
}

/** Renders the article in `file` without writing to it. `changed` reports whether the result differs from the file. */
export async function renderArticleFile(
  file: string,
  loadRenderer: ArticleRendererLoader,
  language?: string,
): Promise<RenderedArticle & { changed: boolean }> {
  const format = getArticleFormat(file);
  if (!format) throw new Error(`An article's file name must end in ${Object.keys(FORMATS_BY_EXTENSION).join(", ")}.`);
  // Invalid UTF-8 is an error, because writing the decoded text back would corrupt the file.
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await readFile(file));
  const { renderArticle } = await loadRenderer();
  const rendered = await renderArticle(text, format, language);
  return { ...rendered, changed: rendered.text !== text };
}
