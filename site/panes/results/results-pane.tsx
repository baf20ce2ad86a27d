import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Outcome } from "../../../jsbridge/client/index.ts";
import { hasMore } from "../../../jsbridge/commands/index.ts";
import { type ResultStrings, resultStrings } from "../../strings/results.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/card.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { FaultNote } from "../common/fault-note.tsx";
import { listTableNames } from "../common/load-view-model.ts";
import { PaneBody } from "../common/pane-body.tsx";
import { findLayout, type ItemLocation, type PaneViewModel } from "../common/view-model.ts";
import { CommandBar, type Commands } from "./command-bar.tsx";
import { ExpiredItemsNote } from "./expired-items.tsx";
import { Grid, type RowActions } from "./grid.tsx";
import { JsonView } from "./json-view.tsx";
import { Pager, type Paging } from "./pager.tsx";
import { extractRows, type Row } from "./rows.ts";
import { FailureView, findPartialFailures, TableView, WritesView } from "./summaries.tsx";

export interface ResultsPaneProps {
  viewModel: PaneViewModel;
  commands?: Commands;
  /** Enables fetching more pages and sorting. */
  paging?: Paging;
  /** Receives the location of the row under the pointer, which the Partitions pane highlights. */
  hoveredRow?: Signal<ItemLocation | undefined>;
  rowActions?: RowActions;
  /** Controls rendered next to the view selector. */
  actions?: ComponentChildren;
  /** Says how to remove expired items, if the result has any. */
  expiryHint?: string;
  /** True for HTML that runs no script. The view selector is then omitted. */
  isStatic?: boolean;
  /** Rendered below the result. */
  footer?: ComponentChildren;
  /** Rendered above the result. */
  children?: ComponentChildren;
}

const views = ["table", "json", "dynamodb"] as const;

function formatHeadline(outcome: Outcome, rows: Row[] | undefined, t: ResultStrings): string {
  const { operation, response, trace } = outcome;
  if (!response) return t.operationFailed(operation);
  if (trace.writes.length > 0) return t.written(trace.writes.length);
  const count = rows?.length ?? response.Count;
  if (typeof count !== "number") return t.operationDone(operation);
  if (!trace.stop && !hasMore(outcome)) return t.items(count);
  return `${t.items(count)} · ${hasMore(outcome) ? t.morePages : t.lastPage}`;
}

/** Warns of a stale read, and of the unprocessed or failed parts of a batch. */
function Warnings({ outcome }: { outcome: Outcome }) {
  const t = useStrings(resultStrings);
  const { unprocessed, failures } = findPartialFailures(outcome);
  return (
    <>
      {outcome.trace.lagging && (
        <p class="pane-note tone-warning">
          <b>{t.stale}</b> {t.staleReason}
        </p>
      )}
      {unprocessed > 0 && <p class="pane-note tone-warning">{t.unprocessed(unprocessed)}</p>}
      {failures.length > 0 && (
        <p class="pane-note tone-danger" role="alert">
          <b>{t.statementsFailed(failures.length)}</b> {failures[0]}
        </p>
      )}
    </>
  );
}

/** Replaces the grid when a response has no items: shows the error, the writes, the table or the JSON. */
function Summary({ viewModel, outcome, rows }: { viewModel: PaneViewModel; outcome: Outcome; rows?: Row[] }) {
  const t = useStrings(resultStrings);
  const { response = {}, error, trace } = outcome;
  const describedLayout =
    (response.Table ?? response.TableDescription) ? findLayout(viewModel, listTableNames(outcome)[0] ?? "") : undefined;
  let content: ComponentChildren;
  if (error) content = <FailureView failure={error} />;
  else if (trace.writes.length > 0) content = <WritesView writes={trace.writes} />;
  else if (describedLayout) content = <TableView table={describedLayout.table} />;
  else if (rows) content = <p class="empty">{hasMore(outcome) ? t.nothingOnThisPage : t.noItems}</p>;
  else return <JsonView response={response} />;
  return <PaneBody>{content}</PaneBody>;
}

/** The pane that shows a request's response. */
export function ResultsPane({
  viewModel,
  commands,
  paging,
  actions,
  isStatic,
  children,
  hoveredRow,
  rowActions,
  expiryHint,
  footer,
}: ResultsPaneProps) {
  const t = useStrings(resultStrings);
  const [view, setView] = useState<(typeof views)[number]>("table");
  const { outcome } = viewModel;
  const rows = useMemo(() => outcome && extractRows(outcome), [outcome]);

  function renderBody(shownOutcome: Outcome) {
    // Further pages and a repeated read share the request object, so this key preserves the sort order and the scroll position.
    const key = shownOutcome.request;
    if (shownOutcome.response && view !== "table") {
      const items = view === "json" && rows?.length ? rows.map(({ item }) => item) : undefined;
      return <JsonView key={key} response={shownOutcome.response} items={items} />;
    }
    if (!rows?.length) return <Summary viewModel={viewModel} outcome={shownOutcome} rows={rows} />;
    return (
      <Grid
        key={key}
        db={paging?.db}
        viewModel={viewModel}
        trace={shownOutcome.trace}
        rows={rows}
        hasMorePages={hasMore(shownOutcome)}
        hoveredRow={hoveredRow}
        rowActions={rowActions}
      />
    );
  }

  const method = outcome?.operation.includes("Execute") ? outcome.trace.method : "none";
  const note = (
    <span role="status">
      {outcome && formatHeadline(outcome, rows, t)}{" "}
      {(method === "lookup" || method === "query" || method === "scan") && (
        <Badge tone={method === "scan" ? "warning" : "success"}>{t.ranAs[method]}</Badge>
      )}
    </span>
  );
  const options = views.map((value) => ({ value, label: t.view[value] }));
  const controls = !isStatic && (
    <>
      {actions}
      <Segmented label={t.views} options={options} value={view} onChange={setView} />
    </>
  );
  return (
    <Card class="results-pane" title={t.title} note={note} actions={controls} flush>
      {commands && <CommandBar {...commands} />}
      {children}
      {viewModel.isOutdated && (
        <p class="pane-note tone-warning">
          <b>{t.outdated}</b> {t.outdatedReason}
        </p>
      )}
      <FaultNote viewModel={viewModel} pane="results" />
      {outcome && <Warnings outcome={outcome} />}
      <ExpiredItemsNote viewModel={viewModel} removalHint={expiryHint} />
      {outcome ? renderBody(outcome) : !children && <p class="empty">{t.emptyState}</p>}
      {outcome && paging && hasMore(outcome) && <Pager key={outcome.request} outcome={outcome} paging={paging} />}
      {footer}
    </Card>
  );
}
