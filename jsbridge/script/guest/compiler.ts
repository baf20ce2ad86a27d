/** The guest that compiles TypeScript and ES modules to a function body. Every statement stays on its line. */
import { parse } from "acorn";
import { type Transform, transform } from "sucrase";
import type { CompilerMessage, Guest } from "../common/protocol.ts";
import { COMMENT_OR_STRING } from "../common/source-text.ts";
import { listDeclarations, PARSER_OPTIONS, type TopLevelDeclaration } from "./declarations.ts";

const IMPORT_META = new RegExp(`${COMMENT_OR_STRING.source}|\\bimport\\.meta\\b`, "g");

/** A shebang line, and the fence of a Markdown block that was copied with the code. */
const NON_CODE_LINE = /^(\s*)(?:#!|```).*|(?<=\n) *```\s*$/g;

function transformSource(source: string, transforms: Transform[]): string {
  const { code } = transform(source, {
    transforms,
    disableESTransforms: true,
    // An import of a module that is not available must fail even if nothing uses it.
    keepUnusedImports: true,
  });
  // Sucrase adds the directive, but older scripts rely on sloppy mode to assign to undeclared variables.
  return code
    .replace(/^"use strict";/, "")
    .replace(IMPORT_META, (match) => (match === "import.meta" ? "__importMeta" : match));
}

/** Returns the code of a `TrackedVariable`, on one line. */
function printTrackedVariable({ name, statement, isImport }: TopLevelDeclaration): string {
  const definition = statement ? transformSource(`${statement}\nreturn ${name};`, ["imports"]) : null;
  const getter = isImport ? "undefined" : `() => ${name}`;
  return `{ name: "${name}", getValue: ${getter}, definition: ${JSON.stringify(definition)} }`;
}

function compileSource(text: string): string {
  const source = text.replace(NON_CODE_LINE, "$1");
  const code = transformSource(source, ["typescript", "imports"]);
  // Sucrase accepts errors such as a repeated `const`, and Firefox does not say why a Worker failed to parse.
  const { body } = parse(code, PARSER_OPTIONS);
  // A directive such as "use strict" must stay first.
  const offset = body.find((statement) => !("directive" in statement))?.start ?? 0;
  const variables = listDeclarations(transformSource(source, ["typescript"])).map(printTrackedVariable);
  return `${code.slice(0, offset)};__trackVariables([${variables.join()}]);${code.slice(offset)}`;
}

export function connect(send: (message: CompilerMessage) => void): Guest {
  return {
    receive(message) {
      if (message.type === "compile") send({ type: "compiled", code: compileSource(message.source) });
    },
    reportError(error) {
      const { message, loc } = error as Error & { loc?: { line: number } };
      send({ type: "syntax-error", message: message.replace(/ \(\d+:\d+\)$/, ""), line: loc?.line });
    },
  };
}
