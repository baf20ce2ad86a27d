import { batch, effect, signal, untracked } from "@preact/signals";
import type { Database } from "../../../jsbridge/client/index.ts";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import { parseScript, printCli, ScriptError } from "../../../jsbridge/commands/index.ts";
import type { Call, Plan, TableSummary } from "../../../jsbridge/contract/index.ts";
import { toCallText } from "../advice/hooks.ts";
import { defineSessionState, type Session } from "../session/session.ts";
import { buildFormValues, buildQuerySpec, createEmptyFormValues, type FormValues } from "./form-values.ts";

/** The planner's result for the form's values. Neither member is set while a field is invalid. */
interface PlanState {
  plan?: Plan;
  errorMessage?: string;
}

/** Keeps the form in sync with the editor's text, which is what the Run button executes. */
class FormState {
  readonly #session: Session;
  /** The editor text that the form reflects. Any other text came from outside: history, advice or another mode. */
  #syncedText: string | undefined;
  #latestJobId = 0;
  #latestJob: Promise<void> = Promise.resolve();

  readonly values = signal<FormValues>();
  readonly planState = signal<PlanState>({});
  /** The form cannot represent the editor's text, so it displays that text unchanged. */
  readonly isUnsupportedRequest = signal(false);

  constructor(session: Session) {
    this.#session = session;
  }

  /** Resolves when the editor's text reflects the latest change to the form. */
  waitForSync(): Promise<void> {
    return this.#latestJob;
  }

  /** Updates the form, and has the engine plan the request for the new `values`. */
  setValues(values: FormValues): void {
    this.values.value = values;
    this.isUnsupportedRequest.value = false;
    this.#runLatestJob(async (db) => {
      const querySpec = await buildQuerySpec(db, values);
      const plan = querySpec && (await db.ask("plan", { question: JSON.stringify(querySpec) }));
      return () => this.#publishPlan({ plan });
    });
  }

  /** Restores the previous values if they are for the current table, and otherwise starts an empty form for it. */
  restore(): void {
    const [previousValues, table] = [this.values.peek(), this.#session.currentTable.peek()];
    if (table) this.setValues(previousValues?.table === table.name ? previousValues : createEmptyFormValues(table));
  }

  /** Updates the form whenever the editor's text or the tables change. Returns a function that unsubscribes. */
  syncWithEditor(): () => void {
    const { editor, tables } = this.#session;
    let plannedTables: TableSummary[] | undefined;
    return effect(() => {
      const [text, currentTables] = [editor.text.value, tables.value];
      untracked(() => {
        const values = this.values.value;
        const textChanged = text !== this.#syncedText;
        if (!textChanged && this.isUnsupportedRequest.value) return;
        if (textChanged && text.trim() !== "") this.#loadEditorText(text);
        else if (textChanged || !currentTables.some(({ name }) => name === values?.table)) this.restore();
        else if (values && currentTables !== plannedTables) this.setValues(values);
        plannedTables = currentTables;
      });
    });
  }

  /**
   * Runs `job`, then calls the function that it returns to publish its result. The result is discarded if a later job
   * has started or the user has left form mode.
   */
  #runLatestJob(job: (db: Database) => Promise<() => void>): void {
    const { database, editor } = this.#session;
    const db = database.peek();
    if (!db) return;
    this.#latestJobId++;
    const jobId = this.#latestJobId;
    this.#latestJob = job(db)
      .catch((error) => () => this.#publishPlan({ errorMessage: getErrorMessage(error) }))
      .then((publish) => {
        if (jobId === this.#latestJobId && editor.mode.peek() === "form") batch(publish);
      });
  }

  /** Shows `state` and writes its request to the editor. Without a plan it clears the editor, so nothing stale can run. */
  #publishPlan(state: PlanState): void {
    this.#syncedText = state.plan ? printCli(state.plan.call) : "";
    this.#session.editor.text.value = this.#syncedText;
    this.planState.value = state;
  }

  /** Fills the form from `text`, or marks the request as unsupported. */
  #loadEditorText(text: string): void {
    this.#runLatestJob(async (db) => {
      const values = await parseFormValues(db, text, this.#session.tables.peek());
      return () => {
        this.#syncedText = text;
        if (values) this.setValues(values);
        else this.isUnsupportedRequest.value = true;
      };
    });
  }
}

export const getFormState = defineSessionState((session) => new FormState(session));

/** Returns the request in `text`, or undefined if `text` has a syntax error or is not exactly one request. */
function parseSingleCall(text: string): Call | undefined {
  try {
    const [call, ...otherCalls] = parseScript(text);
    return otherCalls.length === 0 ? call : undefined;
  } catch (error) {
    if (error instanceof ScriptError) return undefined;
    throw error;
  }
}

/** Returns the values that represent the request in `text`, or undefined if the form cannot represent it. */
async function parseFormValues(db: Database, text: string, tables: TableSummary[]): Promise<FormValues | undefined> {
  const call = parseSingleCall(text);
  const querySpec = call && (await db.ask("question", toCallText(call)));
  const table = tables.find(({ name }) => name === querySpec?.table);
  return querySpec && table ? buildFormValues(querySpec, table) : undefined;
}
