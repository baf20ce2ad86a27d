import { createSource, type Diagnostic, isEmptyShellState, shellQuote } from "../../../jsbridge/commands/index.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { showErrorToast, showToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import { getShellState } from "../session/shell-state.ts";
import { changeShellState } from "./change-shell-state.ts";

/**
 * Answers `node file.js a b`. It offers to open the file of that name, or else the last script that ran, with those
 * arguments and with the variables and files that the text sets. JavaScript runs only after a press of Run.
 */
export function NodeCommandOffer({ diagnostic }: { diagnostic: Diagnostic }) {
  const { subject: path, scriptArguments = [], scriptState = { variables: {}, files: {} } } = diagnostic;
  const session = useSession();
  const t = useStrings(scriptStrings);
  const { nothingRan } = useStrings(exploreStrings);
  const file = scriptState.files[path] ?? createSource(getShellState(session).value).readFile(path);
  const storedCode = typeof file === "string" ? file : undefined;
  const text = storedCode ?? session.results.history.value.find(({ javascript }) => javascript)?.text;
  async function openScript(code: string) {
    const rejection = isEmptyShellState(scriptState) ? undefined : await changeShellState(session, scriptState);
    if (rejection) showToast(rejection, { tone: "warning" });
    session.editor.setRequest({ mode: "javascript", text: code, args: scriptArguments.map(shellQuote).join(" ") });
  }
  return (
    <div class="pane-note run-offer stack tone-warning">
      <p role="alert">
        <b>{nothingRan}</b> · {t.runsFile(path)} {t.pasteCode}
      </p>
      {text !== undefined && (
        <div class="row">
          <Button small ignoresDoubleClick onClick={() => openScript(text).catch(showErrorToast)}>
            {t.openScript(storedCode === undefined ? t.lastScript : path, scriptArguments.length > 0)}
          </Button>
        </div>
      )}
    </div>
  );
}
