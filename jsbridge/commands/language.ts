/** Recognizes the programming language of pasted text, without parsing it. */

import { replaceRootPrompts } from "./root-prompt.ts";

export type Language = "javascript" | "python" | "java" | "go";

/** Only the start of a text is examined. */
const MAX_EXAMINED_LENGTH = 20_000;

/** Matches block comments, strings on one line, and line comments, which may quote any language. */
const COMMENT_OR_STRING =
  /\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|(?<![^\s;,{])(?:\/\/|#|-- |```).*/g;

/** Matches the start of a text that `db.run` accepts: a shell command, a PartiQL statement or a request literal. */
const COMMAND_START =
  /^(?:[$%>＄❯] |PS[ >]|aws\S* |(?:export|set) +\w+=|(?:cat|echo|cd|curl|docker|npm|npx|pip3?|node|ts-node|tsx|python3?|java|sudo|alias) +[^\s=(]|for +(?:\w+ +in\b(?!.*:$)|\(\()|(?:select|insert|update|delete)\s(?!\s*=|\w+[.[]\w+\]?;)|(?!(?:try|do|import|export|const|let|var)\b)(?:[a-z][\w-]*\s*)?\{)/im;

/** Matches the shell assignments before a command, as in `TABLE=Orders node load.js`. */
const LEADING_ASSIGNMENTS = /^(?:[A-Z_][A-Z\d_]*=\S*\s+)+/;

/** The first language with a matching pattern wins. The other SDK languages are listed so that they match none. */
const SIGNATURES: [Language | undefined, RegExp][] = [
  [
    undefined,
    /^ *(?:using +(?:Amazon|System)|<\?php|use +(?:aws_|Aws\\)|(?:suspend )?fun +\w+\()|\bAws::|\baws_(?:sdk_dynamodb|config)::|Async\(.*\);.*\bTask\b|new AmazonDynamoDBClient\(\)/m,
  ],
  [
    "go",
    /^(?:package \w+$|func [\w(]|import \($|type \w+ struct\b)|\w :?= &?dynamodb\.[A-Z]\w+Input\{|\w := |\baws\.String\(/m,
  ],
  [
    "java",
    /^ *(?:import (?:static )?\w+(?:\.[\w*]+)+;|package [\w.]+;|public (?:final )?class |(?:public|private) (?:static |final )*[\w<>[\], ]+ \w+\(|(?:final )?[A-Z]\w*(?:<.*>)? +\w+ *= )|\.builder\(\)|System\.out\./m,
  ],
  [
    "python",
    /^ *(?:import [\w.]+(?: as \w+|(?:, *\w+)*) *$|from [\w.]+ import |(?:async )?def \w+\(|print\(|(?:with|for|except) [^(].*: *$|try: *$)|\bboto3\b|\.(?:(?:put|get|update|delete|batch_get|batch_write)_item|(?:create|update|delete|describe)_table|list_tables|batch_writer|execute_statement|transact_\w+)\(|\(\s*[A-Z]\w+ *=[^=>]/m,
  ],
  [
    "javascript",
    /^ *(?:import\b *[\w{*"]|export +(?:default|const|let|async|function|class|type|interface|\{)|(?:const|let|var) +[\w${[][^=]*[=;]|(?:async +)?function\b[ *]*\w* *\(|(?:interface|class) \w+|(?:module\.)?exports\b|await |try *\{|[\w$]+(?:\s*\.[\w$]+)+ *[(=])|\brequire\(|\bawait +[\w$.]+\(|\bnew [A-Z][\w.]*\(|\) *=> /m,
  ],
];

/** Returns the start of `text` without its comments, the contents of its strings, and repeated spaces. */
function extractCode(text: string): string {
  return text
    .slice(0, MAX_EXAMINED_LENGTH)
    .replace(COMMENT_OR_STRING, (match) => (/^["']/.test(match) ? '""' : ""))
    .replace(/[^\S\n]+/g, " ")
    .replace(/ $/gm, "")
    .trimStart();
}

/** Reports whether `code`, a result of `extractCode`, starts with a command or has a line that runs the AWS CLI. */
function hasCommand(code: string): boolean {
  const startsWithCommand = COMMAND_START.exec(code.replace(LEADING_ASSIGNMENTS, ""))?.index === 0;
  return startsWithCommand || /^(?:\S{0,200}aws\S*|\S+ aws) (?:dynamodb|ddb)/m.test(code);
}

/** Reports whether `text` is recognizable as AWS CLI commands, also after root prompts, PartiQL or a request literal. */
export function isCommandText(text: string): boolean {
  return hasCommand(extractCode(text)) || replaceRootPrompts(text.slice(0, MAX_EXAMINED_LENGTH)) !== undefined;
}

/** Returns the language of `text`, where "javascript" includes TypeScript, or undefined for commands or unknown text. */
export function detectLanguage(text: string): Language | undefined {
  const code = extractCode(text);
  if (hasCommand(code)) return undefined;
  return SIGNATURES.find(([, signature]) => signature.test(code))?.[0];
}
