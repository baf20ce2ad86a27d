import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type Database, type Outcome, sleep } from "../../../jsbridge/client/index.ts";
import type { Checkpoint, ScriptOutcome } from "../../../jsbridge/commands/index.ts";
import type { Status, TableSummary } from "../../../jsbridge/contract/index.ts";
import { removeRequestCredentials, type WorkspaceRequest } from "../../../jsbridge/files/index.ts";
import type { JavaScriptRun } from "../../../jsbridge/script/index.ts";
import { listTableNames, loadViewModel } from "../../panes/common/load-view-model.ts";
import type { PaneViewModel } from "../../panes/common/view-model.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import { waitUntil } from "./wait-until.ts";

/** The result of running one or more commands. */
export interface Run {
  outcomes: (Outcome & Partial<Pick<ScriptOutcome, "span" | "problemSpan" | "notes" | "output">>)[];
  /** The index in `outcomes` of the outcome that the panes show. */
  shownIndex: number;
  /** The text that was run, unless the run came from the live feed. */
  text?: string;
  /** The database's `dataVersion` when the run ended. */
  dataVersion?: number;
  /** The run is one request that the user's application sent to the endpoint. */
  isWatched?: boolean;
  /** The watched request was sent again, to a copy of the database, as the example of its group. */
  isReplayed?: boolean;
  stopped?: boolean;
  /** Set if the text ran as JavaScript. `outcomes` has the outcomes of its requests. */
  javascript?: JavaScriptRun;
  /** For an edit in the grid: the read that Results goes on showing, repeated after the edit. */
  keptRead?: Outcome;
  /** The files that the user provided for this run only, because they could not be stored. */
  unstoredFiles?: Record<string, string | Uint8Array>;
  /** The error that ended the run. It is usually a syntax error, which prevents any command from running. */
  error?: unknown;
  /** Set if a file ended the run after it had sent requests. `continueRun` sends the rest. */
  checkpoint?: Checkpoint;
  /** The name of the undo step that the parts of a run with a checkpoint share. No other step has it. */
  stepName?: LocalizedText;
}

export type HistoryEntry = Run & WorkspaceRequest;

/** The part of a session that its results depend on. */
interface ResultsOwner {
  database: ReadonlySignal<Database | undefined>;
  status: ReadonlySignal<Status | undefined>;
  tables: ReadonlySignal<TableSummary[]>;
  currentTable: ReadonlySignal<TableSummary | undefined>;
  selectedTableName: Signal<string | undefined>;
  watch(react: () => (() => void) | undefined): void;
  reportError(error: unknown): void;
}

export const EMPTY_RUN: Run = { outcomes: [], shownIndex: 0 };
const MAX_HISTORY_LENGTH = 30;
/** Long enough for the panes to render, and for a burst of changes to cause one query. */
const BACKGROUND_DELAY_MS = 60;

/**
 * Returns `entry` without credentials, without `keptRead`, which can have 200,000 rows for each edit, and without its
 * checkpoint, so that a run cannot be continued twice.
 */
function buildHistoryEntry(entry: HistoryEntry): HistoryEntry {
  const request = removeRequestCredentials(entry);
  // Spans are offsets in the original text.
  const outcomes =
    request.text === entry.text
      ? entry.outcomes
      : entry.outcomes.map((outcome) => ({ ...outcome, span: undefined, problemSpan: undefined }));
  return { ...entry, ...request, outcomes, keptRead: undefined, unstoredFiles: undefined, checkpoint: undefined };
}

/** A session's runs, and the data that the panes render for the shown one. */
export class Results {
  readonly #owner: ResultsOwner;
  readonly #loaded = signal<{ run: Run; viewModel: PaneViewModel; keptReadViewModel?: PaneViewModel; db?: Database }>();

  readonly lastRun = signal(EMPTY_RUN);
  readonly shownOutcome = computed(() => this.lastRun.value.outcomes[this.lastRun.value.shownIndex]);
  /** The most recent runs, newest first. */
  readonly history = signal<HistoryEntry[]>([]);
  /** Aborts the run in progress. Undefined while nothing is running. */
  readonly runController = signal<AbortController>();
  /** The requests and output so far of a JavaScript run that is slow enough to show them. */
  readonly partialJavaScript = signal<JavaScriptRun>();

