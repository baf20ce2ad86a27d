import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Database, Outcome } from "../../../jsbridge/client/index.ts";
import {
  CapacityPane,
  ConsoleOutput,
  type ItemLocation,
  PartitionsPane,
  ResultsPane,
  ScriptLog,
} from "../../panes/index.ts";
import type { Language } from "../../strings/catalogue.ts";
import { describeScriptError } from "../../strings/diagnostics.ts";
import { editorStrings } from "../../strings/editor.ts";
import { interruptionStrings } from "../../strings/javascript-run.ts";
import { snippetOutputStrings } from "../../strings/snippet-output.ts";
import { LanguageContext, useStrings } from "../../strings/use-strings.ts";
import { Notice } from "../../ui/notice.tsx";
import type { CommandOutcome, SnippetResult } from "./database.ts";
import type { PaneName, SnippetOptions } from "./options.ts";

export interface OutputSide {
  result: SnippetResult;
  /** Omitted in pre-rendered output, which is not interactive. */
  live?: { db: Database; showOutcome(outcomes: CommandOutcome[], selectedIndex: number): void };
}

/** The errors and notes of `result`. A request error is shown here only if `panes` omits the Results pane. */
function Notices({
  result: { outcomes, scriptError, selectedIndex, javascript, hasRootPrompts },
  panes,
}: {
  result: SnippetResult;
  panes: PaneName[];
}) {
  const t = useStrings(snippetOutputStrings);
  const editorText = useStrings(editorStrings);
  const interruptionText = useStrings(interruptionStrings);
  const lastError = javascript?.error ?? outcomes.findLast((outcome) => outcome.error)?.error;
  const error = panes.includes("results") ? undefined : lastError;
  return (
    <div>
      {scriptError && <Notice tone="danger">{describeScriptError(scriptError, editorText)}</Notice>}
      {outcomes.length === 0 && !scriptError && !javascript && <Notice>{t.noRequest}</Notice>}
      {hasRootPrompts && <Notice tone="warning">{t.rootPrompts}</Notice>}
      {javascript?.interruption && <Notice tone="warning">{interruptionText[javascript.interruption]()}</Notice>}
      {error && (
        <Notice tone="danger" title={error.name}>
          {error.message}
        </Notice>
      )}
      {outcomes[selectedIndex]?.notes.map((note) => (
        <p key={note} class="pane-note">
          {editorText.notes[note.code](note.subject, "")}
        </p>
      ))}
    </div>
  );
}

function SideView({ result, live, panes, label }: OutputSide & { panes: PaneName[]; label?: string }) {
  const t = useStrings(snippetOutputStrings);
  const hoveredRow = useSignal<ItemLocation>();
  const { outcomes, selectedIndex, viewModel, javascript } = result;
  const printedText = outcomes[selectedIndex]?.output;
  const commands = {
    outcomes,
    shown: selectedIndex,
    onShow: live && ((index: number) => live.showOutcome(outcomes, index)),
  };
  const paging = live && {
    db: live.db,
    // As in the playground, the notes are dropped, because they describe the response before it had further pages.
    onFetched: (mergedOutcome: Outcome) =>
      live.showOutcome(outcomes.with(selectedIndex, { ...mergedOutcome, notes: [] }), selectedIndex),
  };
  const paneViews = {
    results: (
      <ResultsPane
        viewModel={viewModel}
        commands={javascript ? undefined : commands}
        paging={paging}
        hoveredRow={hoveredRow}
        isStatic={!live}
      >
        {javascript && <ScriptLog run={javascript} shown={selectedIndex} onShow={commands.onShow} />}
        {printedText !== undefined && (
          <div class="script-log">
            <ConsoleOutput title={t.output} messages={[{ level: "log", text: printedText }]} />
          </div>
        )}
      </ResultsPane>
    ),
    partitions: <PartitionsPane viewModel={viewModel} db={live?.db} hoveredRow={hoveredRow} />,
    capacity: <CapacityPane viewModel={viewModel} />,
  };
  // A script that sent no request has only its console output or its error to show.
  const hasLog = javascript && (javascript.entries.length > 0 || !javascript.interruption);
  const shownPanes = panes.filter((name) => outcomes.length > 0 || (name === "results" && hasLog));
  return (
    <div class="side">
      {label && <p class="side-label">{label}</p>}
      <Notices result={result} panes={panes} />
      {shownPanes.map((name) => paneViews[name])}
    </div>
  );
}

interface SnippetOutputProps {
  sides: OutputSide[];
  options: SnippetOptions;
  language: Language;
  /** Rendered above the panes. */
  children?: ComponentChildren;
}

/** Renders the playground's panes for each side of a snippet. */
export function SnippetOutput({ sides, options: { panes, labels }, language, children }: SnippetOutputProps) {
  return (
    <LanguageContext.Provider value={language}>
      <div class="dynascope output" lang={language}>
        {children}
        <div class="sides">
          {sides.map((side, index) => (
            <SideView key={index} {...side} panes={panes} label={sides.length > 1 ? labels[index] : undefined} />
          ))}
        </div>
      </div>
    </LanguageContext.Provider>
  );
}
