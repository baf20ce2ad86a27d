import { workspaceStrings } from "../../strings/workspaces.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";

/** Returns the warning to show before table `table` is deleted or rebuilt, or undefined if that can be undone. */
export async function fetchUndoWarning(session: Session, table: string): Promise<string | undefined> {
  const t = getStrings(workspaceStrings);
  if (session.capabilities.hasLiveFeed) return t.noUndoWhileAttached;
  if (!session.capabilities.canUndo) return undefined;
  const db = await session.waitForDatabase();
  return (await db.ask("canUndoReplacement", { table })) ? undefined : t.tooLargeToUndo;
}
