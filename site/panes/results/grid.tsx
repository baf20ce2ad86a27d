import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { Trace } from "../../../jsbridge/contract/index.ts";
import type { AnyIndexSummary } from "../../../jsbridge/values/index.ts";
import { formatBytes, formatNumber } from "../../strings/format.ts";
import { resultStrings } from "../../strings/results.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { PaneBody } from "../common/pane-body.tsx";
import { findIndex, type ItemLocation, type PaneViewModel } from "../common/view-model.ts";
import { ExpiredBadge } from "./expired-items.tsx";
import { buildColumns, type Column, collectTypes, getAttribute, type Row } from "./rows.ts";
import { type Sort, type Sorter, useSortedRows } from "./sorting.ts";
import { useVirtualRows } from "./use-virtual-rows.ts";
import { renderValue } from "./value.tsx";

/** Renders the controls at the end of a row. */
export type RowActions = (row: ItemLocation) => ComponentChildren;

interface GridProps {
  /** Sorts the rows. Without it, they stay in the order of the response. */
  db?: Sorter;
  viewModel: PaneViewModel;
  trace: Trace;
  rows: Row[];
  /** True if the request has pages that are not yet fetched. */
  hasMorePages: boolean;
  hoveredRow?: Signal<ItemLocation | undefined>;
  rowActions?: RowActions;
}

interface RenderedRow {
  element: ComponentChildren;
  renderedWhileScrolling?: boolean;
}

const MAX_COLUMNS = 40;
/** Columns are derived from this many rows. An attribute that only later rows have is added when they scroll into view. */
const COLUMN_SAMPLE_ROWS = 5000;

/** Returns where the row's item was read, or undefined if the trace has no read for it. */
function getItemLocation({ read }: Row, { partitions }: Trace): ItemLocation | undefined {
  const visit = read && partitions[read.visit];
  return visit && { table: visit.table, index: visit.index, partition: visit.id, position: read.position };
}

/** Returns the direction in which `sort` orders the column `attribute`, or undefined if it does not sort that column. */
function getSortDirection(sort: Sort | undefined, attribute: string | null): "ascending" | "descending" | undefined {
  if (sort?.attribute !== attribute) return undefined;
  return sort.descending ? "descending" : "ascending";
}

function ColumnLabel({ column: { name, role, types } }: { column: Column }) {
  const t = useStrings(resultStrings);
  return (
    <>
      <span class="truncate">{name}</span>
      {role && <Badge title={t.role[role]}>{role === "partition" ? "PK" : "SK"}</Badge>}
      <span class="type">{types.join(" ")}</span>
    </>
  );
}

/** The digits of a score that are displayed. A 32-bit float has about seven. */
const SCORE_DIGITS = 6;

/** The heading of the scores, which says in which direction `index` ranks them. */
function ScoreHeading({ index }: { index?: AnyIndexSummary }) {
  const t = useStrings(resultStrings);
  const distanceFunction = index?.kind === "VECTOR" ? index.distanceFunction : undefined;
  return (
    <th scope="col" title={distanceFunction && t.scoreHint[distanceFunction]}>
      {t.score} <span class="type">{distanceFunction}</span>
    </th>
  );
}

