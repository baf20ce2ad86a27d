import { prepareJavaScript } from "../../../jsbridge/script/index.ts";
import { defineSessionState } from "../session/session.ts";
import { getJavaScriptVariables } from "./javascript-variables.ts";

/** Longer than the usual pause between two keystrokes. */
const PREPARATION_DELAY_MS = 250;

/**
 * From its first call for a session, prepares the sandbox for the editor's JavaScript after each edit and each run, so
 * that the next Run need not wait for the libraries to load. That executes nothing.
 */
export const startPreparingJavaScript = defineSessionState((session) => {
  const { editor, results } = session;
  session.watch(() => {
    // Reading the history subscribes to it, since each run uses the prepared sandbox up.
    const [mode, text] = [editor.mode.value, editor.text.value, results.history.value];
    if (mode !== "javascript") return undefined;
    let isCurrent = true;
    void results.yieldToRuns(PREPARATION_DELAY_MS).then(() => {
      if (isCurrent) prepareJavaScript(text, { variables: getJavaScriptVariables(session) });
    });
    return () => {
      isCurrent = false;
    };
  });
  return {};
});
