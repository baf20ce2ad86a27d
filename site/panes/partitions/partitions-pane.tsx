import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Database } from "../../../jsbridge/client/index.ts";
import { partitionStrings } from "../../strings/partitions.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Card } from "../../ui/card.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { FaultNote } from "../common/fault-note.tsx";
import { PaneBody } from "../common/pane-body.tsx";
import { containsIndex, listPartitionMaps } from "../common/partition-maps.ts";
import {
  findLayout,
  type ItemLocation,
  isSamePartition,
  type PaneViewModel,
  type PartitionWindow,
} from "../common/view-model.ts";
import { containsPosition, loadWindow } from "../common/windows.ts";
import { formatAccessCaption, listLegendMarks } from "./captions.ts";
import { buildPartitionMapModels } from "./card-model.ts";
import { type PartitionCursor, PartitionDetail } from "./partition-detail.tsx";
import { PartitionMapView } from "./partition-map-view.tsx";
import { ScaledNote } from "./scaled-note.tsx";

export interface PartitionsPaneProps {
  viewModel: PaneViewModel;
  /** Enables opening a partition, and locating a result row that is outside the loaded windows. */
  db?: Database;
  /** The result row under the pointer. Pass the same signal to the Results pane. */
  hoveredRow?: Signal<ItemLocation | undefined>;
  /** Rendered above the partitions. */
  children?: ComponentChildren;
}

/** Loads a window that contains `location`. Returns undefined if the view model already has one. */
async function loadWindowAround(
  db: Database,
  viewModel: PaneViewModel,
  location: ItemLocation,
): Promise<PartitionWindow | undefined> {
  const loadedWindows = viewModel.tables.flatMap(({ windows }) => windows);
  if (loadedWindows.some((window) => isSamePartition(window, location) && containsPosition(window, location.position)))
    return undefined;
  const layout = findLayout(viewModel, location.table);
  const partitionMap = layout && listPartitionMaps(layout).find((candidate) => containsIndex(candidate, location));
  const indexInfo = partitionMap?.indexes.find(({ index }) => index === location.index);
  const partition = partitionMap?.partitions.find(
    ({ from, to }) => from <= location.position && location.position < to,
  );
  return (
    partitionMap && indexInfo && partition && loadWindow(db, { partitionMap, indexInfo, partition }, location.position)
  );
}

const SCROLL_MARGIN = 10;

/** Scrolls `body` to the first match of `selector`. Unlike scrollIntoView, it never scrolls the page under the pointer. */
function scrollPaneTo(body: HTMLElement | null, selector: string): void {
  const targetRect = body?.querySelector(selector)?.getBoundingClientRect();
  if (!body || !targetRect) return;
  const bodyRect = body.getBoundingClientRect();
  const topOffset = targetRect.top - bodyRect.top - SCROLL_MARGIN;
  const bottomOffset = targetRect.bottom - bodyRect.bottom + SCROLL_MARGIN;
  body.scrollTop += Math.min(topOffset, Math.max(0, bottomOffset));
}

/** The pane that shows which partitions and items a request accessed. */
export function PartitionsPane({ viewModel, db, hoveredRow, children }: PartitionsPaneProps) {
  const t = useStrings(partitionStrings);
  const body = useRef<HTMLDivElement>(null);
  const [detailCursor, setDetailCursor] = useState<PartitionCursor>();
  const [hoveredChipItemId, setHoveredChipItemId] = useState<string>();
  useEffect(() => setDetailCursor(undefined), [viewModel.outcome]);

  const location = hoveredRow?.value;
  const { value: extraWindow } = useAsync(
    () => db && location && loadWindowAround(db, viewModel, location),
    [location],
  );
  const mapModels = useMemo(() => buildPartitionMapModels(viewModel, extraWindow), [viewModel, extraWindow]);
  const hoveredRowItemId = mapModels
    .flatMap(({ partitionMap, cards }) =>
      location && containsIndex(partitionMap, location) ? cards.flatMap(({ sections }) => sections) : [],
    )
    .flatMap(({ indexInfo, rows }) => (indexInfo.index === location?.index ? rows.flatMap(({ chips }) => chips) : []))
    .find(({ position }) => position === location?.position)?.itemId;
  useLayoutEffect(() => {
    if (hoveredRowItemId) scrollPaneTo(body.current, ".chip.returned.lit");
  }, [hoveredRowItemId]);
  useLayoutEffect(() => {
    // Scrolling forces a layout, which would make one long task with the rendering. The next frame needs it anyway.
    const frame = requestAnimationFrame(() => {
      if (body.current) body.current.scrollTop = 0;
      scrollPaneTo(body.current, ".space:has(.touched, .throttled)");
    });
    return () => cancelAnimationFrame(frame);
  }, [viewModel.outcome]);

  function closeDetail() {
    setDetailCursor(undefined);
    body.current?.focus({ preventScroll: true });
  }

  const detailMap =
    detailCursor && mapModels.find(({ partitionMap }) => containsIndex(partitionMap, detailCursor))?.partitionMap;
  const { scaled, limits } = viewModel.status;
  const legend = listLegendMarks(
    viewModel,
    mapModels.flatMap(({ cards }) => cards),
  ).map((mark) => (
    <span key={mark} class="legend">
      <span class={`chip ${mark}`} aria-hidden="true" />
      {t.mark[mark]}
    </span>
  ));
  return (
    <Card
      class="partitions-pane"
      title={t.title}
      note={<span title={t.whyModelled}>{formatAccessCaption(viewModel, t)}</span>}
      actions={legend}
      flush
    >
      <FaultNote viewModel={viewModel} pane="partitions" />
      <PaneBody
        ref={body}
        class="stack"
        onPointerOver={({ target }) => setHoveredChipItemId((target as HTMLElement).dataset.item)}
        onPointerLeave={() => setHoveredChipItemId(undefined)}
      >
        {children}
        {scaled && <ScaledNote limits={limits} />}
        {viewModel.changedSince && <p class="muted">{t.changedSince}</p>}
        {mapModels.length === 0 && <p class="empty">{t.noTable}</p>}
        {db && detailCursor && detailMap ? (
          <PartitionDetail
            db={db}
            viewModel={viewModel}
            partitionMap={detailMap}
            initialCursor={detailCursor}
            onClose={closeDetail}
          />
        ) : (
          mapModels.map((mapModel) => (
            <PartitionMapView
              key={`${mapModel.partitionMap.table}/${mapModel.partitionMap.globalIndex?.name}`}
              {...mapModel}
              viewModel={viewModel}
              highlightedItemId={hoveredRowItemId ?? hoveredChipItemId}
              onOpen={db && setDetailCursor}
            />
          ))
        )}
      </PaneBody>
    </Card>
  );
}
