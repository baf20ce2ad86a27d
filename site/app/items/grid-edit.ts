import type { Database, Outcome } from "../../../jsbridge/client/index.ts";
import { refetchPages } from "../../../jsbridge/commands/index.ts";
import type { Call } from "../../../jsbridge/contract/index.ts";
import type { WorkspaceRequest } from "../../../jsbridge/files/index.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import type { HistoryEntry } from "../session/results.ts";
import { dispatchRun } from "../session/run.ts";
import type { Session } from "../session/session.ts";

interface GridEdit {
  call: Call;
  /** `call` as text, which the editor shows if the user selects the write in History. */
  request: WorkspaceRequest;
  /** The name of the undo step. */
  name: LocalizedText;
}

/**
 * Repeats `previous` on an unthrottled copy of `db` in which every write has propagated. Returns undefined unless it is
 * a read that succeeds. The engine evaluates the request again, so an item that no longer matches is not returned.
 */
async function repeatRead(db: Database, previous: Outcome | undefined): Promise<Outcome | undefined> {
  if (!previous?.response) return undefined;
  if (!(await db.ask("isReadOnly", { operation: previous.operation, request: previous.request }))) return undefined;
  const copy = await db.copy({ throttle: false });
  try {
    await copy.ask("release", {});
    const outcome = await refetchPages(copy, previous);
    return outcome.response && outcome;
  } finally {
    await copy.close();
  }
}

/**
 * Sends a write from the Results grid as one undo step, and leaves the editor unchanged. The grid keeps its read, with
 * current rows, while Capacity and Partitions show the write.
 */
export function runGridEdit(session: Session, { call, request, name }: GridEdit): Promise<HistoryEntry> {
  const { results } = session;
  const shownRead = results.lastRun.peek().keptRead ?? results.shownOutcome.peek();
  return dispatchRun(session, request, {
    name,
    async execute(db) {
      const write = await db.attempt(call.operation, call.request);
      // A failure to refresh the grid must not be reported as a failure of the write.
      const keptRead = await repeatRead(db, shownRead).catch((error: unknown) => void session.reportError(error));
      return { outcomes: [write], shownIndex: 0, keptRead };
    },
  });
}
