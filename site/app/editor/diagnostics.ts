/** The errors that the editor underlines. */
import type { Outcome } from "../../../jsbridge/client/index.ts";
import type { DiagnosticCode, ShellState, Span } from "../../../jsbridge/commands/index.ts";
import { checkScript, diagnoseLookalike, ScriptError } from "../../../jsbridge/commands/index.ts";
import type { Problem } from "../../../jsbridge/contract/index.ts";
import { toKebabCase } from "../../../jsbridge/contract/index.ts";
import type { UncaughtError } from "../../../jsbridge/script/index.ts";
import { describeDiagnostic } from "../../strings/diagnostics.ts";
import { editorStrings } from "../../strings/editor.ts";
import { getStrings } from "../state/preferences.ts";

export interface EditorDiagnostic extends Span {
  message: string;
  /** Whether the message is DynamoDB's own, which the Results pane already shows. */
  isShownInResults?: boolean;
}

/** For these errors, Results shows a way to continue. */
const CODES_WITH_OFFER: DiagnosticCode[] = ["missing-file", "ambiguous-request", "other-language", "node-command"];

/** The hints whose general text also applies to a PartiQL statement. */
const STATEMENT_HINTS: Problem["hint"][] = ["syntax", "character", "single-quotes"];

/** Returns the first syntax error in the script `text`, if it has one. `wasRun` is true if Results shows its run. */
export function findSyntaxErrors(text: string, state: ShellState, wasRun: boolean): EditorDiagnostic[] {
  try {
    checkScript(text, state);
    return [];
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    return [
      {
        from: error.mistake.from,
        to: error.mistake.to,
        message: describeDiagnostic(error.mistake, getStrings(editorStrings)),
        isShownInResults: wasRun && CODES_WITH_OFFER.includes(error.mistake.code),
      },
    ];
  }
}

/**
 * Returns a diagnostic for each failed request in `outcomes`, the result of running `text`. Its message is a hint if
 * one applies, and otherwise DynamoDB's error.
 */
export function findRequestErrors(
  text: string,
  outcomes: (Outcome & { span?: Span; problemSpan?: Span })[],
): EditorDiagnostic[] {
  return outcomes.flatMap(({ operation, error, trace, span, problemSpan }) => {
    if (!error || !span || !problemSpan) return [];
    const problemText = text.slice(problemSpan.from, problemSpan.to);
    // If the member occurs more than once, as in a transaction, problemSpan is only the operation's name.
    const isLocated = toKebabCase(problemText.replaceAll('"', "")) !== toKebabCase(operation);
    const hint = isLocated && trace.problem && buildHint(trace.problem, problemText, text.slice(span.from, span.to));
    return { ...problemSpan, message: hint || `${error.name}: ${error.message}`, isShownInResults: !hint };
  });
}

/** Returns a diagnostic for the line of the JavaScript `text` at which its run threw `error`, if that is known. */
export function findException(text: string, error: UncaughtError | undefined): EditorDiagnostic[] {
  const lines = text.split("\n");
  const line = error?.line && lines[error.line - 1];
  if (!error?.line || !line) return [];
  const to = lines.slice(0, error.line).join("\n").length;
  const from = to - line.trimStart().length;
  return [{ from, to, message: `${error.name}: ${error.message}`, isShownInResults: true }];
}

/** Returns localized advice for a problem at `problemText` in the text `command`, or "" if there is none. */
function buildHint({ hint, parameter }: Problem, problemText: string, command: string): string {
  const t = getStrings(editorStrings);
  const lookalikeDiagnostic = diagnoseLookalike(problemText.charAt(0), { from: 0, to: 1 });
  if (lookalikeDiagnostic) return describeDiagnostic(lookalikeDiagnostic, getStrings(editorStrings));
  if (/^[\u00a0\u3000]/.test(problemText)) return t.nonAsciiSpace;
  if (parameter === "Statement" && !STATEMENT_HINTS.includes(hint))
    return hint === "reserved-word" ? t.partiqlReserved(problemText) : "";
  const member =
    hint === "literal" || hint === "undefined-value" ? "ExpressionAttributeValues" : "ExpressionAttributeNames";
  return t.hints[hint](problemText, command.includes(parameter) ? member : `--${toKebabCase(member)}`);
}
