import type { Diagnostic } from "../../../jsbridge/commands/index.ts";
import { isScriptError } from "../../strings/diagnostics.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { describeFailure } from "../editor/messages.ts";
import { useSession } from "../session/hooks.ts";
import type { Run } from "../session/results.ts";
import { runEditorText } from "../session/run.ts";
import { MissingFile } from "./missing-file.tsx";
import { NodeCommandOffer } from "./node-command-offer.tsx";
import "./script.css";

/** Offers the operations that the bare request literal at `from` could be for. Choosing one names it and runs the text. */
function OperationCandidates({ diagnostic: { from, candidates = [] } }: { diagnostic: Diagnostic }) {
  const session = useSession();
  const t = useStrings(scriptStrings);
  function runAs(operation: string) {
    const text = session.editor.text.peek();
    session.editor.text.value = `${text.slice(0, from)}${operation} ${text.slice(from)}`;
    return runEditorText(session);
  }
  return (
    <div class="row">
      {t.runAs}
      {candidates.map((operation) => (
        <Button key={operation} small ignoresDoubleClick onClick={() => runAs(operation)}>
          {operation}
        </Button>
      ))}
    </div>
  );
}

function CopyableLine({ label, code }: { label: string; code: string }) {
  return (
    <div class="row copyable-line">
      <span>{label}</span>
      <code>{code}</code>
      <CopyButton small text={code} />
    </div>
  );
}

/** Shows how to run Python, Java or Go against `dynascope serve`, and watch its requests. */
function ServeSteps({ diagnostic: { subject: language, detail: clientCode } }: { diagnostic: Diagnostic }) {
  const t = useStrings(scriptStrings);
  return (
    <div class="pane-note run-offer stack tone-warning">
      <p role="alert">
        <b>{t.cannotRun(language)}</b> {t.runLocally}
      </p>
      <CopyableLine label={t.startEndpoint} code="npx dynascope serve" />
      <CopyableLine label={t.configureClient} code={clientCode} />
      <CopyableLine label={t.watchRequests} code="http://localhost:8000/#/explore?attach=/" />
    </div>
  );
}

/** Shows the error that ended `run`. While the editor still has the run's text, it also offers a way to continue. */
export function RunError({ run }: { run: Run }) {
  const session = useSession();
  const t = useStrings(scriptStrings);
  const explore = useStrings(exploreStrings);
  const error = isScriptError(run.error) ? run.error : undefined;
  const diagnostic = error?.mistake;
  const isTextCurrent = run.text === session.editor.text.value;
  const hasRun = run.outcomes.length > 0;
  const needsFile = diagnostic?.code === "missing-file" || run.checkpoint !== undefined;
  if (error && needsFile && isTextCurrent) return <MissingFile run={run} error={error} />;
  if (diagnostic?.code === "node-command" && !hasRun) return <NodeCommandOffer diagnostic={diagnostic} />;
  if (diagnostic?.code === "other-language") return <ServeSteps diagnostic={diagnostic} />;
  const isAmbiguous = diagnostic?.code === "ambiguous-request";
  return (
    <div class={`pane-note run-offer stack ${isAmbiguous ? "tone-warning" : "tone-danger"}`}>
      <p role="alert">
        <b>{hasRun ? t.stoppedAtError : explore.nothingRan}</b> · {describeFailure(run.error)}
      </p>
      {isAmbiguous && isTextCurrent && !hasRun && <OperationCandidates diagnostic={diagnostic} />}
    </div>
  );
}
