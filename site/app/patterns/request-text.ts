import { parseScript, printCli } from "../../../jsbridge/commands/index.ts";
import type { Call, Pattern } from "../../../jsbridge/contract/index.ts";
import { parameterizeForTables } from "../../../jsbridge/design/index.ts";
import { patternFormStrings } from "../../strings/pattern-form.ts";
import { describeFailure } from "../editor/messages.ts";
import { listEditorCalls } from "../session/script-tools.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";

/** Formats `call` as a bare PartiQL statement if it has no other members, and otherwise as an AWS CLI command. */
export function printRequest(call: Call): string {
  const { Statement, ...rest } = call.request;
  const plainStatement = call.operation === "ExecuteStatement" && Object.keys(rest).length === 0;
  return plainStatement ? String(Statement) : printCli(call);
}

/** Returns the one request in `text`, or the message of its syntax error. More than one request is an error. */
export function parseSingleRequest(text: string): { call?: Call; syntaxError?: string } {
  try {
    const calls = parseScript(text).map(({ operation, request }) => ({ operation, request }));
    return calls.length > 1 ? { syntaxError: getStrings(patternFormStrings).oneRequest } : { call: calls[0] };
  } catch (error) {
    return { syntaxError: describeFailure(error) };
  }
}

/** Returns the last request in the editor, or undefined if there is none or its text does not parse. */
export function findEditorCall(session: Session): Call | undefined {
  try {
    return listEditorCalls(session).at(-1);
  } catch {
    return undefined;
  }
}

/** Returns an unnamed pattern for `call`, with its keys and expression values as parameters. */
export async function createPatternFromCall(session: Session, call: Call): Promise<Pattern> {
  const db = await session.waitForDatabase();
  const parameterized = await parameterizeForTables(db, call, session.tables.peek(), session.design.peek().entities);
  return { name: "", ...parameterized, perSecond: 1 };
}
