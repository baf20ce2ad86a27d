import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isScalar,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  visit,
  YAMLMap,
} from "yaml";
import { exceedsMaxNesting, MAX_NESTING } from "../../../values/index.ts";
import { checkTemplateSize } from "../common/limits.ts";
import { throwImportError } from "../common/messages.ts";
import type { RepeatedMemberListener } from "./json.ts";
import { getLineNumber, withUnixLineEnds } from "./lines.ts";

const MAX_ALIASES = 1000;
/** The booleans of YAML 1.1 that CloudFormation accepts besides true and false. It reads Y and N as strings. */
const TEMPLATE_TRUE = /^(?:yes|Yes|YES|on|On|ON)$/;
const TEMPLATE_FALSE = /^(?:no|No|NO|off|Off|OFF)$/;

/** Converts `!Ref x` to `{ Ref: x }` and `!Sub x` to `{ "Fn::Sub": x }`, the forms that a JSON template uses. */
function expandShortTag(node: Node, document: Document): YAMLMap | undefined {
  if (isAlias(node) || !node.tag?.startsWith("!")) return undefined;
  const name = node.tag.slice(1);
  const call = new YAMLMap(document.schema);
  call.anchor = node.anchor;
  node.tag = undefined;
  node.anchor = undefined;
  call.add(document.createPair(name === "Ref" || name === "Condition" ? name : `Fn::${name}`, node));
  return call;
}

function toValue(document: Document, text: string): unknown {
  const [error] = document.errors;
  if (error) throwImportError("syntax", "YAML", getLineNumber(text, error.pos[0]), error.message);
  let value: unknown;
  let aliases = 0;
  const isTemplate = document.has("Resources");
  try {
    visit(document, {
      Alias() {
        aliases++;
        if (aliases > MAX_ALIASES) throwImportError("tooComplex");
      },
      Collection: (_, node) => expandShortTag(node, document),
      Scalar(_, node) {
        // Numbers keep their source text, so that an attribute named 007 does not become 7.
        if (typeof node.value === "number") node.value = node.source;
        if (isTemplate && node.type === "PLAIN" && !node.tag) {
          if (TEMPLATE_TRUE.test(String(node.value))) node.value = true;
          if (TEMPLATE_FALSE.test(String(node.value))) node.value = false;
        }
        return expandShortTag(node, document);
      },
    });
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    if (error instanceof RangeError) throwImportError("tooDeep", MAX_NESTING);
    const { message } = error as Error;
    if (aliases > MAX_ALIASES || message.includes("alias count")) throwImportError("tooComplex");
    throwImportError("refused", "YAML", message);
  }
  if (exceedsMaxNesting(value)) throwImportError("tooDeep", MAX_NESTING);
  return value;
}

/**
 * Parses `text` into syntax trees, and enforces MAX_NESTING as it reads. The later stages are recursive, and a stack
 * overflow inside a regular expression aborts Node.js.
 */
function* parseTokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // Besides the open collections, the stack holds the document and the current scalar.
    if (parser.stack.length > MAX_NESTING + 2) throwImportError("tooDeep", MAX_NESTING);
  }
  yield* parser.end();
}

/** Returns the first key that a mapping of `documents` repeats. The parser's own check takes quadratic time. */
function findRepeatedKey(documents: Document[]): Scalar | undefined {
  let repeated: Scalar | undefined;
  for (const document of documents) {
    visit(document, {
      Map(_, { items }) {
        const names = new Set<unknown>();
        for (const { key } of items) {
          if (!isScalar(key)) continue;
          if (names.has(key.value)) repeated ??= key;
          names.add(key.value);
        }
      },
    });
  }
  return repeated;
}

/**
 * Parses every document in a YAML text, with CloudFormation's short tags and, in a template, its booleans. If a mapping
 * repeats a key, the last value is kept, and `onRepeatedMember` is called for the first such key.
 */
export function parseYamlValues(original: string, onRepeatedMember?: RepeatedMemberListener): unknown[] {
  checkTemplateSize(original);
  const text = withUnixLineEnds(original);
  const options = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error", schema: "core" } as const;
  const documents = [...new Composer(options).compose(parseTokens(text))];
  const values = documents.map((document) => toValue(document, text)).filter((value) => value !== null);
  const repeated = onRepeatedMember && findRepeatedKey(documents);
  if (repeated) onRepeatedMember(getLineNumber(text, repeated.range?.[0] ?? 0), String(repeated.value));
  return values;
}
