import type { EditorMode } from "../session/editor.ts";
import type { HistoryEntry } from "../session/results.ts";
import { runEditorText } from "../session/run.ts";
import type { Session } from "../session/session.ts";
import { navigate, route } from "./route.ts";

/** Navigates to Explore, puts `text` in the editor and runs it. */
export function runInEditor(session: Session, text: string, mode: EditorMode = "cli"): Promise<HistoryEntry> {
  if (route.peek().screen !== "explore") navigate("explore");
  session.editor.setRequest({ mode, text });
  return runEditorText(session);
}
