import type { Call } from "../../../jsbridge/contract/index.ts";
import type { HistoryEntry } from "../session/results.ts";
import type { Session } from "../session/session.ts";
import { runInEditor } from "../state/run.ts";

/** Formats `call` for the editor's current mode, and runs it with `runInEditor`. */
export async function runCall(session: Session, call: Call): Promise<HistoryEntry> {
  const { printForMode } = await import("./modes.ts");
  const printed = await printForMode(session, session.editor.mode.peek(), call);
  return runInEditor(session, printed.text, printed.mode);
}
