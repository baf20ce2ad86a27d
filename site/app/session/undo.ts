import type { Status } from "../../../jsbridge/contract/index.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import { nameStep } from "../../strings/steps.ts";
import type { Session } from "./session.ts";

export type HistoryDirection = "undo" | "redo";

function readStepName(status: Status | undefined, direction: HistoryDirection): LocalizedText | undefined {
  const [hasStep, name] =
    direction === "undo" ? [status?.canUndo, status?.undoName] : [status?.canRedo, status?.redoName];
  if (!hasStep) return undefined;
  return name ? JSON.parse(name) : nameStep((t) => t.unnamed);
}

/**
 * Returns the name of the step that `applyHistoryStep` would undo or redo, or undefined if it would do nothing. There
 * is none while an undoable action is pending, because it is not yet known whether that action will add a step.
 */
export function getNextStepName(session: Session, direction: HistoryDirection): LocalizedText | undefined {
  if (!session.capabilities.canUndo || session.hasPendingStep.value) return undefined;
  return readStepName(session.status.value, direction);
}

/** Undoes or redoes one step and returns its name, or returns undefined if there is no such step. */
export async function applyHistoryStep(
  session: Session,
  direction: HistoryDirection,
): Promise<LocalizedText | undefined> {
  if (!session.capabilities.canUndo || session.hasPendingStep.value) return undefined;
  return session.dispatch({
    undoable: false,
    async run(db) {
      const name = readStepName(session.status.peek(), direction);
      if (name) await db.ask(direction, {});
      return name;
    },
  });
}
