import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { SerialQueue } from "../../../jsbridge/client/index.ts";
import type { Design, Status, TableSummary } from "../../../jsbridge/contract/index.ts";
import { createEmptyDesign, readDesign } from "../../../jsbridge/design/index.ts";
import { removeRequestCredentials, type WorkspaceLabel } from "../../../jsbridge/files/index.ts";
import type { Client } from "../../../jsbridge/index.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import { type Capabilities, type Connection, getCapabilities } from "./connection.ts";
import { Editor } from "./editor.ts";
import { Results } from "./results.ts";
import { waitUntil } from "./wait-until.ts";

/** A change to a session's database. */
export type Action<Result> = {
  /** Makes the change. It must not await another `dispatch` on the same session, which would wait for it in turn. */
  run(db: Client): Promise<Result>;
} & (
  | {
      undoable: true;
      /** A noun phrase that follows "Undo", such as "import of 3 items". A function gets no result if `run` failed. */
      name: LocalizedText | ((result?: Result) => LocalizedText);
      /** Joins the latest step if that has the same name, so that the keystrokes in a field are undone together. */
      extendsStep?: boolean;
    }
  // Only for settings, the clock and the history itself. An edit would become an unnamed step.
  | { undoable: false }
);

/** A failure to report to the user while the database stays open. */
export type Warning =
  | "storage-full"
  | "storage-failed"
  | "memory-full"
  | "sandbox-busy"
  | "sandbox-deleted"
  | "restarted"
  | "restarted-unsaved";

const WARNING_BY_ERROR_NAME = new Map<unknown, Warning>([
  ["StorageFullError", "storage-full"],
  ["StorageUnavailableError", "storage-failed"],
  ["StorageLimitExceededException", "memory-full"],
  ["ServiceUnavailable", "sandbox-busy"],
  ["RequestLimitExceeded", "sandbox-busy"],
  ["SandboxNotFoundException", "sandbox-deleted"],
]);

interface Contents {
  status?: Status;
  tables: TableSummary[];
  design: Design;
}

/** Returns `previous` if it equals `next`, so that its subscribers are not notified. */
function keepIfEqual<Value>(previous: Value, next: Value): Value {
  return JSON.stringify(previous) === JSON.stringify(next) ? previous : next;
}

/** Like `keepIfEqual`, and also keeps each unchanged member of an object that has changed. */
function keepEqualMembers<Value extends object>(previous: Value, next: Value): Value {
  const merged = { ...next };
  for (const name in next) merged[name] = keepIfEqual(previous[name], next[name]);
  return keepIfEqual(previous, merged);
}

/**
 * Everything that belongs to one database: a workspace, a share link, an attached endpoint or a tour. A session exists
 * before its database has opened, so the user can already type and run a request, and it outlives an engine restart.
 */
export class Session {
  readonly #actionQueue = new SerialQueue();
  readonly #disposers: (() => void)[] = [];
  readonly #formChecks: (() => boolean)[] = [];
  readonly #connection = signal<Connection>();
  readonly #contents = signal<Contents>({ tables: [], design: createEmptyDesign() });
  readonly #pendingStepCount = signal(0);
  #unmodifiedRevision: number | undefined;
  #refreshCount = 0;
  #publishedRefresh = 0;

