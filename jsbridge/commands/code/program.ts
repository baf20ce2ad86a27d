/** The input and the helpers of all code generators. */
import type { Body, Operation } from "../../contract/index.ts";

export interface Program {
  operation: Operation;
  request: Body;
  /** Whether the program fetches every page, as the AWS CLI would. */
  paged: boolean;
  /** The URL of a local endpoint or a sandbox. Without one, the program uses the user's own AWS configuration. */
  endpoint?: string;
}

/** The SDKs require a Region and credentials, although a Dynascope endpoint ignores both. */
export const LOCAL_CONFIG = { region: "us-east-1", key: "local" };

/** Returns a string literal that is valid in JavaScript, Python and Go. Invisible characters are escaped. */
export function quoteString(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u00a0\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Joins the `parts` that are strings, and ends each with a line feed. */
export function joinLines(...parts: (string | false | undefined)[]): string {
  return `${parts.filter((part) => typeof part === "string").join("\n")}\n`;
}
