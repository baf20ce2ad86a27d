import type { ExerciseGoal, SimulationReport } from "../../jsbridge/contract/index.ts";
import type { WorkspaceTable } from "../../jsbridge/files/index.ts";
import { createCliRequest } from "../../jsbridge/samples/index.ts";

/**
 * The requests that a lesson runs. Its text is in en.md and ja.md, where each of these directives takes a whole line:
 *
 *     {{show NAME}}, {{show NAME: Left label | Right label}}    a snippet
 *     {{chart NAME: Caption}}                                   a simulation
 *     {{task}}                                                  the task: after its statement, before its hint
 *
 * The text contains no literal figures. `{{NAME.units}}`, or `{{NAME.b.units}}` for a second side, is taken from a snippet's run
 * (see build/figures.ts), `{{limit.page}}` from build/limits.ts, and any other name from `measure`.
 */
export interface Lesson {
  snippets: Record<string, LessonSnippet>;
  /** Computes the figures and charts that do not come from a snippet. */
  measure?(): Promise<{ figures: Figures; charts?: Record<string, SimulationReport> }>;
  /** `code` is the learner's initial text. The engine checks an answer against `goals`. */
  task: LessonSnippet & { table: WorkspaceTable; code: string; solution: string; goals: ExerciseGoal[] };
}

export interface LessonSnippet {
  table?: WorkspaceTable;
  /** A pair of scripts is shown side by side. */
  code: string | [string, string];
  attributes?: Record<string, string>;
  /** The name of the exception that the snippet demonstrates. Any other outcome fails the build. */
  expectedError?: string;
}

export type Figures = { [name: string]: string | Figures };

/** Returns the text of the `aws dynamodb` command `command` with `options`. */
export function formatCommand(command: string, ...options: string[]): string {
  return createCliRequest(command, ...options).text;
}

/** Formats `attributes`, such as `{":c": "U001"}`, as the `--expression-attribute-values` option. */
export function formatValuesOption(attributes: Record<string, string | number>): string {
  return `--expression-attribute-values ${formatAttributeMap(attributes)}`;
}

/** Formats strings and numbers as DynamoDB JSON, quoted for the shell. */
export function formatAttributeMap(attributes: Record<string, string | number>): string {
  const members = Object.entries(attributes).map(
    ([name, value]) => `"${name}": {"${typeof value === "number" ? "N" : "S"}": "${value}"}`,
  );
  return `'{${members.join(", ")}}'`;
}
