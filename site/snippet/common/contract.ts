/** The types and constants that snippet.js shares with the runtime, which it loads on demand. */
import type { Outcome } from "../../../jsbridge/client/index.ts";
import { detectLanguage } from "../../../jsbridge/commands/index.ts";
import type { Language } from "../../strings/catalogue.ts";

export const SNIPPET_TAG = "dynascope-snippet";
/** The class of the element that `dynascope render` writes into a snippet. */
export const OUTPUT_CLASS = "dynascope-output";
/** The event that a snippet dispatches after each run. Its `detail` is a `RunDetail`. */
export const RUN_EVENT = "dynascope-run";
/** The event that a snippet dispatches when the reader edits or resets its code. */
export const EDIT_EVENT = "dynascope-edit";
/** The slot below the toolbar. A child element with this `slot` attribute is shown there. */
export const FEEDBACK_SLOT = "feedback";
/** The file whose JSON is the event of a Lambda handler. */
export const EVENT_FILE = "event.json";
/** The file that has a script's command-line arguments. */
export const ARGUMENTS_FILE = "arguments.txt";

declare global {
  interface HTMLElementEventMap {
    [RUN_EVENT]: CustomEvent<RunDetail>;
  }
}

export interface RunDetail {
  /** The text of each code block that was run. */
  scripts: string[];
  /** The outcomes of each code block. The list is empty for a block that has a syntax error. */
  outcomes: Outcome[][];
}

/** The attributes and code blocks of a snippet, read from a page or from a file. */
export interface SnippetSource {
  attributes: Record<string, string | undefined>;
  /** The code blocks that the `setup` attribute names, followed by the snippet's hidden blocks. */
  setupScripts: string[];
  /** The visible code blocks. Each is one side, that is, one column of the snippet, or else one tab. */
  scripts: string[];
  /** The text of the `data-file` blocks, by name. */
  files?: Record<string, string>;
}

export type SnippetSyntax = "cli" | "partiql" | "javascript";

/** The part of a `<dynascope-snippet>` element that the runtime uses. */
export interface Snippet extends EventTarget {
  readonly language: Language;
  /** Returns the source, including the reader's edits. Of tabs, it has only the selected one. */
  getSource(): SnippetSource;
  /** Returns the snippets that precede this one and share its database, in document order. */
  getPrecedingSnippets(): Snippet[];
  /** Shows `output`, or the article's pre-rendered output if `output` is omitted. */
  showOutput(output?: HTMLElement): void;
}

export interface Runtime {
  startEngine(): Promise<void>;
  /** Records that the reader pressed Run on `snippet`, which allows its current JavaScript, and what precedes it, to run. */
  approve(snippet: Snippet): void;
  /** Does nothing if `snippet` needs JavaScript that is not approved. */
  run(snippet: Snippet, signal: AbortSignal): Promise<void>;
  /** Returns the requests of `script`, a code block of `snippet`, in another syntax. */
  convertScript(snippet: Snippet, script: string, syntax: SnippetSyntax): Promise<string>;
  /** Renders the output of `snippet` again, in its current language. */
  renderOutput(snippet: Snippet): void;
  /** Discards the database of `snippet`, and the output of every snippet that shares it. */
  reset(snippet: Snippet): void;
  /** Detaches `snippet` from its database, and closes the database if no other snippet uses it. */
  release(snippet: Snippet): void;
  createPlaygroundLink(snippet: Snippet): Promise<string>;
}

/** Removes the surrounding blank lines and the common indentation that a code block gets from its markup. */
export function trimScript(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r?\n/);
  const indent = lines.reduce((min, line) => (line.trim() ? Math.min(min, line.search(/\S/)) : min), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

export function detectSyntax(script: string): SnippetSyntax {
  if (detectLanguage(script) === "javascript") return "javascript";
  return /^(?:\s|--.*\n)*(select|insert|update|delete)\s/i.test(script) ? "partiql" : "cli";
}

export function hasTabs({ attributes }: SnippetSource): boolean {
  return attributes.tabs !== undefined && attributes.tabs !== "false";
}

/**
 * Returns each code block's label from the `labels` attribute, or else from `getDefault`. Without that, the default is
 * "A", "B" and so on, or "" for a single side.
 */
export function getSideLabels({ attributes, scripts }: SnippetSource, getDefault?: (script: string) => string) {
  const labels = attributes.labels?.split("|") ?? [];
  const getLetter = (index: number) => (scripts.length > 1 ? String.fromCharCode(65 + index) : "");
  return scripts.map((script, index) => labels[index]?.trim() || (getDefault?.(script) ?? getLetter(index)));
}
