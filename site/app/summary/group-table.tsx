import { Fragment } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RequestFinding } from "../../../jsbridge/contract/index.ts";
import { describeSource, OVERFLOW_OPERATION } from "../../../jsbridge/design/index.ts";
import { formatNumber, formatUnits } from "../../strings/format.ts";
import { summaryStrings } from "../../strings/summary.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import { formatMeanUnits, type GroupRow } from "./group-rows.ts";
import { SaveGroup } from "./save-group.tsx";
import { showExample } from "./show-example.ts";
import { getSummary } from "./summary.ts";

/** Limits how many rows are added at a time, because every row is rendered again for each new report. */
const ROWS_PER_PAGE = 40;
const COLUMNS = ["requests", "units", "meanUnits", "itemsRead", "itemsReturned"] as const;

interface GroupTableProps {
  rows: GroupRow[];
  /** Shows the findings of every row, and not only of the selected one. */
  showsFindings: boolean;
}

export function GroupTable({ rows, showsFindings }: GroupTableProps) {
  const t = useStrings(summaryStrings);
  const [visibleCount, setVisibleCount] = useState(ROWS_PER_PAGE);
  return (
    <>
      <table class="summary-groups">
        <thead>
          <tr>
            <th scope="col">{t.shape}</th>
            {COLUMNS.map((column) => (
              <th key={column} scope="col">
                {t.column[column]}
              </th>
            ))}
          </tr>
        </thead>
        {rows.slice(0, visibleCount).map((row) => (
          <GroupBody key={row.key} row={row} showsFindings={showsFindings} />
        ))}
      </table>
      {rows.length > visibleCount && (
        <Button variant="quiet" onClick={() => setVisibleCount(visibleCount + ROWS_PER_PAGE)}>
          {t.showMore(rows.length - visibleCount)}
        </Button>
      )}
    </>
  );
}

/** The figures of one group and, while it is selected, its details. */
function GroupBody({ row, showsFindings }: { row: GroupRow; showsFindings: boolean }) {
  const session = useSession();
  const t = useStrings(summaryStrings);
  const { selectedKey } = getSummary(session);
  const [lacksExample, setLacksExample] = useState(false);
  const { group, findings } = row;
  const isSelected = selectedKey.value === row.key;
  const body = useRef<HTMLTableSectionElement>(null);
  useLayoutEffect(() => {
    if (isSelected) body.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  const figures = {
    requests: formatNumber(group.requestCount),
    units: formatUnits(group),
    meanUnits: formatMeanUnits(group),
    itemsRead: formatNumber(group.itemsRead),
    itemsReturned: formatNumber(group.itemsReturned),
  };

  function toggleSelection(event: MouseEvent) {
    if (event.detail > 1) return;
    selectedKey.value = isSelected ? undefined : row.key;
    if (!isSelected) showExample(session, row).then((isShown) => setLacksExample(!isShown), showErrorToast);
  }

  return (
    <tbody ref={body} class={isSelected ? "selected" : undefined}>
      <tr class="summary-figures">
        <th scope="row">
          <button type="button" aria-expanded={isSelected} onClick={toggleSelection}>
            <Icon name={isSelected ? "down" : "right"} />
            <span class="summary-shape">
              <b>
                {group.operation === OVERFLOW_OPERATION ? t.otherShapes : `${group.operation} ${describeSource(group)}`}
              </b>{" "}
              {findings.map(({ kind }) => (
                <Fragment key={kind}>
                  <Badge tone="warning">{t.findingKind[kind]}</Badge>{" "}
                </Fragment>
              ))}
              {group.errorCount > 0 && <Badge tone="danger">{t.failed(group.errorCount)}</Badge>}{" "}
              <code>{group.expressions}</code>
            </span>
          </button>
        </th>
        {COLUMNS.map((column) => (
          <td key={column} data-label={t.column[column]}>
            {figures[column]}
          </td>
        ))}
      </tr>
      {(isSelected || showsFindings) && (
        <tr>
          <td class="summary-details" colSpan={COLUMNS.length + 1}>
            {findings.map((finding) => (
              <FindingText key={finding.kind} finding={finding} />
            ))}
            {isSelected && (
              <>
                {Object.entries(group.errors ?? {}).map(([name, count]) => (
                  <p key={name}>
                    <code>{name}</code> × {formatNumber(count)}
                  </p>
                ))}
                {lacksExample && <p class="muted">{t.noExample}</p>}
                <SaveGroup group={group} />
              </>
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function FindingText({ finding }: { finding: RequestFinding }) {
  const t = useStrings(summaryStrings);
  const [evidence, advice] = t.describeFinding(finding);
  return (
    <p>
      <b>{evidence}</b> {advice}
    </p>
  );
}
