/** Formats Markdown in which user-supplied text is never interpreted as markup. */

/** Collapses whitespace, and escapes whatever could start emphasis, a link, HTML, math or a table cell. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~$#!@]|:(?=\/\/)|(?<=www)\./gi, "\\$&");
}

/** Formats a code block whose fence is longer than any run of backticks in `text`. */
export function formatCodeBlock(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Formats a table with escaped cells. The last `numericColumnCount` columns are right-aligned. */
export function formatTable(headings: string[], rows: string[][], numericColumnCount = 0): string {
  const formatRow = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const delimiterRow = headings.map((_, index) => (index < headings.length - numericColumnCount ? "---" : "---:"));
  return [headings.map(escapeMarkdown), delimiterRow, ...rows.map((cells) => cells.map(escapeMarkdown))]
    .map(formatRow)
    .join("\n");
}
