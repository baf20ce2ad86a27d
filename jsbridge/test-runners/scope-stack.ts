import type { LocalTransport, Transport } from "../client/index.ts";

/** Ends a scope, and closes its database. */
export type LeaveScope = () => Promise<void>;

const NOT_OPEN_MESSAGE =
  "The test database is not open. Call setupDatabase() in a setup file or at the start of the test file, " +
  "and send requests only from tests and hooks.";

/**
 * The databases of the running file, describe blocks and test, outermost first. As a transport it forwards to the
 * innermost one, so a client that is created once follows every change of scope.
 */
export class ScopeStack implements Transport {
  /** A scope that can have no database holds the reason instead. */
  readonly #scopes: (LocalTransport | string)[] = [];

  get current(): LocalTransport {
    const scope = this.#scopes.at(-1) ?? NOT_OPEN_MESSAGE;
    if (typeof scope === "string") throw new Error(scope);
    return scope;
  }

  /** Starts a scope that owns `database`. If `database` is an error message, the scope rejects every request with it. */
  enter(database: LocalTransport | string): LeaveScope {
    this.#scopes.push(database);
    return async () => {
      this.#scopes.splice(this.#scopes.lastIndexOf(database), 1);
      if (typeof database !== "string") await database.close();
    };
  }

  send: Transport["send"] = (...args) => this.current.send(...args);
  ask: Transport["ask"] = async (name, args) => this.current.ask(name, args);
  apply: Transport["apply"] = async (...args) => this.current.apply(...args);
  snapshot: Transport["snapshot"] = async () => this.current.snapshot();
  copy: Transport["copy"] = async (settings) => this.current.copy(settings);

  async close(): Promise<void> {
    throw new Error("Do not call close() on the test database. It is closed after the last test.");
  }

  get closed(): Transport["closed"] {
    return this.current.closed;
  }
}
