import { batch, computed, signal } from "@preact/signals";
import { type Progress, SerialQueue } from "../../../jsbridge/client/index.ts";
import type { Connection, Opener } from "./connection.ts";
import { Session } from "./session.ts";

/** The error that prevented a database from opening, and the opener to retry with. */
export interface OpenFailure {
  error: Error;
  retry: Opener;
}

/** After this many automatic restarts, the next engine failure is shown to the user, since it would likely recur. */
const MAX_RESTARTS_PER_MINUTE = 3;
const EMPTY_REQUEST = { mode: "cli", text: "" } as const;

/**
 * The open sessions. The root is the user's database, and a tour is pushed onto it. The page shows the top session.
 * Transitions run one at a time.
 */
export class SessionStack {
  readonly #reportError: (error: unknown) => void;
  readonly #transitionQueue = new SerialQueue();
  readonly #sessions;
  #restartTimes: number[] = [];

  readonly root = computed((): Session => this.#sessions.value[0]);
  readonly top = computed((): Session => this.#sessions.value.at(-1) ?? this.root.value);
  readonly openFailure = signal<OpenFailure>();
  /** Defined while `open` is waiting for a database. */
  readonly openProgress = signal<Progress>();

  /** `reportError` receives the errors of the sessions' background work. */
  constructor(reportError: (error: unknown) => void) {
    this.#reportError = reportError;
    this.#sessions = signal<[Session, ...Session[]]>([new Session(reportError)]);
  }

  /** Returns the lowest session that has unsaved changes or an unfinished form, which `open` and closing the page would discard. */
  findUnsavedSession(): Session | undefined {
    return this.#sessions.peek().find((session) => session.hasUnsavedChanges || session.hasUnfinishedForm);
  }

  /**
   * Replaces all sessions with one for the database that `opener` opens. They are closed only after it has opened. It
   * never rejects: an error is stored in `openFailure`.
   */
  open(opener: Opener): Promise<void> {
    return this.#transitionQueue.add(async () => {
      this.openProgress.value = { done: 0 };
      try {
        await this.#openRoot(opener);
      } catch (error) {
        this.openFailure.value = { error: error as Error, retry: opener };
      }
      this.openProgress.value = undefined;
    });
  }

  /** Pushes a session for the database that `opener` opens, in place of any session above the root, and returns it. */
  push(opener: Opener): Promise<Session> {
    return this.#transitionQueue.add(async () => {
      const session = new Session(this.#reportError);
      await session.connect(await opener());
      await this.#setSessions(this.root.peek(), session);
      return session;
    });
  }

  /** Closes the session above the root, if there is one. */
  pop(): Promise<void> {
    return this.#transitionQueue.add(() => this.#setSessions(this.root.peek()));
  }

  /** Closes all sessions, and leaves one that has no database. */
  close(): Promise<void> {
    return this.#transitionQueue.add(() => this.#setSessions(new Session(this.#reportError)));
  }

  waitUntilSettled(): Promise<void> {
    return this.#transitionQueue.waitUntilSettled();
  }

  async #openRoot(opener: Opener): Promise<void> {
    const previous = this.root.peek();
    const initialText = previous.editor.text.peek();
    const connection = await opener((progress) => {
      this.openProgress.value = progress;
    });
    const session = isWaitingFor(previous, connection) ? previous : new Session(this.#reportError);
    // A waiting session keeps what the user has typed meanwhile. An endpoint stores no request to replace the current one.
    const wasEdited = session === previous && session.editor.text.peek() !== initialText;
    const keepsRequest = wasEdited || connection.storage === "endpoint";
    session.editor.setRequest(keepsRequest ? previous.editor.getRequest() : (connection.request ?? EMPTY_REQUEST));
    await session.connect(connection);
    void connection.db.closed.then(async (cause) => {
      if (cause && this.root.peek().connection.peek() === connection) await this.#recoverRoot(connection, cause);
    });
    await batch(() => {
      this.openFailure.value = undefined;
      return this.#setSessions(session);
    });
  }

  /** Makes `sessions` the stack, and closes the sessions that are no longer in it. */
  async #setSessions(...sessions: [Session, ...Session[]]): Promise<void> {
    const removedSessions = this.#sessions.peek().filter((session) => !sessions.includes(session));
    this.#sessions.value = sessions;
    await Promise.all(removedSessions.map((session) => session.close()));
  }

  /**
   * Handles the unexpected closing of the root's `connection`. Reopens the database if `cause` is an engine stop and
   * the restart limit allows it; otherwise sets `openFailure`.
   */
  async #recoverRoot({ reopen, storage }: Connection, cause: Error): Promise<void> {
    const session = this.root.peek();
    const { name, request } = session.getLabel();
    const warning = session.hasUnsavedChanges ? "restarted-unsaved" : "restarted";
    const retry: Opener = async (onProgress) => ({
      ...(await (reopen?.(name, onProgress) ?? Promise.reject(cause))),
      request,
    });
    session.disconnect();
    await this.pop();
    this.#restartTimes = [...this.#restartTimes.filter((time) => time > Date.now() - 60_000), Date.now()];
    if (cause.name !== "EngineStoppedError" || this.#restartTimes.length > MAX_RESTARTS_PER_MINUTE) {
      this.#restartTimes = [];
      this.openFailure.value = { error: Object.assign(cause, storage === "browser" && { workspace: name }), retry };
      return;
    }
    await this.open(retry);
    if (session.connection.peek()) session.warning.value = warning;
  }
}

/** Whether `session` has no database, and either never had one or had the one that `connection` reopens. */
function isWaitingFor(session: Session, connection: Connection): boolean {
  return !session.connection.peek() && ["", connection.name].includes(session.name.peek());
}