/** A sortable, virtualized table of items. */
export function Grid({ db, viewModel, trace, rows, hasMorePages, hoveredRow, rowActions }: GridProps) {
  const t = useStrings(resultStrings);
  const scroller = useRef<HTMLDivElement>(null);
  const [sort, setSort] = useState<Sort>();
  const tables = viewModel.tables.map(({ layout }) => layout.table);
  const { table = "", index = null } = trace.partitions[rows[0]?.read?.visit ?? -1] ?? {};
  const { sortedRows, appliedSort, isSorting, error: sortError } = useSortedRows(db, rows, sort);
  const { indexes, heightBefore, heightAfter, isScrolling, measureRow } = useVirtualRows(rows.length, scroller);
  const types = useMemo(() => collectTypes(new Map(), rows.slice(0, COLUMN_SAMPLE_ROWS)), [rows]);
  collectTypes(
    types,
    indexes.map((rowIndex) => sortedRows[rowIndex] as Row),
  );
  const allColumns = buildColumns(types, tables, index);
  const columns = allColumns.slice(0, MAX_COLUMNS);
  const hasMultipleTables = tables.length > 1;
  const isLazy = indexes.length < rows.length;
  const hasSizes = rows[0]?.read !== undefined;

  function setHoveredRow(location?: ItemLocation) {
    if (hoveredRow) hoveredRow.value = location;
  }
  useEffect(() => () => setHoveredRow(), [rows]);

  /** Handles the events of all rows. A listener on each would outlive its row, and lengthen garbage collections. */
  function handleRowHover({ target }: Event) {
    const row = sortedRows[Number((target as Element).closest("tr")?.dataset.index)];
    const location = row && getItemLocation(row, trace);
    if (JSON.stringify(location) !== JSON.stringify(hoveredRow?.peek())) setHoveredRow(location);
  }

  /** Renders a column heading. Clicks cycle through ascending, descending and the order of the response. */
  function renderHeading(attribute: string | null, label: ComponentChildren) {
    const direction = getSortDirection(sort, attribute);
    const nextSort = direction === "descending" ? undefined : { attribute, descending: direction === "ascending" };
    return (
      <th key={attribute} scope="col" aria-sort={getSortDirection(appliedSort, attribute)}>
        <button type="button" onClick={() => setSort(nextSort)}>
          {label}
        </button>
      </th>
    );
  }

  function renderRow(rowIndex: number) {
    const row = sortedRows[rowIndex] as Row;
    const location = getItemLocation(row, trace);
    return (
      <tr key={rowIndex} ref={measureRow} data-index={rowIndex} aria-rowindex={rowIndex + 2}>
        {hasMultipleTables && <td>{location?.table}</td>}
        {row.score !== undefined && <td title={String(row.score)}>{Number(row.score.toPrecision(SCORE_DIGITS))}</td>}
        {columns.map(({ name, types, role }, columnIndex) => {
          const value = getAttribute(row.item, name);
          return (
            <td key={name}>
              {columnIndex === 0 && row.read?.expired && <ExpiredBadge />}
              {value && renderValue(value, { t, showType: types.length > 1, isKey: role !== undefined, isLazy })}
            </td>
          );
        })}
        {hasSizes && (
          <td title={`${formatNumber(row.read?.bytes ?? 0)} B`}>{row.read && formatBytes(row.read.bytes)}</td>
        )}
        {rowActions && hasSizes && <td class="row-actions">{location && !isScrolling && rowActions(location)}</td>}
      </tr>
    );
  }

  // Preact skips a vnode that it has already rendered, so with this cache scrolling renders only the new rows.
  // It is replaced each time, because a Map whose entries are deleted retains them until a major garbage collection.
  const rowCache = useMemo(
    () => ({ rows: new Map<number, RenderedRow>() }),
    [sortedRows, JSON.stringify(columns), measureRow, t],
  );
  function getRenderedRow(rowIndex: number): RenderedRow {
    const cachedRow = rowCache.rows.get(rowIndex);
    // Buttons are half of a row's elements, so they are rendered only after scrolling stops.
    if (cachedRow && (isScrolling || !cachedRow.renderedWhileScrolling)) return cachedRow;
    return { element: renderRow(rowIndex), renderedWhileScrolling: isScrolling };
  }
  rowCache.rows = new Map(indexes.map((rowIndex) => [rowIndex, getRenderedRow(rowIndex)]));

  const renderSpacer = (height: number) => height > 0 && <tr class="spacer" style={{ height: `${height}px` }} />;
  return (
    <>
      {sortError !== undefined && (
        <p class="pane-note tone-danger" role="alert">
          {getErrorMessage(sortError)}
        </p>
      )}
      {sort && hasMorePages && <p class="pane-note tone-warning">{t.sortedFetchedOnly(rows.length)}</p>}
      <PaneBody ref={scroller} onPointerLeave={() => setHoveredRow()} onFocusOut={() => setHoveredRow()}>
        <table
          class="grid"
          aria-rowcount={rows.length + 1}
          aria-busy={isSorting || undefined}
          onPointerOver={handleRowHover}
          onFocusIn={handleRowHover}
        >
          <thead>
            <tr aria-rowindex={1}>
              {hasMultipleTables && <th scope="col">{t.table}</th>}
              {rows[0]?.score !== undefined && <ScoreHeading index={findIndex(viewModel, table, index)} />}
              {columns.map((column) => renderHeading(column.name, <ColumnLabel column={column} />))}
              {hasSizes && renderHeading(null, t.size)}
              {rowActions && hasSizes && (
                <th scope="col" class="row-actions">
                  <span class="visually-hidden">{t.actions}</span>
                </th>
              )}
            </tr>
          </thead>
          {/* Rows are keyed by index, so without this key a sort would transfer an expanded value to another item. */}
          <tbody key={JSON.stringify(sort)}>
            {renderSpacer(heightBefore)}
            {Array.from(rowCache.rows.values(), ({ element }) => element)}
            {renderSpacer(heightAfter)}
          </tbody>
        </table>
        {!measureRow && isLazy && <p class="pane-note">{t.firstRows(indexes.length)}</p>}
      </PaneBody>
      {allColumns.length > columns.length && (
        <p class="pane-note">{t.restInJson(allColumns.length - columns.length)}</p>
      )}
    </>
  );
}
