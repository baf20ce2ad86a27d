import { Environment, requireValue } from "./cli/environment.ts";
import { findScriptIndex } from "./cli/node-command.ts";
import type { ShellState } from "./cli/shell-state.ts";
import { createSource, locateError, runParser } from "./parse.ts";
import { scanWords } from "./syntax/scan.ts";

/**
 * Splits `text` into a script's arguments as bash would, with the variables of `state`. A leading `node file.js` is
 * dropped. Throws a `ScriptError` if `text` is invalid.
 */
export function parseArguments(text: string, state: ShellState): string[] {
  const words = runParser(text, (line) => {
    const environment = new Environment(line.length, createSource(state));
    try {
      const args = scanWords(line).flatMap((word) => environment.expandToArguments(word, "bash"));
      return args.map((argument) => requireValue(argument).text);
    } catch (error) {
      throw locateError(error, environment.externalTexts);
    }
  });
  return words.slice(findScriptIndex(words) + 1);
}
