import type { Outcome } from "../../client/index.ts";
import { truncateText } from "../../values/index.ts";
import { getLineAndColumn, type Span } from "./source.ts";

type MessageTemplate = (subject: string, detail: string) => string;

/** The English message for each error that a script can have before any request is sent. */
export const diagnosticMessages = {
  "too-long": (limit) => `The text is longer than ${limit} characters. Import a file for this much data.`,
  "too-deep": (limit) => `Values are nested more than ${limit} levels deep.`,
  "unclosed-quote": (quote) => `This ${quote} is never closed.`,
  "unclosed-heredoc": (marker) => `No line with ${marker} ends this here-document.`,
  "smart-quote": (quote) => `${quote} is a typographic quote, as word processors and blogs write. Use a plain ' or ".`,
  "full-width": (found, plain) => `${found} is a full-width character. Use the half-width ${plain}.`,
  "colour-code": () => "A terminal's colour code starts here. Copy the text again without colours.",
  "missing-continuation": (flag) =>
    `${flag} starts a new command. End the line before it with \\ to continue that one.`,
  "quoted-continuation": () =>
    "Inside quotes a line continues by itself. Remove the character at the end of this line.",
  "unknown-command": (name) =>
    `${name} cannot run here. Write an aws dynamodb command, a PartiQL statement, or an operation and its JSON.`,
  "shell-syntax": (found) => `${found} needs a real shell. If it is part of a value, put the value in quotes.`,
  placeholder: (found) => `${found} is a placeholder. Replace it with your own value.`,
  substitution: () =>
    "There is no shell here to run this. Write its result instead, or use single quotes to keep it as text.",
  "undefined-variable": (name) =>
    `The variable ${name} has no value. Set it on an earlier line, or use single quotes to keep it as text.`,
  "credential-variable": (name) => `${name} is a credential, so it is never kept between runs. Dynascope needs none.`,
  "needs-run": () => "The requests are not known until this command has run.",
  "piped-output": (name) =>
    `${name} cannot run here, so its output is unknown. Use --query with --output text instead.`,
  "bad-arithmetic": (expression) => `${expression} cannot be computed. Use whole numbers with + - * / and %.`,
  "incomplete-loop": (keyword) => `This loop has no ${keyword}. Write for NAME in …; do …; done.`,
  "too-many-iterations": (limit) => `Loops can run ${limit} times in total. Import a file for this much data.`,
  javascript: () =>
    "This is JavaScript, which db.run never executes. Run it in the playground's JavaScript mode, or give db.sdkConfig to your own client.",
  "node-command": (path) =>
    `Node.js cannot be started here. Run the code of ${path} itself, as JavaScript in the playground or in a snippet.`,
  "other-language": (name, setup) =>
    `This is ${name}, which cannot run here. Start dynascope serve, create the client with ${setup}, and open http://localhost:8000/#/explore?attach=/ to watch its requests.`,
  "missing-file": (name) => `The file ${name} is missing. Supply it, or write it first with cat > ${name} <<EOF.`,
  "not-utf8": (name) => `The file ${name} is not UTF-8 text. Save it as UTF-8, or read its bytes with B@=fileb://.`,
  "needs-file-url": (path) => `To read a file, the AWS CLI needs file:// before its path: file://${path}`,
  "unknown-service": (name) => `Only aws dynamodb, aws dynamodbstreams and aws ddb run here, not aws ${name}.`,
  "missing-operation": () => "An operation must follow, as in aws dynamodb scan.",
  "unknown-operation": (name) => `DynamoDB has no operation ${name}.`,
  "unnamed-request": () => "Write the operation's name before its request, as in Scan { … }.",
  "ambiguous-request": (names) => `This request could be any of ${names}. Write the operation's name before it.`,
  "not-constant": (name) => `${name} needs JavaScript to run. Write its value instead, or put text in quotes.`,
  "unknown-choice": (value, flag) => `${flag} has no choice ${value}.`,
  "bad-query": (cause) => `This is not a valid JMESPath expression (${cause}).`,
  "bad-yaml": (cause) => `This is not valid YAML or JSON (${cause}).`,
  "bad-set": () => "A set must have only strings, only numbers or only binary values.",
  "condition-on-batch": () => "--condition can be used only with a single item.",
  "unknown-flag": (flag, operation) => `${operation} has no option ${flag}.`,
  "ambiguous-flag": (flag, matches) => `${flag} could be any of ${matches}.`,
  "unsupported-flag": (flag) => `${flag} is not available here.`,
  "missing-flag": (flags, operation) => `${operation} needs ${flags}.`,
  "missing-value": (flag) => `${flag} needs a value.`,
  "switch-value": (flag) => `${flag} takes no value: write it alone, or its --no- form for the opposite.`,
  "stray-value": (value) => `${value} belongs to no option. A value with spaces needs quotes around it.`,
  "paging-conflict": (flag, cause) => `${flag} needs automatic paging, which ${cause} switches off.`,
  "bad-token": () => "This is not a NextToken that this operation gave.",
  expected: (expected, found) => `Expected ${expected} here, but found ${found}.`,
  "cut-short": (expected) => `The value ends where ${expected} should follow.`,
  "trailing-comma": () => "Nothing follows this comma. Remove it.",
  "trailing-text": (found) => `The value is already complete before ${found}. Check the brackets.`,
  "unquoted-json": () =>
    `JSON names and strings need double quotes. On a command line, put all the JSON in '…' so that the shell keeps them.`,
  "broken-string": () => "This JSON string is not closed on its line. Write a line break as \\n and a tab as \\t.",
  "bad-escape": (found) => `JSON has no escape ${found}. Write a backslash as \\\\.`,
  "duplicate-key": (key) => `${key} is given twice. Separate the elements of a list with spaces, not commas.`,
  "unknown-member": (name, owner) => `${owner} has no member ${name}.`,
  "missing-member": (names, owner) => `${owner} needs ${names}.`,
  "untyped-value": (name) => `${name} needs its DynamoDB type, as in {"S": "text"} or {"N": "42"}.`,
  "needs-string": (name) => `${name} must be a string. Numbers go in quotes too, as in {"N": "42"}.`,
  "needs-integer": (name) => `${name} must be a whole number.`,
  "needs-timestamp": (name) => `${name} must be a time, such as 2027-01-31T09:30:00Z, or seconds since 1970.`,
  "needs-positive": (name) => `${name} must be 1 or more.`,
  "needs-boolean": (name) => `${name} must be true or false.`,
  "needs-list": (name) => `${name} must be a list: [ … ].`,
  "needs-object": (name) => `${name} must be an object: { … }.`,
} satisfies Record<string, MessageTemplate>;