  /** Undefined until the database has opened, and after it has closed. */
  readonly connection = computed(() => this.#connection.value);
  readonly database = computed(() => this.#connection.value?.db);
  /** The workspace's name. It is empty until the first connection. */
  readonly name = signal("");
  readonly warning = signal<Warning>();

  /** Whether an undoable action is queued or running. */
  readonly hasPendingStep = computed(() => this.#pendingStepCount.value > 0);

  readonly status = computed(() => this.#contents.value.status);
  /** Changes only when the database's contents do, whereas `status` also changes with the clock. */
  readonly revision = computed(() => this.status.value?.revision);
  readonly tables = computed(() => this.#contents.value.tables);
  /** The entities, access patterns and production sizes. */
  readonly design = computed(() => this.#contents.value.design);

  /** The name of the table that the user last selected or sent a request to. */
  readonly selectedTableName = signal<string>();
  readonly currentTable = computed(
    () => this.tables.value.find(({ name }) => name === this.selectedTableName.value) ?? this.tables.value[0],
  );

  readonly editor = new Editor();
  readonly results = new Results(this);
  /** Reports an error of background work, which has no caller to reject. */
  readonly reportError: (error: unknown) => void;

  constructor(reportError: (error: unknown) => void) {
    this.reportError = reportError;
  }

  get capabilities(): Capabilities {
    return getCapabilities(this.connection.value);
  }

  /** Whether the database has changed since it was opened, other than by `runUntracked`. */
  get isModified(): boolean {
    return this.revision.value !== undefined && this.revision.value !== this.#unmodifiedRevision;
  }

  /** Whether closing the session would lose changes to a database that is only in memory. */
  get hasUnsavedChanges(): boolean {
    const storage = this.connection.value?.storage;
    return (storage === "memory" || storage === "nowhere") && this.isModified;
  }

  /** Whether closing the session would lose a form that the user has filled in but not applied. */
  get hasUnfinishedForm(): boolean {
    return this.#formChecks.some((isUnfinished) => isUnfinished());
  }

  /** Makes `hasUnfinishedForm` true whenever `isUnfinished` returns true. */
  trackForm(isUnfinished: () => boolean): void {
    this.#formChecks.push(isUnfinished);
  }

  /** Returns the workspace's name and the editor's request without credentials, for exported files and share links. */
  getLabel(): Required<WorkspaceLabel> {
    return { name: this.name.value, request: removeRequestCredentials(this.editor.getRequest()) };
  }

  /** Resolves to the database as soon as there is one. Use it to read; every change goes through `dispatch`. */
  waitForDatabase(): Promise<Client> {
    return waitUntil(() => this.database.value);
  }

  /**
   * Runs `action` after all earlier actions, as one undo step if it is undoable. Whether or not it succeeds, the
   * session's signals are current when the promise settles.
   */
  async dispatch<Result>(action: Action<Result>): Promise<Result> {
    const stepCount = action.undoable ? 1 : 0;
    this.#pendingStepCount.value = this.#pendingStepCount.peek() + stepCount;
    try {
      return await this.#actionQueue.add(() => this.#runAction(action));
    } finally {
      this.#pendingStepCount.value -= stepCount;
    }
  }

  /** Runs `task`, whose changes are not the user's and so do not set `isModified`. A tour runs its steps this way. */
  async runUntracked<Result>(task: () => Promise<Result>): Promise<Result> {
    const wasModified = this.isModified;
    try {
      return await task();
    } finally {
      if (!wasModified) this.#unmodifiedRevision = this.revision.peek();
    }
  }

  /** Reloads `status`, `tables` and `design`. Call it when time passes, or another client has changed the database. */
  async refresh(): Promise<void> {
    const db = this.database.peek();
    if (!db) return;
    this.#refreshCount += 1;
    const refreshNumber = this.#refreshCount;
    const contents = await this.#fetchContents(db);
    // An endpoint's responses can arrive out of order.
    if (db !== this.database.peek() || refreshNumber < this.#publishedRefresh) return;
    this.#publishedRefresh = refreshNumber;
    this.#contents.value = contents;
  }

  /** Sets `warning` if `error` means that storage is full, unavailable or deleted, or that a limit of the host was reached. */
  warnOfError(error: unknown): void {
    const warning = WARNING_BY_ERROR_NAME.get(Object(error).name);
    if (warning) this.warning.value = warning;
  }

  /** Like `effect`, but disposed when the session closes. */
  watch(react: Parameters<typeof effect>[0]): void {
    this.#disposers.push(effect(react));
  }

  /** Shows `tables` and `design`, which were computed at build time, until the database has opened. */
  showPrecomputed(tables: TableSummary[], design: Design): void {
    this.#contents.value = { tables, design };
  }

  /** Makes `connection` the session's database. If that fails, the database is closed. */
  async connect(connection: Connection): Promise<void> {
    const contents = await this.#fetchContents(connection.db).catch(async (error: unknown) => {
      await connection.db.close();
      throw error;
    });
    this.#unmodifiedRevision = contents.status?.revision;
    batch(() => {
      this.results.clear();
      this.name.value = connection.name;
      this.warning.value = undefined;
      this.#contents.value = contents;
      this.#connection.value = connection;
    });
  }

  /** Forgets a database that has closed. The editor and the drafts are kept for the next `connect`. */
  disconnect(): void {
    batch(() => {
      this.#connection.value = undefined;
      this.#contents.value = { tables: [], design: this.design.peek() };
      this.results.clear();
    });
  }

  /** Stops any running script and all watchers, waits for the queued actions, and closes the database. */
  async close(): Promise<void> {
    this.results.runController.peek()?.abort();
    for (const dispose of this.#disposers.splice(0)) dispose();
    const db = this.database.peek();
    if (!db) return;
    await Promise.race([this.#actionQueue.waitUntilSettled(), db.closed]);
    await db.close();
  }

  async #runAction<Result>(action: Action<Result>): Promise<Result> {
    const db = await this.waitForDatabase();
    let result: Result | undefined;
    try {
      result = await action.run(db);
      return result;
    } catch (error) {
      this.warnOfError(error);
      throw error;
    } finally {
      // The engine stores the name with the step, so it is dropped with a step that is empty or is trimmed later.
      if (action.undoable && this.capabilities.canUndo) {
        const name = typeof action.name === "function" ? action.name(result) : action.name;
        await db.ask("mark", { name: JSON.stringify(name), extend: action.extendsStep });
      }
      await this.refresh().catch((error: unknown) => {
        this.warnOfError(error);
        throw error;
      });
    }
  }

  async #fetchContents(db: Client): Promise<Contents> {
    const [status, tables] = await Promise.all([db.ask("status", {}), db.ask("tables", {})]);
    const previous = this.#contents.peek();
    // An unreadable design must not make the tables inaccessible. The next change to the design reports the error.
    const design =
      status.revision === previous.status?.revision ? previous.design : await readDesign(db).catch(createEmptyDesign);
    return { status, tables: keepIfEqual(previous.tables, tables), design: keepEqualMembers(previous.design, design) };
  }
}

/**
 * Declares state that a feature keeps in each session, so that the session need not import the feature. Returns its
 * getter, which calls `create` on the first use in a session.
 */
export function defineSessionState<State extends object>(
  create: (session: Session) => State,
): (session: Session) => State {
  const states = new WeakMap<Session, State>();
  return (session) => {
    const state = states.get(session) ?? untracked(() => create(session));
    states.set(session, state);
    return state;
  };
}
