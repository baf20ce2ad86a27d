import { runScript, ScriptError, type ScriptOutcome } from "../../jsbridge/commands/index.ts";
import type { ExerciseCommand, ExerciseVerdict } from "../../jsbridge/contract/index.ts";
import { type DatabaseOpener, SnippetDatabase } from "../snippet/common/database.ts";
import type { CheckableTask } from "./course.ts";

function describeCommand({ operation, request, pages, trace }: ScriptOutcome): ExerciseCommand {
  return { operation, request, pageCount: pages, shownPositions: trace.returned.map(({ position }) => position) };
}

/** Runs `answer` on the initial data of the task, and returns the engine's verdict on the requests that it sent. */
export async function checkAnswer(
  openDatabase: DatabaseOpener,
  { source, exercise }: CheckableTask,
  answer: string,
): Promise<ExerciseVerdict> {
  const database = await SnippetDatabase.open(openDatabase);
  try {
    await database.applySetup(source);
    const copy = await database.db.copy();
    const outcomes = await runScript(copy, answer)
      .catch((error) => {
        // A script with a syntax error sends no request.
        if (error instanceof ScriptError) return [];
        throw error;
      })
      .finally(() => copy.close());
    return await database.db.ask("checkAnswer", { exercise, commands: outcomes.map(describeCommand) });
  } finally {
    await database.db.close();
  }
}
