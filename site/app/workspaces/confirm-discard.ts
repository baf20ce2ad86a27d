import { workspaceStrings } from "../../strings/workspaces.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";
import { sessions } from "../state/sessions.ts";
import { requestConfirmation } from "./confirm-dialog.tsx";

/** Resolves to whether any unfinished form of `session` may be discarded. */
export async function confirmFormDiscard(session?: Session): Promise<boolean> {
  return !session?.hasUnfinishedForm || requestConfirmation(getStrings(workspaceStrings).discardForm);
}

/** Resolves to whether `session` may be closed. It asks the user only if that would lose their work. */
export async function confirmDiscard(session?: Session): Promise<boolean> {
  if (!session?.hasUnsavedChanges) return confirmFormDiscard(session);
  const t = getStrings(workspaceStrings);
  return requestConfirmation(session.capabilities.canSave ? t.discard(session.name.peek()) : t.discardTour);
}

/** Resolves to whether the tour in progress, if there is one, may be closed. */
export async function confirmTourExit(): Promise<boolean> {
  const session = sessions.top.peek();
  return session === sessions.root.peek() || confirmDiscard(session);
}
