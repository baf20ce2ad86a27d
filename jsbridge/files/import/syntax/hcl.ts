import { MAX_NESTING } from "../../../values/index.ts";
import { checkTemplateSize } from "../common/limits.ts";
import { throwImportError } from "../common/messages.ts";
import { getLineNumber, withUnixLineEnds } from "./lines.ts";

export type Expression =
  | { kind: "literal"; value: string | number | boolean | null }
  | { kind: "template"; parts: Expression[] }
  | { kind: "list"; items: Expression[] }
  | { kind: "object"; entries: [Expression, Expression][] }
  | { kind: "name"; name: string }
  | { kind: "member"; of: Expression; key: Expression }
  /** A function call, or an operator named by its symbol. "?" is the conditional operator. */
  | { kind: "call"; name: string; args: Expression[] }
  | { kind: "for"; names: string[]; over: Expression; key?: Expression; value: Expression; when?: Expression };

export interface Body {
  attributes: Map<string, Expression>;
  blocks: Block[];
}

export interface Block extends Body {
  type: string;
  labels: string[];
}

/** The binary operators, from lowest to highest precedence. */
const PRECEDENCE = [/\|\|/y, /&&/y, /==|!=/y, /<=|>=|<(?!<)|>/y, /[+-]/y, /[*/%]/y];
const SPACE = /[ \t]+|(?:#|\/\/)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const NAME = /[\p{L}_][\p{L}\p{N}_-]*(?:::[\w-]+)*/uy;
const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

const createLiteral = (value: string | number | boolean | null): Expression => ({ kind: "literal", value });
const createCall = (name: string, ...args: Expression[]): Expression => ({ kind: "call", name, args });

/** A recursive descent parser for HashiCorp's configuration language. Its methods correspond to the grammar's rules. */
class HclParser {
  #offset = 0;
  #depth = 0;
  /** True inside parentheses or square brackets, where a line break does not end an expression. */
  #multiline = false;
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  #throwSyntaxError(expected: string): never {
    return throwImportError("syntax", "Terraform", getLineNumber(this.#text, this.#offset), `expected ${expected}`);
  }

  /** Consumes and returns the text that the sticky `pattern` matches at the current offset, if any. */
  #matchPattern(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#offset;
    const match = pattern.exec(this.#text)?.[0];
    this.#offset += match?.length ?? 0;
    return match;
  }

  /** Skips spaces, comments and, if `multiline`, line breaks. Then consumes and returns a match of `pattern`, if any. */
  #acceptToken(pattern: RegExp, multiline = this.#multiline): string | undefined {
    let skipped: string | undefined;
    do {
      skipped = this.#matchPattern(SPACE) ?? (multiline ? this.#matchPattern(/\n+/y) : undefined);
    } while (skipped);
    return this.#matchPattern(pattern);
  }

  #expectToken(pattern: RegExp, expected: string): string {
    return this.#acceptToken(pattern) ?? this.#throwSyntaxError(expected);
  }

  #parseNested<T>(multiline: boolean, parse: () => T): T {
    this.#depth++;
    if (this.#depth > MAX_NESTING) throwImportError("tooDeep", MAX_NESTING);
    const outer = this.#multiline;
    this.#multiline = multiline;
    const parsed = parse();
    this.#multiline = outer;
    this.#depth--;
    return parsed;
  }

  parseBody(end: RegExp): Body {
    const body: Body = { attributes: new Map(), blocks: [] };
    while (this.#acceptToken(end, true) === undefined) {
      const name = this.#expectToken(NAME, "a name or a closing brace");
      if (this.#acceptToken(/=/y)) body.attributes.set(name, this.#parseExpression());
      else body.blocks.push(this.#parseBlock(name));
    }
    return body;
  }

  #parseBlock(type: string): Block {
    const labels: string[] = [];
    while (!this.#acceptToken(/\{/y))
      labels.push(this.#acceptToken(/"[^"\n]*"/y)?.slice(1, -1) ?? this.#expectToken(NAME, '"=" or "{"'));
    return { type, labels, ...this.#parseNested(false, () => this.parseBody(/\}/y)) };
  }

  #parseExpression(): Expression {
    return this.#parseNested(this.#multiline, () => {
      const condition = this.#parseBinary(0);
      if (!this.#acceptToken(/\?/y)) return condition;
      const whenTrue = this.#parseExpression();
      this.#expectToken(/:/y, '":"');
      return createCall("?", condition, whenTrue, this.#parseExpression());
    });
  }

  #parseBinary(level: number): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return this.#parseUnary();
    let left = this.#parseBinary(level + 1);
    for (let operator = this.#acceptToken(operators); operator; operator = this.#acceptToken(operators)) {
      left = createCall(operator, left, this.#parseBinary(level + 1));
    }
    return left;
  }

  #parseUnary(): Expression {
    const operator = this.#acceptToken(/[!-]/y);
    if (!operator) return this.#parseMemberAccess(this.#parsePrimary());
    const operand = this.#parseNested(this.#multiline, () => this.#parseUnary());
    return operator === "!" ? createCall("!", operand) : createCall("negate", operand);
  }

  #parseMemberAccess(start: Expression): Expression {
    for (let of = start; ; ) {
      if (this.#acceptToken(/\.\*|\[\*\]/y)) of = createCall("a splat expression", of);
      else if (this.#acceptToken(/\.(?!\.)/y))
        of = { kind: "member", of, key: createLiteral(this.#acceptToken(/\d+/y) ?? this.#expectToken(NAME, "a name")) };
      else if (this.#acceptToken(/\[/y)) of = { kind: "member", of, key: this.#parseEnclosed(/\]/y) };
      else return of;
    }
  }

  #parseEnclosed(end: RegExp): Expression {
    return this.#parseNested(true, () => {
      const inner = this.#parseExpression();
      this.#expectToken(end, "a closing bracket");
      return inner;
    });
  }

  #parsePrimary(): Expression {
    if (this.#acceptToken(/"/y)) return this.#parseTemplate(/"/y, true);
    const heredoc = this.#acceptToken(/<<-?[\w-]+[ \t]*\n/y);
    if (heredoc)
      return this.#parseTemplate(
        new RegExp(`(?<=\\n)[ \\t]*${heredoc.replace(/^<<-?/, "").trim()}[ \\t]*(?=\\n|$)`, "y"),
        false,
      );
    const number = this.#acceptToken(/\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y);
    // A number that a double would round stays a string, which Terraform converts implicitly.
    if (number) return createLiteral(number.length > 15 ? number : Number(number));
    if (this.#acceptToken(/\(/y)) return this.#parseEnclosed(/\)/y);
    if (this.#acceptToken(/\[/y)) return this.#parseFor(/\]/y) ?? { kind: "list", items: this.#parseList(/\]/y) };
    if (this.#acceptToken(/\{/y)) return this.#parseFor(/\}/y) ?? this.#parseObject();
    const name = this.#expectToken(NAME, "a value");
    if (this.#matchPattern(/\(/y)) return { kind: "call", name, args: this.#parseList(/\)/y) };
    const keyword = KEYWORDS.get(name);
    return keyword === undefined ? { kind: "name", name } : createLiteral(keyword);
  }

  #parseList(end: RegExp): Expression[] {
    return this.#parseNested(true, () => {
      const items: Expression[] = [];
      while (!this.#acceptToken(end)) {
        const item = this.#parseExpression();
        items.push(this.#acceptToken(/\.\.\./y) ? createCall("an expanded argument", item) : item);
        if (this.#acceptToken(/,/y)) continue;
        this.#expectToken(end, "a comma or a closing bracket");
        break;
      }
      return items;
    });
  }

  #parseObject(): Expression {
    return this.#parseNested(false, () => {
      const entries: [Expression, Expression][] = [];
      while (!this.#acceptToken(/\}/y, true)) {
        const bare = this.#acceptToken(/[\p{L}_][\p{L}\p{N}_-]*(?=[ \t]*[=:])/uy);
        const key = bare ? createLiteral(bare) : this.#parseExpression();
        this.#expectToken(/[=:]/y, '"="');
        entries.push([key, this.#parseExpression()]);
        this.#acceptToken(/,/y, true);
      }
      return { kind: "object", entries };
    });
  }

  #parseFor(end: RegExp): Expression | undefined {
    if (!this.#acceptToken(/for\s+(?=[\p{L}_])/uy, true)) return undefined;
    return this.#parseNested(true, () => {
      const names = [this.#expectToken(NAME, "a name")];
      if (this.#acceptToken(/,/y)) names.push(this.#expectToken(NAME, "a name"));
      this.#expectToken(/in\b/y, '"in"');
      const over = this.#parseExpression();
      this.#expectToken(/:/y, '":"');
      const first = this.#parseExpression();
      const entry = this.#acceptToken(/=>/y) ? { key: first, value: this.#parseExpression() } : { value: first };
      const grouped = this.#acceptToken(/\.\.\./y);
      const when = this.#acceptToken(/if\b/y) ? this.#parseExpression() : undefined;
      this.#expectToken(end, "a closing bracket");
      return grouped ? createCall("a grouping expression") : { kind: "for", names, over, ...entry, when };
    });
  }

  #parseTemplate(end: RegExp, quoted: boolean): Expression {
    const parts: Expression[] = [];
    while (this.#matchPattern(end) === undefined) parts.push(this.#parseTemplatePart(quoted));
    return { kind: "template", parts };
  }

  #parseTemplatePart(quoted: boolean): Expression {
    const escaped = this.#matchPattern(/\$\$\{|%%\{/y);
    if (escaped) return createLiteral(escaped.slice(1));
    if (this.#matchPattern(/\$\{~?/y)) return this.#parseEnclosed(/~?\}/y);
    if (this.#matchPattern(/%\{[^}]*\}?/y)) return createCall("a template directive");
    const sequence =
      quoted && this.#matchPattern(/\\(?:u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[nrt"\\])/y)?.slice(1);
    if (sequence) {
      return createLiteral(
        sequence.length > 1
          ? String.fromCodePoint(Number.parseInt(sequence.slice(1), 16))
          : (ESCAPES[sequence] ?? sequence),
      );
    }
    const text = this.#matchPattern(quoted ? /[^"\\$%\n]+|[$%]/y : /[^$%\n]+\n?|[$%\n]/y);
    return createLiteral(text ?? this.#throwSyntaxError(quoted ? "a closing quote" : "the end of the heredoc"));
  }
}

export function parseHcl(text: string): Body {
  checkTemplateSize(text);
  return new HclParser(withUnixLineEnds(text)).parseBody(/$/y);
}
