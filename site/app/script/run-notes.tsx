import type { JavaScriptRun } from "../../../jsbridge/script/index.ts";
import { truncateText } from "../../../jsbridge/values/index.ts";
import { ConsoleOutput, ScriptLog } from "../../panes/index.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { interruptionStrings } from "../../strings/javascript-run.ts";
import { resultStrings } from "../../strings/results.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Card } from "../../ui/card.tsx";
import { showToast } from "../../ui/toast.tsx";
import { describeNote } from "../editor/messages.ts";
import { useSession } from "../session/hooks.ts";
import type { Run } from "../session/results.ts";
import { getJavaScriptVariables } from "./javascript-variables.ts";
import { MissingTables } from "./missing-table.tsx";
import { RootPromptOffer } from "./root-prompt-offer.tsx";
import { RunError } from "./run-error.tsx";

/** Laying out a longer output would block the page. */
const MAX_OUTPUT_LENGTH = 100_000;

/** Says why `run` ended early or sent nothing, or how its shown command differs from the real AWS CLI. */
function RunStatus({ run }: { run: Run }) {
  const t = useStrings(scriptStrings);
  const explore = useStrings(exploreStrings);
  const interruptions = useStrings(interruptionStrings);
  const interruption = run.javascript?.interruption;
  if (run.error !== undefined) return <RunError run={run} />;
  if (interruption || run.stopped) {
    return (
      <p class="pane-note tone-warning" role="alert">
        {interruption ? interruptions[interruption]() : explore.stopped}
      </p>
    );
  }
  if (run.outcomes.length === 0 && !run.javascript) return <p class="empty">{t.noRequest}</p>;
  // The pager already explains "paging-paused".
  const notes = run.outcomes[run.shownIndex]?.notes?.filter(({ code }) => code !== "paging-paused") ?? [];
  return notes.length > 0 ? <p class="pane-note">{notes.map(describeNote).join(" ")}</p> : null;
}

/** Replaces the Results pane while a slow script runs. */
export function PartialResults({ javascript }: { javascript: JavaScriptRun }) {
  const t = useStrings(scriptStrings);
  const { title } = useStrings(resultStrings);
  const lastIndex = javascript.entries.filter(({ kind }) => kind === "request").length - 1;
  return (
    <Card class="results-pane" title={title} note={t.running} flush>
      <ScriptLog run={javascript} shown={lastIndex} />
    </Card>
  );
}

/** Shows everything about the last run that is not a response: errors, offers to fix them, and printed output. */
export function RunNotes() {
  const session = useSession();
  const { results } = session;
  const t = useStrings(scriptStrings);
  const run = results.lastRun.value;
  const shownOutcome = results.shownOutcome.value;
  const output = shownOutcome?.output;
  const notFoundOutcome = [shownOutcome, ...run.outcomes].find(
    (outcome) => outcome?.error?.name === "ResourceNotFoundException",
  );
  function clearVariables() {
    getJavaScriptVariables(session).clear();
    showToast(t.clearedVariables);
  }
  return (
    <>
      <RootPromptOffer run={run}>
        <RunStatus run={run} />
      </RootPromptOffer>
      {notFoundOutcome && <MissingTables run={run} outcome={notFoundOutcome} />}
      {run.javascript && (
        <ScriptLog
          key={run.javascript}
          run={run.javascript}
          shown={run.shownIndex}
          onClearVariables={clearVariables}
          onShow={(index) => results.showCommand(index)}
        />
      )}
      {output !== undefined && (
        <div key={shownOutcome?.request} class="script-log">
          <ConsoleOutput
            title={t.output}
            messages={[{ level: "log", text: truncateText(output, MAX_OUTPUT_LENGTH) }]}
          />
        </div>
      )}
    </>
  );
}
