import { updateShellState } from "../../../jsbridge/commands/index.ts";
import type { Run } from "../session/results.ts";
import { dispatchRunOnce, executeCommands } from "../session/run.ts";
import type { Session } from "../session/session.ts";

/** Reports whether the requests of `run` were undone, so that its text must run from the start instead of continuing. */
export function isRunUndone(session: Session, { stepName }: Run): boolean {
  return stepName !== undefined && session.status.value?.redoName === JSON.stringify(stepName);
}

/**
 * Stores `files` and sends the remaining requests of `run`, which has a checkpoint. Both join the
 * undo step of `run`, if it is still the latest. If the files cannot be stored, they serve only this run, and
 * `onRejection` is called with the error.
 */
export async function continueRun(
  session: Session,
  run: Run,
  files: NonNullable<Run["unstoredFiles"]>,
  onRejection: (error: unknown) => void,
): Promise<void> {
  const { checkpoint, stepName, text = "" } = run;
  if (!checkpoint || !stepName || checkpoint !== session.results.lastRun.peek().checkpoint) return;
  const request = { mode: session.editor.mode.peek(), text };
  await dispatchRunOnce(session, request, {
    name: stepName,
    extendsStep: true,
    async execute(db, signal) {
      const unstoredFiles = { ...run.unstoredFiles, ...files };
      try {
        await updateShellState(db, { files });
        for (const name of Object.keys(files)) delete unstoredFiles[name];
      } catch (error) {
        onRejection(error);
      }
      return executeCommands(db, text, { signal, files: unstoredFiles, pauseAfterMegabyte: true }, run);
    },
  });
}
