import type { Call } from "../../contract/index.ts";
import { operations, toKebabCase } from "../../contract/index.ts";
import { isRecord } from "../../values/index.ts";
import { buildJsonLayout, jsonStyle, listPresentEntries, sortMembers } from "./json.ts";
import { renderLayout } from "./layout.ts";

export interface CliPrintOptions {
  /** Adds `--endpoint-url`. */
  endpoint?: string;
  /** Additional options, already quoted for the shell. */
  options?: string[];
}

/** Formats a request as an AWS CLI version 2 command for bash or zsh. */
export function printCli({ operation, request }: Call, { endpoint, options = [] }: CliPrintOptions = {}): string {
  const members = sortMembers(request);
  const lines = members.filter(canPassAsOption).map(([name, value]) => formatOption(name, value));
  const others = members.filter((member) => !canPassAsOption(member));
  if (others.length > 0) lines.push(formatOption("CliInputJson", Object.fromEntries(others)));
  lines.push(...options);
  if (endpoint) lines.push(`--endpoint-url ${shellQuote(endpoint)}`);
  const head = ["aws", operations.get(operation)?.service ?? "dynamodb", shellQuote(toKebabCase(operation))];
  if (lines[0]?.startsWith("--table-name") || lines.length === 1) head.push(...lines.splice(0, 1));
  return [head.join(" "), ...lines].join(" \\\n  ");
}

/**
 * Whether a member can be an option of its own, rather than part of `--cli-input-json`. The CLI loads a value that
 * starts with a URL scheme such as `file://`, and a shell cannot pass every character.
 */
function canPassAsOption([name, value]: [string, unknown]): boolean {
  if (!/^[A-Za-z]+$/.test(name)) return false;
  return typeof value !== "string" || !(/^(?:fileb?|https?):\/\/|[^\P{Cc}\n\t]/u.test(value) || !value.isWellFormed());
}

function formatOption(name: string, value: unknown): string {
  const flag = toKebabCase(name);
  if (typeof value === "boolean") return value ? `--${flag}` : `--no-${flag}`;
  if (typeof value !== "object") {
    const text = String(value);
    return `--${flag}${/^[-–—−－]/.test(text) ? "=" : " "}${shellQuote(text)}`;
  }
  const shorthand = (Array.isArray(value) ? value : [value]).map(formatShorthand);
  if (!/^(?:Expression|CliInput)/.test(name) && shorthand.length > 0 && shorthand.every(Boolean)) {
    return `--${flag} ${shorthand.join(" ")}`;
  }
  return `--${flag} ${singleQuote(renderLayout(buildJsonLayout(value), jsonStyle, "  ", flag.length + 5))}`;
}

/** Formats a flat structure in shorthand, as AWS's examples do. Returns undefined for any other value. */
function formatShorthand(value: unknown): string | undefined {
  if (!isRecord(value)) return undefined;
  const pairs = listPresentEntries(value).map(([key, member]) =>
    typeof member === "object" ? "" : `${key}=${member}`,
  );
  return pairs.every((pair) => /^\w+=\w[\w.-]*$/.test(pair)) ? pairs.join(",") : undefined;
}

export function shellQuote(text: string): string {
  if (/^\w[\w.:/-]*$/.test(text)) return text;
  return /["$`\\!^]/.test(text) ? singleQuote(text) : `"${text}"`;
}

function singleQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
