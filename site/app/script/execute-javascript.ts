import { type Database, getErrorMessage } from "../../../jsbridge/client/index.ts";
import { parseArguments, readShellState, type ShellState } from "../../../jsbridge/commands/index.ts";
import type { WorkspaceRequest } from "../../../jsbridge/files/index.ts";
import { findArgumentNames, findEntryPoint, type RunEntry, runJavaScript } from "../../../jsbridge/script/index.ts";
import { scriptStrings } from "../../strings/script.ts";
import { describeFailure } from "../editor/messages.ts";
import type { Run } from "../session/results.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";
import { getJavaScriptVariables } from "./javascript-variables.ts";
import { startPreparingJavaScript } from "./prepare-javascript.ts";

const PROGRESS_INTERVAL_MS = 400;

/** Returns the event for the function that `text` exports. If there is none, the event is hidden, and so is ignored. */
function parseEvent({ text, event }: WorkspaceRequest): unknown {
  if (!event?.trim() || !findEntryPoint(text)) return undefined;
  try {
    return JSON.parse(event);
  } catch (error) {
    throw new Error(getStrings(scriptStrings).invalidEvent(getErrorMessage(error)));
  }
}

/** Returns the arguments for `text`. If it reads none, their field is hidden, and so is ignored. */
function parseScriptArguments({ text, args }: WorkspaceRequest, state: ShellState): string[] {
  if (!args || !findArgumentNames(text)) return [];
  try {
    return parseArguments(args, state);
  } catch (error) {
    throw new Error(getStrings(scriptStrings).invalidArguments(describeFailure(error)));
  }
}

/** Runs `request`, and publishes its entries to the results of `session` while it is in progress. */
export async function executeJavaScript(
  db: Database,
  request: WorkspaceRequest,
  { session, signal }: { session: Session; signal: AbortSignal },
): Promise<Run> {
  const { results } = session;
  startPreparingJavaScript(session);
  const event = parseEvent(request);
  const state = await readShellState(db);
  const args = parseScriptArguments(request, state);
  const entries: RunEntry[] = [];
  const progressTimer = setInterval(() => {
    const publishedCount = results.partialJavaScript.peek()?.entries.length ?? 0;
    if (entries.length > publishedCount) results.partialJavaScript.value = { entries: [...entries] };
  }, PROGRESS_INTERVAL_MS);
  try {
    const javascript = await runJavaScript(db, request.text, {
      event,
      args,
      environment: state.variables,
      files: state.files,
      variables: getJavaScriptVariables(session),
      signal,
      onEntry: (entry) => entries.push(entry),
    });
    const outcomes = javascript.entries.filter((entry) => entry.kind === "request").map(({ outcome }) => outcome);
    return { outcomes, shownIndex: Math.max(0, outcomes.length - 1), javascript };
  } finally {
    clearInterval(progressTimer);
  }
}
