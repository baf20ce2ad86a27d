import { renderToString } from "preact-render-to-string";
import type { Language } from "../../strings/catalogue.ts";
import { OUTPUT_CLASS, type SnippetSource } from "../common/contract.ts";
import type { SnippetResult } from "../common/database.ts";
import { parseOptions } from "../common/options.ts";
import { SnippetOutput } from "../common/output.tsx";

/** A space is inserted here, so that without a stylesheet (in a feed reader) "0.5" and "0 B" do not read "0.50 B". */
const INLINE_ELEMENT_BOUNDARY = /(?<=<\/(?:span|b|code)>)(?=<(?:span|b|code)\b)/g;

/**
 * Renders a snippet's output as one line of HTML. A line break could end the HTML block in Markdown, and Vue, Liquid
 * and Hugo would interpret braces, so both are written as character references.
 */
export function renderStaticOutput(
  source: SnippetSource,
  sides: SnippetResult[],
  language: Language,
  stylesheetUrl?: string,
): string {
  const html = renderToString(
    <div class={OUTPUT_CLASS} lang={language}>
      {stylesheetUrl && (
        <noscript>
          <link rel="stylesheet" href={stylesheetUrl} />
        </noscript>
      )}
      <SnippetOutput sides={sides.map((result) => ({ result }))} options={parseOptions(source)} language={language} />
    </div>,
  );
  return html
    .replace(INLINE_ELEMENT_BOUNDARY, " ")
    .replace(/[{}\r\n\u2028\u2029]/g, (character) => `&#${character.charCodeAt(0)};`);
}
