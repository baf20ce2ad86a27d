import type { Client, OpenOptions } from "../../../jsbridge/index.ts";
import { loadSample } from "../../../jsbridge/samples/index.ts";
import type { TourName } from "../../strings/tour-titles.ts";
import { DEFAULT_SETTINGS } from "../session/connection.ts";
import { runEditorText } from "../session/run.ts";
import type { Session } from "../session/session.ts";
import type { SessionStack } from "../session/stack.ts";
import { type TourDefinition, type TourStep, tourDefinitions } from "./definitions.ts";
import { getTour, type StepResult } from "./tour.ts";

interface TourOptions {
  /** The name of the tour's session. */
  title: string;
  openDatabase(options: OpenOptions): Promise<Client>;
}

/** Runs `step` in the editor, and compares what happened with what the step expects. */
async function runStep(session: Session, step: TourStep): Promise<Omit<StepResult, "stepName">> {
  await session.dispatch({
    undoable: false,
    async run(db) {
      if (step.advanceMs) await db.advance(step.advanceMs);
      if (step.release) await db.ask("release", {});
    },
  });
  session.editor.setRequest({ mode: "cli", text: step.text });
  const { outcomes } = await runEditorText(session, { allPages: true });
  const outcome = outcomes.at(-1);
  const [status, table] = [session.status.peek(), session.currentTable.peek()];
  if (!outcome || !status || !table) return { outcome, isExpected: false };
  const layout = await (await session.waitForDatabase()).layout(table.name);
  return { outcome, isExpected: step.isExpected({ ...outcome, outcomes, status, layout }) };
}

/**
 * Pushes a session for tour `name` onto `stack`, and runs its first step. The clock is manual, so that the time the
 * reader takes changes no result.
 */
export async function runTour(
  stack: SessionStack,
  name: TourName,
  { title, openDatabase }: TourOptions,
): Promise<void> {
  const { settings, setup, steps }: TourDefinition = tourDefinitions[name](await loadSample("shop"));
  const session = await stack.push(async () => {
    const db = await openDatabase({ ...DEFAULT_SETTINGS, ...settings, clock: "manual" });
    await db.apply(setup);
    return { db, origin: "tour", name: title, storage: "memory" };
  });
  const tour = getTour(session);
  let isStepRunning = false;

  async function runNextStep(): Promise<void> {
    const current = tour.peek();
    const next = current && Object.entries(steps)[current.results.length];
    if (!next || isStepRunning) return;
    const [stepName, step] = next;
    isStepRunning = true;
    try {
      const result = await session.runUntracked(() => runStep(session, step));
      tour.value = { ...current, results: [...current.results, { ...result, stepName }] };
    } catch (error) {
      // Leaving the tour closes its database, which fails a step in progress.
      if (stack.top.peek() === session) throw error;
    } finally {
      isStepRunning = false;
    }
  }

  tour.value = { name, stepNames: Object.keys(steps), results: [], runNextStep };
  await runNextStep();
}