export type DiagnosticCode = keyof typeof diagnosticMessages;

/** A script error as data, so that its message can be formatted in any language. */
export interface Diagnostic extends Span {
  code: DiagnosticCode;
  /** The first argument of the code's message template. */
  subject: string;
  /** The second argument of the code's message template. */
  detail: string;
  /** The valid name that is closest to `subject`, if there is a close one. */
  suggestion?: string;
  /** The operations that an ambiguous request literal may be for, reads first. */
  candidates?: string[];
  /** The arguments that a `node` command passes to its script. */
  scriptArguments?: string[];
  /** The variables and files that the text sets for a `node` command, without credentials. */
  scriptState?: Record<"variables" | "files", Record<string, string>>;
  /** The position of the error, if it is in a file. The span is then that of the reference to the file. */
  file?: { path: string; line: number; column: number };
}

const MAX_QUOTED_LENGTH = 160;

export function createDiagnostic(code: DiagnosticCode, { from, to }: Span, subject = "", detail = ""): Diagnostic {
  const truncate = (text: string) => truncateText(text, MAX_QUOTED_LENGTH);
  return { code, from, to, subject: code === "missing-file" ? subject : truncate(subject), detail: truncate(detail) };
}

/** Unwinds the parsers, which have only offsets, to `parseScript`, which converts it to a `ScriptError`. */
export class ParseAbort extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.code);
  }
}

/** Aborts parsing with the diagnostic that `createDiagnostic` makes of `args`. */
export function fail(...args: Parameters<typeof createDiagnostic>): never {
  throw new ParseAbort(createDiagnostic(...args));
}

/** Like `fail`, for a subject that is not one of the `known` names. It suggests the closest of them. */
export function failUnknown(known: Iterable<string>, ...args: Parameters<typeof createDiagnostic>): never {
  const diagnostic = createDiagnostic(...args);
  const suggestion = findNearestName(diagnostic.subject, known);
  throw new ParseAbort(suggestion ? { ...diagnostic, suggestion } : diagnostic);
}

/** Returns a diagnostic if `character` is a typographic quote or the full-width form of an ASCII character. */
export function diagnoseLookalike(character: string, span: Span): Diagnostic | undefined {
  if (/[‘’“”„]/.test(character)) return createDiagnostic("smart-quote", span, character);
  if (/[！-～]/.test(character)) return createDiagnostic("full-width", span, character, character.normalize("NFKC"));
  return undefined;
}

/** An error in a script's text. `line` and `column` count from 1, and `mistake` is the diagnostic. */
export class ScriptError extends Error {
  override readonly name = "ScriptError";
  readonly line: number;
  readonly column: number;

  constructor(
    script: string,
    readonly mistake: Diagnostic,
    /** The outcomes of the requests that were sent. There are some only if their output caused the error. */
    readonly outcomes: Outcome[] = [],
  ) {
    const { line, column } = getLineAndColumn(script, mistake.from);
    const formatMessage: MessageTemplate = diagnosticMessages[mistake.code];
    const suggestion = mistake.suggestion ? ` Did you mean ${mistake.suggestion}?` : "";
    const { file } = mistake;
    const position = file ? ` (${file.path}, line ${file.line}, column ${file.column})` : "";
    super(`Line ${line}, column ${column}${position}: ${formatMessage(mistake.subject, mistake.detail)}${suggestion}`);
    this.line = line;
    this.column = column;
  }
}

/**
 * Returns the `known` name with the smallest edit distance from `name`, ignoring case, width, "-" and "_". The distance
 * may be at most 3, and at most a third of the name's length, rounded up.
 */
function findNearestName(name: string, known: Iterable<string>): string | undefined {
  const normalize = (text: string) => text.normalize("NFKC").toLowerCase().replace(/[-_]/g, "");
  const normalizedName = normalize(name);
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(normalizedName.length / 3)) + 1;
  for (const candidate of known) {
    const distance = computeEditDistance(normalizedName, normalize(candidate));
    if (distance < bestDistance) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return best;
}

/** Returns the Levenshtein distance between `a` and `b`. */
function computeEditDistance(a: string, b: string): number {
  let previousRow = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    const costs = [row + 1];
    for (let column = 0; column < b.length; column++) {
      const replace = (previousRow[column] ?? 0) + (a[row] === b[column] ? 0 : 1);
      costs.push(Math.min(replace, (previousRow[column + 1] ?? 0) + 1, (costs[column] ?? 0) + 1));
    }
    previousRow = costs;
  }
  return previousRow[b.length] ?? 0;
}
