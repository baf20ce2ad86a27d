/** Recognizes a command line that runs a JavaScript file, such as `node load.js Orders`. */

const RUNTIME = /^(?:node|ts-node|tsx)$/;
const SCRIPT_PATH = /\.[cm]?[jt]s$/;

/** Returns the index in `words` of the file that they run, or -1 if they are another command. */
export function findScriptIndex(words: string[]): number {
  const runtimeIndex = words[0] === "npx" ? 1 : 0;
  if (!RUNTIME.test(words[runtimeIndex] ?? "")) return -1;
  const index = words.findIndex((word) => SCRIPT_PATH.test(word));
  // Node.js adds a missing extension.
  return index < 0 && /^[^-]/.test(words[runtimeIndex + 1] ?? "") ? runtimeIndex + 1 : index;
}
