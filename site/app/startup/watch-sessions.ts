import { computed, effect, signal } from "@preact/signals";
import { highlight } from "../../../jsbridge/commands/index.ts";
import { loadScriptRunner, runEditorText } from "../session/run.ts";
import type { Session } from "../session/session.ts";
import { sessions } from "../state/sessions.ts";

/** Reports whether `text` is exactly one request, which the engine knows to be a read, and comments. */
async function isSingleRead(session: Session, text: string): Promise<boolean> {
  const { parseScript } = await loadScriptRunner();
  const [first, ...others] = parseScript(text);
  if (!first || others.length > 0) return false;
  // Anything else could set a variable or write a file, which would overwrite the user's later edit of it.
  const otherParts = highlight(text.slice(0, first.span.from) + text.slice(first.span.to));
  if (otherParts.some((part) => part.kind !== "comment" && /[^\s;]/.test(part.text))) return false;
  const db = await session.waitForDatabase();
  return db.ask("isReadOnly", { operation: first.operation, request: first.request });
}

/**
 * Runs the editor's text if it is a single read. `knownReadText` needs no parsing to tell. Nothing runs automatically
 * for a share link or an attached endpoint.
 */
async function runInitialRequest(session: Session, knownReadText?: string): Promise<void> {
  const origin = session.connection.peek()?.origin;
  if (origin === "link" || origin === "attached") return;
  const text = session.editor.text.peek();
  const isReadOnly = text === knownReadText || (await isSingleRead(session, text).catch(() => false));
  const isUntouched = text === session.editor.text.peek() && !session.results.runController.peek();
  if (isReadOnly && isUntouched && session === sessions.root.peek()) await runEditorText(session);
}

/**
 * Starts the live feed and runs the initial request of each database that opens, and sets `data-ready` on `<html>`
 * when the first result is shown, at which time it resolves. `firstRequest` is the text in index.html.
 */
export async function watchSessions(firstRequest?: string): Promise<void> {
  const hasStarted = signal(false);
  computed(() => sessions.root.value.connection.value).subscribe(async (connection) => {
    if (!connection) return;
    const session = sessions.root.peek();
    if (session.capabilities.hasLiveFeed) {
      import("../session/feed.ts").then(({ getFeed }) => getFeed(session), session.reportError);
    }
    await runInitialRequest(session, firstRequest);
    hasStarted.value = true;
  });
  await new Promise<void>((resolve) => {
    effect(() => {
      const { viewModel, isBusy } = sessions.top.value.results;
      if (!hasStarted.value || !viewModel.value || isBusy.value) return;
      document.documentElement.dataset.ready = "";
      resolve();
    });
  });
}
