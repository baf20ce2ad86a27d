import { MAX_SHELL_STATE_LENGTH, type ShellChanges, updateShellState } from "../../../jsbridge/commands/index.ts";
import { localizeText } from "../../strings/catalogue.ts";
import { formatNumber } from "../../strings/format.ts";
import { scriptStrings } from "../../strings/script.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";

/**
 * Applies `changes` to the variables and files as one undo step. If they have a credential or exceed the limit, nothing
 * changes, and it resolves to the localized reason.
 */
export async function changeShellState(session: Session, changes: ShellChanges): Promise<string | undefined> {
  const entries = Object.entries({ ...changes.variables, ...changes.files });
  const names = entries.map(([name]) => name).join(", ");
  const verb = entries.every(([, value]) => value === null) ? "remove" : "save";
  const name = localizeText(scriptStrings, ({ step }) => step[verb](names));
  try {
    await session.dispatch({ name, undoable: true, run: (db) => updateShellState(db, changes) });
    return undefined;
  } catch (error) {
    return describeRejection(error);
  }
}

/** Returns the localized reason for which `updateShellState` rejected with `error`. Rethrows any other error. */
export function describeRejection(error: unknown): string {
  const t = getStrings(scriptStrings);
  if (error instanceof RangeError) return t.exceedsLimit(formatNumber(MAX_SHELL_STATE_LENGTH));
  if (error instanceof Error && error.name === "CredentialError") return t.holdsCredential;
  throw error;
}