  /** Whether the data has changed since the run that the panes render. It is derived, so no change can omit it. */
  readonly #isOutdated = computed(() => {
    const { run, db } = this.#loaded.value ?? {};
    return Boolean(db && run?.outcomes.length) && run?.dataVersion !== this.#owner.status.value?.dataVersion;
  });

  /** The data that the panes render. It lags `shownOutcome` by one round trip to the engine. */
  readonly viewModel = computed((): PaneViewModel | undefined => {
    if (!this.#loaded.value) return undefined;
    const { run, viewModel } = this.#loaded.value;
    const isOutdated = this.#isOutdated.value;
    const hasLaterWrite = run.outcomes.slice(run.shownIndex + 1).some(({ trace }) => trace.writes.length > 0);
    return { ...viewModel, isOutdated, changedSince: isOutdated || hasLaterWrite };
  });

  /** The data that the Results pane renders. It differs from `viewModel` only for a run that has a `keptRead`. */
  readonly gridViewModel = computed((): PaneViewModel | undefined => {
    const keptReadViewModel = this.#loaded.value?.keptReadViewModel;
    return keptReadViewModel ? { ...keptReadViewModel, isOutdated: this.#isOutdated.value } : this.viewModel.value;
  });

  readonly isBusy = computed(
    () => this.runController.value !== undefined || this.viewModel.value?.outcome !== this.shownOutcome.value,
  );

  constructor(owner: ResultsOwner) {
    this.#owner = owner;
    owner.watch(() => this.#reloadViewModel());
  }

  /** Resolves as soon as nothing is running and `viewModel` is that of the shown outcome. */
  async waitUntilIdle(): Promise<void> {
    await waitUntil(() => !this.isBusy.value);
  }

  /**
   * Resolves once `delayMs` have passed since the panes were idle, and they are idle again. Background work awaits it,
   * so that it competes neither with a run nor with the painting of its result.
   */
  async yieldToRuns(delayMs = BACKGROUND_DELAY_MS): Promise<void> {
    do {
      await this.waitUntilIdle();
      await sleep(delayMs);
    } while (this.isBusy.peek());
  }

  /** Shows `run` in the panes, and selects its table. */
  show(run: Run): void {
    const { tables, selectedTableName } = this.#owner;
    const outcome = run.outcomes[run.shownIndex];
    const tableName =
      outcome && listTableNames(outcome).find((name) => tables.peek().some((table) => table.name === name));
    batch(() => {
      this.lastRun.value = run;
      if (tableName) selectedTableName.value = tableName;
    });
  }

  showCommand(shownIndex: number): void {
    this.show({ ...this.lastRun.peek(), shownIndex });
  }

  /** Shows `entry`, and adds it to the history unless nothing ran. It replaces the entry of a run that it continues. */
  add(entry: HistoryEntry): void {
    const otherEntries = this.history.peek().filter(({ stepName }) => !stepName || stepName !== entry.stepName);
    const history = [buildHistoryEntry(entry), ...otherEntries].slice(0, MAX_HISTORY_LENGTH);
    batch(() => {
      if (entry.outcomes.length > 0 || entry.javascript) this.history.value = history;
      this.partialJavaScript.value = undefined;
      this.show(entry);
    });
  }

  /** Shows `entry` with a `viewModel` that was computed at build time, while there is no database yet. */
  addPrecomputed(entry: HistoryEntry, viewModel: PaneViewModel): void {
    this.add(entry);
    this.#loaded.value = { run: entry, viewModel };
  }

  /**
   * Replaces the outcome in Results, and in the history, with `outcome`, which has the same request and additional
   * pages. If it was a `keptRead`, all panes show it again instead of the edit.
   */
  replaceShownOutcome(outcome: Outcome): void {
    const run = this.lastRun.peek();
    const replaceOutcome = <Entry extends Run>(entry: Entry): Entry => {
      const index = entry.outcomes.findIndex(({ request }) => request === outcome.request);
      return index < 0 ? entry : { ...entry, outcomes: entry.outcomes.with(index, outcome) };
    };
    batch(() => {
      this.lastRun.value = run.keptRead
        ? { outcomes: [outcome], shownIndex: 0, dataVersion: run.dataVersion }
        : replaceOutcome(run);
      this.history.value = this.history.peek().map(replaceOutcome);
    });
  }

  /** Discards the runs, because their revisions mean nothing in a newly opened database. */
  clear(): void {
    batch(() => {
      this.lastRun.value = EMPTY_RUN;
      this.history.value = [];
      // A precomputed view model stays until it is replaced, so that the first page does not flash.
      if (this.#loaded.peek()?.db) this.#loaded.value = undefined;
    });
  }

  /** Starts loading the view model of the shown outcome. Returns a function that discards the result. */
  #reloadViewModel(): (() => void) | undefined {
    const { database, status, currentTable } = this.#owner;
    const [db, run] = [database.value, this.lastRun.value];
    if (!db || !status.value || this.runController.value) return undefined;
    const loaded = this.#loaded.peek();
    const previous = loaded?.db === db ? loaded : undefined;
    const fallbackTable = currentTable.value?.name;
    let isCurrent = true;
    Promise.all([
      loadViewModel(db, run.outcomes[run.shownIndex], { fallbackTable, previous: previous?.viewModel }),
      run.keptRead && loadViewModel(db, run.keptRead, { previous: previous?.keptReadViewModel }),
    ]).then(
      ([viewModel, keptReadViewModel]) => {
        if (isCurrent) this.#loaded.value = { run, viewModel, keptReadViewModel, db };
      },
      (error: unknown) => {
        if (isCurrent) this.#owner.reportError(error);
      },
    );
    return () => {
      isCurrent = false;
    };
  }
}
