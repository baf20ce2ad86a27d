/** The actions that several features dispatch. */
import type { Step } from "../../../jsbridge/client/index.ts";
import type { Args, Design } from "../../../jsbridge/contract/index.ts";
import { createDesignStep, readDesign } from "../../../jsbridge/design/index.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import type { Session } from "./session.ts";

/** Applies `steps` and then stores the design that `change` returns, atomically and as one undo step called `name`. */
export function changeDesign(
  session: Session,
  name: LocalizedText,
  change: (current: Design) => Design,
  steps: Step[] = [],
): Promise<void> {
  return session.dispatch({
    name,
    undoable: true,
    run: async (db) => db.apply([...steps, createDesignStep(change(await readDesign(db)))]),
  });
}

/**
 * Calls `method` to change the engine's settings, advance its clock, release its pending writes or clear its faults.
 * This creates no undo step. It never rejects: an error goes to `session.reportError`.
 */
export async function changeEngineSetting<Name extends "configure" | "advance" | "release" | "clearFaults">(
  session: Session,
  method: Name,
  args: Args<Name>,
): Promise<void> {
  await session.dispatch({ undoable: false, run: (db) => db.ask(method, args) }).catch(session.reportError);
}
