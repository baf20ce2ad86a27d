/** Splits a script into shell commands, PartiQL statements and JSON requests. */
import { diagnoseLookalike, fail, ParseAbort } from "./diagnostics.ts";
import type { Assignment, ForHeader, ShellCommand, Statement } from "./statements.ts";
import { readPrintedFile, skipOutput, skipPrompt } from "./terminal-session.ts";
import { CONTINUATION, type Dialect, HEREDOC, readHeredoc, readWord, ScriptCursor, type Word } from "./words.ts";

/** Twice the size of DynamoDB's largest request. It also limits the total text that loops repeat. */
export const MAX_SCRIPT_LENGTH = 32 * 1024 * 1024;

const STATEMENT_SEPARATOR = /[\s\u200b;]+/y;
const SPACES = /(?:[^\S\n]|\u200b){1,4096}/y;
const COMMENT = /(?:#|\/\/|```|::|@?rem\b|@echo off|--(?![a-z]))[^\n]*/iy;
const DIALECT_BY_CONTINUATION: Record<string, Dialect> = { "\\": "bash", "^": "cmd", "`": "powershell" };
/** A continuation character that remains after a web page or a chat has joined the lines. */
const FLATTENED_CONTINUATION = /[\\^`](?=[^\S\n]+--[a-z])/y;
const CONTINUATION_PROMPT = /[^\S\n]*(?:>>?|More\?)(?=\s+[-'"A-Z])/y;
const PARTIQL = /(?:select|insert|update|delete|exists)(?![\w=-])/iy;
const JSON_REQUEST = /(?:[A-Za-z][\w-]*\s*)?(?=\{)/y;
const KEYWORD =
  /(?:if|then|elif|else|fi|while|until|for|do|done|case|esac|!|\{(?!\s*["}])|\})(?=[\s;]|$)|\|\||&(?![&>])(?=[^\S\n]*(?:\n|$))|function +[\w-]+(?: *\(\))?|[\w-]+ *\(\)/y;
const BASIC_KEYWORD = /(?:do|done)(?=[\s;]|$)|\|\|/y;
const FOR_LIST = /for +([A-Za-z_]\w*) +in(?=[\s;])/y;
const FOR_RANGE =
  /for *\(\( *(\w+) *=([^;\n]+); *\$?\1 *([<>]=?)([^;\n]+); *(?:\1 *([-+])(?:\5|=([^;()\n]+))|([-+])\7\1) *\)\)/y;
const NEXT_STATEMENT =
  /#|\/\/|```|\$ |PS[ >]|aws(?:local|\.exe)? +(?:dynamodb|ddb|--)|done *(?:\r?\n|$)|export +\w+=|for +\w+ +in |\{\s*["']?TableName\b|(?:[A-Z][a-z]+){2,}\s*\{|(?:Query|Scan)\s*\{/y;

/** Returns the statements of `script` after the offset `from`. It never throws: an invalid one has a `diagnostic`. */
export function scanScript(
  script: string,
  { isSetupScript = false, dialect = "bash" as Dialect, from: start = 0 } = {},
): Statement[] {
  const cursor = new ScriptCursor(script);
  cursor.offset = start;
  cursor.isSetupScript = isSetupScript;
  cursor.dialect = dialect;
  const statements: Statement[] = [];
  let prompted = false;
  let afterCommand = false;
  for (let lineStart = true; ; lineStart = false) {
    if (cursor.consume(STATEMENT_SEPARATOR)?.[0].includes("\n")) lineStart = true;
    if (cursor.done) return statements;
    const from = cursor.offset;
    if (lineStart) {
      const hasPrompt = skipPrompt(cursor);
      const mayBeOutput = !hasPrompt && afterCommand;
      const previous = statements.at(-1);
      const isFile = mayBeOutput && prompted && previous?.kind === "shell" && readPrintedFile(cursor, previous);
      const isOutput = mayBeOutput && !isFile && skipOutput(cursor, prompted);
      if (!cursor.matches(COMMENT)) prompted = hasPrompt;
      if (hasPrompt || isOutput) statements.push({ kind: "comment", ...cursor.getSpanFrom(from) });
      cursor.dialect = detectDialect(cursor) ?? cursor.dialect;
      if (cursor.offset > from) continue;
    }
    const statement = readStatement(cursor, afterCommand);
    if (statement.kind !== "comment")
      afterCommand = statement.kind === "shell" || script.slice(from, statement.to) === "done";
    if (statement.kind === "shell") statement.assignments = takePrefixAssignments(statements, statement, script);
    statements.push(cursor.diagnostic ? { ...statement, diagnostic: cursor.diagnostic } : statement);
    cursor.diagnostic = undefined;
  }
}

/** Removes and returns the last of `statements` that are assignments on the line of `command`, directly before it. */
function takePrefixAssignments(statements: Statement[], command: ShellCommand, script: string): Assignment[] {
  const assignments: Assignment[] = [];
  for (let last = statements.at(-1); last?.kind === "assignment" && !last.diagnostic; last = statements.at(-1)) {
    if (!/^[ \t]+$/.test(script.slice(last.to, (assignments.at(-1) ?? command).from))) break;
    assignments.push(last);
    statements.pop();
  }
  return assignments.reverse();
}

/** Detects the shell from the continuation character or the JSON quoting of the line at the cursor. */
function detectDialect({ text, offset }: ScriptCursor): Dialect | undefined {
  const end = text.indexOf("\n", offset);
  const line = text.slice(offset, end < 0 ? undefined : end).trimEnd();
  if (/^(?:#|\/\/|```|--)/.test(line)) return undefined;
  let dialectByQuoting: Dialect | undefined;
  let endsInSingleQuotes = false;
  for (const { 0: token, index } of line.matchAll(/\\.|'[^']*'?|"[^"]*"?/g)) {
    const opening = /[\s=]/.test(line.charAt(index - 1)) ? line.slice(index, index + 12) : "";
    if (/^'[{[]{1,3} ?(?:\\"|"{2,3}:?[^"\s:,\]{[])|^"[{[]{1,3} ?\\?`"/.test(opening)) dialectByQuoting ??= "powershell";
    if (/^"[{[]{1,3} ?""/.test(opening)) dialectByQuoting ??= "cmd";
    endsInSingleQuotes = /^'[^']*$/.test(token);
  }
  return (endsInSingleQuotes ? undefined : DIALECT_BY_CONTINUATION[line.slice(-1)]) ?? dialectByQuoting;
}

function readStatement(cursor: ScriptCursor, afterCommand: boolean): Statement {
  const from = cursor.offset;
  // After a shell command, "--name" is an option whose continuation is missing. Elsewhere it is a PartiQL comment.
  if (cursor.skip(COMMENT) || skipBlockComment(cursor) || (!afterCommand && cursor.skip(/--[^\n]*/y))) {
    return { kind: "comment", ...cursor.getSpanFrom(from) };
  }
  if (cursor.skip(CONTINUATION) || cursor.skip(/(?:time|sudo)(?= +aws)/y))
    return { kind: "comment", ...cursor.getSpanFrom(from) };
  if (cursor.skip(/&&/y)) return { kind: "and", ...cursor.getSpanFrom(from) };
  const header = readForHeader(cursor);
  if (header) return header;
  const keyword = cursor.consume(cursor.isSetupScript ? KEYWORD : BASIC_KEYWORD)?.[0];
  if (keyword) return { kind: "keyword", text: keyword, ...cursor.getSpanFrom(from) };
  if (cursor.matches(PARTIQL) || cursor.matches(/from\s/iy)) return readPartiql(cursor);
  if (cursor.skip(JSON_REQUEST)) {
    const bodyOffset = cursor.offset;
    skipBraces(cursor);
    return { kind: "json", bodyOffset, ...cursor.getSpanFrom(from) };
  }
  return readAssignment(cursor) ?? readCommand(cursor);
}

function readForHeader(cursor: ScriptCursor): ForHeader | undefined {
  const from = cursor.offset;
  const arithmetic = cursor.consume(FOR_RANGE);
  if (arithmetic) {
    const [, name = "", first = "", comparator = "", limit = "", postfixSign, size = "1", prefixSign] = arithmetic;
    const step = `0${postfixSign ?? prefixSign}(${size})`;
    return { kind: "for", name, words: [], range: { first, comparator, limit, step }, ...cursor.getSpanFrom(from) };
  }
  const name = cursor.consume(FOR_LIST)?.[1];
  if (!name) return undefined;
  cursor.dialect = "bash";
  const { words, pipes, output } = readCommand(cursor);
  if (pipes.length > 0 || output) cursor.report("shell-syntax", cursor.getSpanFrom(from), output ? ">" : "|");
  return { kind: "for", name, words, from, to: words.at(-1)?.to ?? cursor.offset };
}

function skipBlockComment(cursor: ScriptCursor): boolean {
  const from = cursor.offset;
  if (!cursor.skip(/\/\*/y)) return false;
  const end = cursor.text.indexOf("*/", cursor.offset);
  if (end < 0) cursor.report("unclosed-quote", cursor.getSpanFrom(from), "/*");
  cursor.offset = end < 0 ? cursor.text.length : end + 2;
  return true;
}

/** Advances past the object literal at the cursor, or to the end of the text if its braces are unbalanced. */
function skipBraces(cursor: ScriptCursor): void {
  let depth = 0;
  do {
    const opening = cursor.consume(/[^{}"'`/]+|\/\/[^\n]*|(?!\/\*)[\s\S]/y)?.[0];
    if (opening === undefined) skipBlockComment(cursor);
    else if (opening === "{") depth++;
    else if (opening === "}") depth--;
    else if (/^["'`]$/.test(opening)) skipString(cursor, opening);
  } while (depth > 0 && !cursor.done);
}

/** Advances past the rest of a string that `quote` opened. Only a template string continues after its line. */
function skipString(cursor: ScriptCursor, quote: string): void {
  while (!cursor.done) {
    const character = cursor.next;
    cursor.offset++;
    if (character === quote || (character === "\n" && quote !== "`")) return;
    if (character === "\\" && !cursor.done) cursor.offset++;
  }
}

/** Reads a statement up to a semicolon or to a line that starts another statement, excluding trailing comments. */
function readPartiql(cursor: ScriptCursor): Statement {
  const from = cursor.offset;
  let to = from;
  let depth = 0;
  while (!cursor.done && cursor.next !== ";") {
    const gap = cursor.consume(/\s+/y)?.[0];
    if (gap?.includes("\n") && (cursor.matches(NEXT_STATEMENT) || (depth <= 0 && cursor.matches(PARTIQL)))) break;
    if (gap || cursor.skip(/--[^\n]*/y) || skipBlockComment(cursor)) continue;
    const start = cursor.offset;
    const token = cursor.consume(/'[^']*'?|"[^"]*"?|\w+|[\s\S]/y)?.[0] ?? "";
    const opening = token.charAt(0);
    const span = { from: start, to: start + 1 };
    if (opening === "(") depth++;
    else if (opening === ")") depth--;
    else if (!`'"`.includes(opening)) cursor.diagnostic ??= diagnoseLookalike(opening, span);
    else if (token.length < 2 || !token.endsWith(opening)) cursor.report("unclosed-quote", span, opening);
    to = cursor.offset;
  }
  cursor.offset = to;
  return { kind: "partiql", from, to };
}

/**
 * Reads a variable assignment in any dialect, and sets the cursor's dialect from it. Returns undefined if there is
 * none.
 */
function readAssignment(cursor: ScriptCursor): Statement | undefined {
  const from = cursor.offset;
  const cmdAssignment = cursor.consume(/set +(?:"(\w+)=([^\n]*)(?=")|(\w+)=([^\r\n]*))/iy);
  if (cmdAssignment) {
    cursor.dialect = "cmd";
    const text = cmdAssignment[2] ?? cmdAssignment[4] ?? "";
    const origin = cursor.offset - text.length;
    const value: Word = { ...cursor.getSpanFrom(origin), parts: [{ kind: "text", text: text.trimEnd(), origin }] };
    cursor.skip(/"/y);
    return { kind: "assignment", name: cmdAssignment[1] ?? cmdAssignment[3] ?? "", value, ...cursor.getSpanFrom(from) };
  }
  const match = cursor.consume(
    /(?:(?:export|readonly|local|declare(?: -[rx]+)?) +)?([A-Za-z_]\w*)=|\$(?:env:)?(\w+) *= */iy,
  );
  if (!match) return undefined;
  cursor.dialect = match[1] ? "bash" : "powershell";
  const name = match[1] ?? match[2] ?? "";
  // No request needs the CLI's credentials or connection settings, so a placeholder for one is an empty value.
  if (name.startsWith("AWS_")) cursor.skip(/<[^\n<>]{1,60}>/y);
  const value = readWord(cursor);
  return { kind: "assignment", name, value, ...cursor.getSpanFrom(from) };
}

/** Returns the words of `line`, which must be one command without a pipe or a redirection. */
export function scanWords(line: string): Word[] {
  const cursor = new ScriptCursor(line);
  cursor.skip(/\s+/y);
  skipPrompt(cursor);
  const { words, pipes, input, inputFile, output } = readCommand(cursor);
  if (cursor.diagnostic) throw new ParseAbort(cursor.diagnostic);
  const [from, to] = [words.at(-1)?.to ?? 0, line.length];
  const operator = pipes.length > 0 ? "|" : output ? ">" : (input ?? inputFile) && "<";
  if (operator) fail("shell-syntax", { from, to }, operator);
  cursor.skip(COMMENT);
  const rest = line.slice(cursor.offset).trim();
  return rest ? fail("shell-syntax", { from: cursor.offset, to }, rest) : words;
}

function readCommand(cursor: ScriptCursor): ShellCommand {
  const command: ShellCommand = {
    kind: "shell",
    dialect: cursor.dialect,
    assignments: [],
    words: [],
    pipes: [],
    ...cursor.getSpanFrom(cursor.offset),
  };
  let words = command.words;
  let heredoc: RegExpExecArray | null = null;
  while (skipToWord(cursor)) {
    const from = cursor.offset;
    if (cursor.skip(/<<< */y)) {
      command.input = readWord(cursor);
    } else if (cursor.matches(HEREDOC)) {
      heredoc = cursor.consume(HEREDOC);
    } else if (cursor.skip(/<[^\s<>]{1,60}>/y)) {
      cursor.report("placeholder", cursor.getSpanFrom(from), cursor.text.slice(from, cursor.offset));
    } else if (cursor.skip(/\|(?!\|)\s*/y)) {
      words = [];
      command.pipes.push(words);
    } else if (cursor.skip(/\d?>&\d|[2&]> *(?:\/dev\/null|nul|\$null)|--%/iy)) {
      // Redirections of stderr and PowerShell's stop-parsing token are ignored.
    } else if (cursor.skip(/>>? */y)) {
      command.output = { appends: cursor.text[from + 1] === ">", name: readWord(cursor) };
    } else if (cursor.skip(/< *(?=[\w./-]+\.\w+(?:[\s;]|$))/y)) {
      command.inputFile = readWord(cursor);
    } else if (cursor.skip(/[|&<]+/y)) {
      cursor.report("shell-syntax", cursor.getSpanFrom(from), cursor.text.slice(from, cursor.offset));
    } else {
      words.push(readWord(cursor));
    }
    command.to = cursor.offset;
  }
  if (heredoc) {
    cursor.skip(/[^\n]*\n?/y);
    command.input = readHeredoc(cursor, heredoc);
    command.to = cursor.offset;
  }
  // A missing continuation is reported here, so that it takes precedence over the missing options that it causes.
  const end = cursor.offset;
  const flag = cursor.skip(/\s+/y) && cursor.consume(/--[a-z][\w-]*/y);
  if (flag) cursor.report("missing-continuation", cursor.getSpanFrom(flag.index), flag[0]);
  cursor.offset = end;
  return command;
}

/** Skips spaces and continuations. Returns false at the end of the command. */
function skipToWord(cursor: ScriptCursor): boolean {
  for (;;) {
    if (cursor.skip(SPACES) || cursor.skip(FLATTENED_CONTINUATION)) continue;
    if (cursor.matches(/\|\|/y) || (cursor.isSetupScript && cursor.matches(/&[^\S\n]*(?:\n|$)/y))) return false;
    if (!cursor.skip(CONTINUATION)) return !cursor.done && !cursor.matches(/[\n;#]|&&|\/\/(?!\w+\.)/y);
    // Blank lines and comments between options do not end the command, but a new command does.
    const lineStart = cursor.offset;
    while (cursor.skip(/\s+|(?:#|\/\/)[^\n]*/y)) {
      // The condition advances the cursor.
    }
    if (cursor.matches(/--[a-z]/y)) continue;
    cursor.offset = lineStart;
    if (cursor.matches(/[^\S\n]*(?:\$ )?aws +dynamodb/y)) {
      cursor.offset--;
      return false;
    }
    cursor.skip(CONTINUATION_PROMPT);
  }
}
