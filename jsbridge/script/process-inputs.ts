/** Finds what a script reads from `process`. It needs no parser, so the editor can call it on every change. */
import { COMMENT_OR_STRING } from "./common/source-text.ts";

/** `argv[0]` and `argv[1]` are the paths of Node.js and of the script. */
const FIRST_ARGUMENT_INDEX = 2;

const NAMED_ELEMENT = /\b(\w{1,60}) ?[=:] ?(?:\w{1,60}\(|\+)?(?:process\.)?argv\[(\d\d?)\]/g;
const DESTRUCTURED_ARGUMENTS = /\[([^[\]]{1,500})\] ?= ?(?:process\.)?argv(?:\.slice\((\d)\))?/g;
const VARIABLE_READ =
  /\bprocess\.env(?:\.|\[["'])([A-Za-z_]\w*)\b(?!["']?\]? ?=[^=])|\{([^{}]{1,500})\} ?= ?process\.env\b/g;

/** Returns `source` without comments and repeated whitespace. Only a string that is one word keeps its contents. */
function extractCode(source: string): string {
  return source.replace(COMMENT_OR_STRING, (match) => (/^["']\w+["']$/.test(match) ? match : " ")).replace(/\s+/g, " ");
}

/** Returns the name at the start of each element of a destructuring pattern, or "" for an element that has none. */
function listPatternNames(pattern: string): string[] {
  return pattern.split(",").map((element) => /\w+/.exec(element)?.[0] ?? "");
}

/**
 * Returns the names that `source` gives to its command-line arguments, in order, with "" for an argument that has none.
 * Returns undefined if it reads no argument.
 */
export function findArgumentNames(source: string): string[] | undefined {
  const code = extractCode(source);
  const readsArguments = /\bprocess\.argv\b(?!\[[01]\])|(?<![\w.])argv(?:\[(?![01]\])|\.slice\()/.test(code);
  if (!readsArguments) return undefined;
  const names: string[] = [];
  for (const [, pattern = "", start = 0] of code.matchAll(DESTRUCTURED_ARGUMENTS)) {
    for (const [index, name] of listPatternNames(pattern).entries()) names[Number(start) + index] ||= name;
  }
  for (const [, name = "", index] of code.matchAll(NAMED_ELEMENT)) names[Number(index)] ||= name;
  return Array.from(names.slice(FIRST_ARGUMENT_INDEX), (name = "") => name);
}

/** Returns the names of the environment variables that `source` reads. */
export function findVariableNames(source: string): string[] {
  const reads = [...extractCode(source).matchAll(VARIABLE_READ)];
  return [...new Set(reads.flatMap(([, name, pattern = ""]) => name ?? listPatternNames(pattern)))].filter(Boolean);
}
