/** Commands after a root shell's prompt, `#`. They look like comments, so only the user can decide that they should run. */

const AWS_COMMAND = String.raw`aws(?:local)? +(?:--\S+ +(?:[^\s-]\S* +)?){0,8}(?:dynamodb|dynamodbstreams|ddb)\b`;
const PROMPTED_AWS_COMMAND = new RegExp(String.raw`^[ \t]*#[ \t]+${AWS_COMMAND}`, "m");
const OTHER_AWS_COMMAND = new RegExp(String.raw`^[ \t]*(?:[$%>] )?${AWS_COMMAND}`, "m");
/** A command that was commented out has `#` on its continuation lines too, whereas a prompt is only on the first. */
const COMMENTED_CONTINUATION = /\\[ \t\r]*\n[ \t]*#/;
/** Matches the `#` before a CLI command, an assignment or the `cat` of a file, but not before prose. */
const ROOT_PROMPT = new RegExp(
  String.raw`^([ \t]*)#(?=[ \t]+(?:${AWS_COMMAND}|(?:export +)?[A-Z_]+=|cat +(?:[<>]|[\w./-]+\.json\b)))`,
  "gm",
);

/**
 * If every CLI command in `text` follows a `#` that may be a prompt, returns `text` with `$` for those prompts, so that the
 * output after them is still skipped. Otherwise returns undefined.
 */
export function replaceRootPrompts(text: string): string | undefined {
  const hasRootPrompts =
    PROMPTED_AWS_COMMAND.test(text) && !OTHER_AWS_COMMAND.test(text) && !COMMENTED_CONTINUATION.test(text);
  return hasRootPrompts ? text.replace(ROOT_PROMPT, "$1$$") : undefined;
}
