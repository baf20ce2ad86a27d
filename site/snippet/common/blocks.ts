/** The rules that turn a snippet's code blocks into its source. A page and a file share them. */
import { ARGUMENTS_FILE, EVENT_FILE, type SnippetSource } from "./contract.ts";

/** A `<pre>`, or a code fence in Markdown. */
export interface CodeBlock {
  text: string;
  /** The `data-file` attribute of the block, of its `<code>` or of an element around it. */
  fileName?: string;
  isHidden?: boolean;
}

export interface SnippetBlocks {
  /** The blocks inside the snippet, other than those of its output. */
  own: CodeBlock[];
  /** The blocks that its `setup` attribute names. */
  setup: CodeBlock[];
  /** The article's file blocks that are outside every snippet, before and after this one, in document order. */
  filesBefore: CodeBlock[];
  filesAfter: CodeBlock[];
}

const isFile = ({ fileName }: CodeBlock) => Boolean(fileName);
const listScripts = (blocks: CodeBlock[]) => blocks.filter((block) => !isFile(block)).map(({ text }) => text);

export function buildSource(attributes: SnippetSource["attributes"], blocks: SnippetBlocks): SnippetSource {
  const { own, setup, filesBefore, filesAfter } = blocks;
  const setupScripts = listScripts([...setup, ...own.filter(({ isHidden }) => isHidden)]);
  const scripts = listScripts(own.filter(({ isHidden }) => !isHidden));
  const code = [...setupScripts, ...scripts, EVENT_FILE, ARGUMENTS_FILE].join("\n");
  // Of the blocks with one name, the last in this list applies.
  const articleFiles = [...filesAfter.toReversed(), ...filesBefore].filter(({ fileName = "" }) =>
    code.includes(fileName),
  );
  const files = [...articleFiles, ...setup, ...own].filter(isFile).map(({ fileName, text }) => [fileName, text]);
  return { attributes, setupScripts, scripts, files: Object.fromEntries(files) };
}
