import type { Database } from "../../../jsbridge/client/index.ts";
import { createShareFragment, readWorkspace } from "../../../jsbridge/files/index.ts";
import type { Client } from "../../../jsbridge/index.ts";
import { snippetOutputStrings } from "../../strings/snippet-output.ts";
import { ARGUMENTS_FILE, detectSyntax, EVENT_FILE, type Runtime, type Snippet } from "../common/contract.ts";
import { type DatabaseOpener, SnippetRunner } from "../common/database.ts";
import { ApprovedScripts, listExecutedScripts, listPreparatoryScripts } from "./approval.ts";
import { Session } from "./session.ts";

/** The name of a shared database, or the snippet itself if it has a private one. */
type SessionKey = string | Snippet;

function getSessionKey(snippet: Snippet): SessionKey {
  return snippet.getSource().attributes.database || snippet;
}

/** Returns a share link with the text of `snippet` and the contents of `db`. */
async function createPlaygroundLink(snippet: Snippet, db: Database, playgroundUrl: string): Promise<string> {
  const { scripts, files } = snippet.getSource();
  // JavaScript cannot share the editor with another block, which may declare the same names or be another language.
  const text = scripts.find((script) => detectSyntax(script) === "javascript") ?? scripts.join("\n\n");
  const name = document.title.slice(0, 60);
  const workspace = await readWorkspace(db, {
    name,
    request: { mode: detectSyntax(text), text, event: files?.[EVENT_FILE], args: files?.[ARGUMENTS_FILE] },
  });
  const { throttle, lagMs } = workspace.settings;
  const settings = { ...workspace.settings, clock: throttle || lagMs ? "manual" : "real" } as const;
  return `${playgroundUrl}#/explore?${await createShareFragment({ ...workspace, settings })}`;
}

/** `openDatabase` opens every database in the same engine. `playgroundUrl` is the target of "Open in playground". */
export function createRuntime(openDatabase: DatabaseOpener, playgroundUrl: string): Runtime {
  const sessions = new Map<SessionKey, Session>();
  const approvedScripts = new ApprovedScripts();

  /** Calls `action` with a temporary database in the state that `snippet` finds just before its code runs. */
  async function withPreparedDatabase<Result>(snippet: Snippet, action: (db: Client) => Promise<Result>) {
    if (!approvedScripts.canRun(listPreparatoryScripts(snippet))) {
      throw new Error(snippetOutputStrings[snippet.language].needsRun);
    }
    const source = snippet.getSource();
    const precedingSources = snippet.getPrecedingSnippets().map((preceding) => preceding.getSource());
    const runner = new SnippetRunner(openDatabase);
    try {
      for (const precedingSource of precedingSources) await runner.runSnippet(precedingSource);
      const database = await runner.getDatabase(0);
      await database.applySetup(source);
      return await action(database.db);
    } finally {
      await runner.closeDatabases();
    }
  }

  function closeSession(key: SessionKey): void {
    // `close` rejects only if the engine has stopped, which has already freed the database.
    sessions
      .get(key)
      ?.close()
      .catch(() => {});
    sessions.delete(key);
  }

  return {
    async startEngine() {
      const db = await openDatabase({});
      await db.close();
    },
    approve: (snippet) => approvedScripts.add(listExecutedScripts(snippet)),
    async run(snippet, signal) {
      if (!approvedScripts.canRun(listExecutedScripts(snippet))) return;
      const key = getSessionKey(snippet);
      const session = sessions.get(key) ?? new Session(openDatabase);
      sessions.set(key, session);
      try {
        await session.run(snippet, signal);
      } catch (error) {
        // After a failed setup or an engine crash the database is unusable, so the next run opens a new one.
        if (sessions.get(key) === session) closeSession(key);
        throw error;
      }
    },
    renderOutput: (snippet) => sessions.get(getSessionKey(snippet))?.renderOutput(snippet),
    reset: (snippet) => closeSession(getSessionKey(snippet)),
    release(snippet) {
      for (const [key, session] of sessions) {
        session.removeSnippet(snippet);
        if (session.snippets.length === 0) closeSession(key);
      }
    },
    async convertScript(snippet, script, syntax) {
      const converted = await withPreparedDatabase(snippet, (db) => db.runTask("convert", script, syntax));
      return "text" in converted ? converted.text : `-- ${snippetOutputStrings[snippet.language].noPartiql}`;
    },
    createPlaygroundLink: (snippet) =>
      withPreparedDatabase(snippet, (db) => createPlaygroundLink(snippet, db, playgroundUrl)),
  };
}
