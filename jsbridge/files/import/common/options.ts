import type { LongRunningOptions } from "../../../client/index.ts";
import type { Note } from "./messages.ts";

/** A file's bytes, or its text. */
export type ImportSource = Uint8Array | ArrayBuffer | Blob | string;

/** The types of a CSV column: one of DynamoDB's, JSON for any JSON value, or ANY for typed values such as `{"S":""}`. */
export const COLUMN_TYPES = ["S", "N", "BOOL", "JSON", "L", "M", "SS", "NS", "B", "BS", "NULL", "ANY"] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

/** Options that resolve an ambiguous file. Each member answers the `ImportQuestion` whose `option` names it. */
export interface ImportAnswers {
  /** A WHATWG encoding label. The default is UTF-8, and a byte order mark takes precedence. */
  encoding?: string;
  /** The new or existing target table. If the file names exactly one table, this option renames it. */
  table?: string;
  /** The partition key and optional sort key of a new table, or such a list for each table by name. */
  keys?: string[] | Record<string, string[]>;
  /** Whether a CSV file's first row names its columns. Without one they are column1, column2…, or as listed here. */
  header?: "first-row" | "none" | string[];
  /** The types of CSV columns, by column name. */
  types?: Record<string, ColumnType>;
  /** The decimal mark of a CSV file. */
  decimal?: "." | ",";
  /** Template parameters, Terraform variables and any other external input of a template, by name. */
  parameters?: Record<string, string>;
  /** For an existing table: keep its definition, rebuild it and keep its items, or replace it and delete its items. */
  existing?: "keep" | "rebuild" | "replace";
  /** Which item to keep when different items have the same key. */
  duplicates?: "first" | "last";
  /** The path of the JSON list that holds the items, "*" for a table per list, or "." if the document is one item. */
  list?: string;
  /** Whether each condition of a shell script holds, by line number. */
  branches?: Record<string, "true" | "false">;
  /** Confirms that a script's interpreters and other scripts, whose writes cannot be imported, are skipped. */
  programs?: "skip";
}

export interface ImportOptions extends ImportAnswers, LongRunningOptions {
  /** The file's name. It is the default name of a new table, and a hint for format detection. */
  name?: string;
  /** The files that it may refer to, by relative path: the rest of a Terraform module, `file()` and `file://`. */
  files?: Record<string, ImportSource>;
}

/** A decision that affects the import, answered or open. */
export interface ImportQuestion {
  option: keyof ImportAnswers;
  /** The member of `keys`, `types`, `parameters` or `branches` that the question concerns. */
  key?: string;
  choices?: string[];
  /** The current answer: from the caller, inferred from the file or, while the question is open, a suggestion. */
  value?: string | string[];
  /** Set if the question is unanswered. The note gives the reason and names the option to pass. */
  open?: Note;
}
