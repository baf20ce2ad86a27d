import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { Note } from "../../../jsbridge/commands/index.ts";
import { describeScriptError } from "../../strings/diagnostics.ts";
import { editorStrings } from "../../strings/editor.ts";
import { getStrings } from "../state/preferences.ts";

/** Returns the localized message of a `ScriptError`, or the message of any other error. */
export function describeFailure(error: unknown): string {
  return describeScriptError(error, getStrings(editorStrings)) ?? getErrorMessage(error);
}

export function describeNote({ code, subject }: Note): string {
  return getStrings(editorStrings).notes[code](subject, "");
}
