import "./summary.css";
import { useEffect } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { RequestFinding, RequestReport } from "../../../jsbridge/contract/index.ts";
import { describeSource } from "../../../jsbridge/design/index.ts";
import { formatPlainItem } from "../../../jsbridge/values/index.ts";
import { formatUnits } from "../../strings/format.ts";
import { summaryStrings } from "../../strings/summary.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { defineDraft, useSession } from "../session/hooks.ts";
import { filterRows } from "./group-rows.ts";
import { FindingText, GroupTable } from "./group-table.tsx";
import { SaveGroupDialog } from "./save-group.tsx";
import { getSummary } from "./summary.ts";
import { DatabaseMenu, DownloadMenu, ResetButton } from "./summary-actions.tsx";

interface ListOptions {
  view: "groups" | "findings";
  filterText: string;
}

const useExpansion = defineDraft<boolean>();
const useListOptions = defineDraft<ListOptions>();

/** The endpoint's report of the application's requests: its totals, its groups and its findings. */
export function SummaryCard() {
  const session = useSession();
  const t = useStrings(summaryStrings);
  const summary = getSummary(session);
  const [isExpanded, setIsExpanded] = useExpansion(() => true);
  useEffect(() => {
    summary.isVisible.value = true;
    return () => {
      summary.isVisible.value = false;
    };
  }, [summary]);
  const [report, served, error] = [summary.report.value, summary.served.value, summary.error.value];
  const endpoint = session.connection.value?.endpoint;
  if (!endpoint) return null;
  return (
    <section class="card summary-card" aria-label={t.title}>
      <div class="card-head">
        <h2>
          <button
            type="button"
            class="summary-toggle"
            aria-expanded={isExpanded}
            onClick={() => setIsExpanded(!isExpanded)}
          >
            <Icon name={isExpanded ? "down" : "right"} />
            {t.title}
          </button>
        </h2>
        {report && <Totals report={report} />}
        <div class="card-actions row">
          <DownloadMenu endpoint={endpoint} />
          <ResetButton endpoint={endpoint} />
        </div>
      </div>
      {error !== undefined && (
        <Notice tone="warning" title={t.notUpdated}>
          {getErrorMessage(error)}
        </Notice>
      )}
      {served?.isolate && (
        <Notice tone="neutral" actions={<DatabaseMenu endpoint={endpoint} databases={served.databases} />}>
          {t.isolated}
        </Notice>
      )}
      {isExpanded && report && <SummaryList report={report} />}
      <SaveGroupDialog />
    </section>
  );
}

function Totals({ report }: { report: RequestReport }) {
  const t = useStrings(summaryStrings);
  if (report.requestCount === 0) return null;
  return (
    <p class="summary-totals">
      <b>{t.requestCount(report.requestCount)}</b>{" "}
      <b>{report.readUnits + report.writeUnits > 0 && formatUnits(report)}</b>{" "}
      <span class="muted">{t.itemCounts(report.itemsRead, report.itemsReturned)}</span>{" "}
      {report.errorCount > 0 && <Badge tone="danger">{t.failed(report.errorCount)}</Badge>}{" "}
      {report.findings.length > 0 && <Badge tone="warning">{t.findingCount(report.findings.length)}</Badge>}
    </p>
  );
}

function SummaryList({ report }: { report: RequestReport }) {
  const t = useStrings(summaryStrings);
  const { rows } = getSummary(useSession());
  const [options, setOptions] = useListOptions(() => ({ view: "groups", filterText: "" }));
  if (report.requestCount === 0) return <p class="summary-note">{t.noRequests}</p>;
  const showsFindings = options.view === "findings";
  const visibleRows = filterRows(rows.value, options.filterText).filter(
    ({ findings }) => !showsFindings || findings.length > 0,
  );
  const hotKeys = showsFindings ? report.findings.filter(({ kind }) => kind === "hot-key") : [];
  const views = [
    { value: "groups", label: t.groups(report.groups.length) },
    { value: "findings", label: t.findings(report.findings.length) },
  ] as const;
  return (
    <>
      <div class="summary-toolbar row">
        <Segmented
          label={t.view}
          options={views}
          value={options.view}
          onChange={(view) => setOptions({ ...options, view })}
        />
        <input
          type="search"
          class="input"
          aria-label={t.filter}
          placeholder={t.filter}
          value={options.filterText}
          onInput={({ currentTarget }) => setOptions({ ...options, filterText: currentTarget.value })}
        />
      </div>
      <div class="summary-scroller">
        {hotKeys.map((finding) => (
          <HotKeyNotice
            key={describeSource(finding)}
            finding={finding}
            onShowGroups={() => setOptions({ view: "groups", filterText: finding.table })}
          />
        ))}
        {visibleRows.length > 0 && <GroupTable rows={visibleRows} showsFindings={showsFindings} />}
        {visibleRows.length + hotKeys.length === 0 && (
          <p class="summary-note">{options.filterText.trim() ? t.noMatch : t.noFindings}</p>
        )}
      </div>
    </>
  );
}

/** A hot key is the sum of all the groups of its table, so it leads to them instead of being part of one. */
function HotKeyNotice({ finding, onShowGroups }: { finding: RequestFinding; onShowGroups: () => void }) {
  const t = useStrings(summaryStrings);
  return (
    <div class="summary-hot-key">
      <div class="row">
        <b>{describeSource(finding)}</b>
        <Badge tone="warning">{t.findingKind["hot-key"]}</Badge>
        {finding.key && <code>{formatPlainItem(finding.key)}</code>}
        <Button small onClick={onShowGroups}>
          {t.showGroups}
        </Button>
      </div>
      <FindingText finding={finding} />
    </div>
  );
}
