import { type Signal, useSignal } from "@preact/signals";
import { CapacityPane } from "../../panes/capacity/capacity-pane.tsx";
import type { ItemLocation, PaneViewModel } from "../../panes/common/view-model.ts";
import { PartitionsPane } from "../../panes/partitions/partitions-pane.tsx";
import { ResultsPane } from "../../panes/results/results-pane.tsx";
import { exploreStrings } from "../../strings/explore.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { lazy } from "../../ui/lazy.tsx";
import { useSession } from "../session/hooks.ts";
import type { Run } from "../session/results.ts";
import { sessions } from "../state/sessions.ts";
import { getTour } from "../tours/tour.ts";
import { EngineBar } from "./engine-bar.tsx";
import { useExpiryStep } from "./expiry-step.ts";
import { ItemToolbar, RowButtons } from "./item-actions.tsx";
import { RequestCard } from "./request-card.tsx";
import { Sidebar } from "./sidebar/sidebar.tsx";
import { usePolling } from "./use-polling.ts";

const WatchedRequest = lazy(async () => (await import("./watched-request.tsx")).WatchedRequest);
const SummaryCard = lazy(async () => (await import("../summary/summary-card.tsx")).SummaryCard);
const RunNotes = lazy(async () => (await import("../script/run-notes.tsx")).RunNotes);
const PartialResults = lazy(async () => (await import("../script/run-notes.tsx")).PartialResults);
const GridEditNote = lazy(async () => (await import("./grid-edit-note.tsx")).GridEditNote);
const ScanEstimate = lazy(async () => (await import("../simulate/cost/scan-estimate.tsx")).ScanEstimate);
const OutcomeAdvice = lazy(async () => (await import("../advice/outcome-advice.tsx")).OutcomeAdvice);
const TourGuide = lazy(async () => (await import("../tours/tour-guide.tsx")).TourGuide);

function Summary() {
  return useSession().capabilities.hasLiveFeed ? <SummaryCard /> : null;
}

function Bars() {
  const tour = getTour(useSession()).value;
  return (
    <div class="explore-bars">
      {tour && <TourGuide tour={tour} />}
      <EngineBar />
    </div>
  );
}

/** Reports whether `RunNotes` may have something to show, so that an ordinary result does not download it. */
function hasRunNotes({ text, outcomes, error, stopped, javascript }: Run): boolean {
  if (error !== undefined || stopped || javascript) return true;
  if (outcomes.length === 0) return text !== undefined;
  return outcomes.some((outcome) => outcome.error || outcome.notes?.[0] || outcome.output !== undefined);
}

function RunResults({
  viewModel,
  hoveredRow,
}: {
  viewModel: PaneViewModel;
  hoveredRow: Signal<ItemLocation | undefined>;
}) {
  const session = useSession();
  const expiryStep = useExpiryStep();
  const db = session.database.value;
  const run = session.results.lastRun.value;
  const gridViewModel = session.results.gridViewModel.value ?? viewModel;
  const keptRead = gridViewModel.outcome !== viewModel.outcome && !viewModel.isOutdated && gridViewModel.outcome;
  const commands = {
    outcomes: run.outcomes,
    shown: run.shownIndex,
    onShow: (index: number) => session.results.showCommand(index),
  };
  return (
    <ResultsPane
      viewModel={gridViewModel}
      commands={run.javascript ? undefined : commands}
      paging={db && { db, onFetched: (outcome) => session.results.replaceShownOutcome(outcome) }}
      hoveredRow={hoveredRow}
      rowActions={(itemLocation) => <RowButtons {...itemLocation} />}
      actions={<ItemToolbar />}
      expiryHint={expiryStep.hint}
      footer={keptRead && viewModel.outcome && <GridEditNote write={viewModel.outcome} read={keptRead} />}
    >
      {hasRunNotes(run) && <RunNotes />}
      {run.isWatched && run.outcomes[0] && <WatchedRequest call={run.outcomes[0]} isReplayed={run.isReplayed} />}
    </ResultsPane>
  );
}

function Panes({ viewModel }: { viewModel: PaneViewModel }) {
  const session = useSession();
  const hoveredRow = useSignal<ItemLocation>();
  const db = session.database.value;
  const partialJavaScript = session.results.partialJavaScript.value;
  return (
    <>
      {partialJavaScript ? (
        <PartialResults javascript={partialJavaScript} />
      ) : (
        <RunResults viewModel={viewModel} hoveredRow={hoveredRow} />
      )}
      <CapacityPane viewModel={viewModel}>
        {viewModel.outcome && <OutcomeAdvice outcome={viewModel.outcome} />}
        {viewModel.outcome?.trace.method === "scan" && <ScanEstimate outcome={viewModel.outcome} />}
      </CapacityPane>
      <PartitionsPane viewModel={viewModel} db={db} hoveredRow={hoveredRow} />
    </>
  );
}

function PanesOrPlaceholder() {
  const session = useSession();
  const t = useStrings(exploreStrings);
  if (session.results.viewModel.value) return <Panes viewModel={session.results.viewModel.value} />;
  return sessions.openFailure.value ? null : <p class="empty explore-starting">{t.starting}</p>;
}

// The elements are created once, so that a change of `isBusy` re-renders only their container.
const content = (
  <>
    <Sidebar />
    <div class="explore-main">
      <Summary />
      <Bars />
      <div class="explore-panes">
        <RequestCard />
        <PanesOrPlaceholder />
      </div>
    </div>
  </>
);

export function ExploreScreen() {
  const session = useSession();
  usePolling();
  return (
    <div class="explore" aria-busy={session.results.isBusy.value}>
      {content}
    </div>
  );
}
