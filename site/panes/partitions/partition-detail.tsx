import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Database } from "../../../jsbridge/client/index.ts";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { Position } from "../../../jsbridge/contract/index.ts";
import { partitionStrings } from "../../strings/partitions.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { joinClasses } from "../../ui/classes.ts";
import { Select } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { formatHashRange, type PartitionMap } from "../common/partition-maps.ts";
import type { PaneViewModel, PartitionRef } from "../common/view-model.ts";
import { hasSingleItemCollections } from "../common/windows.ts";
import { buildCard } from "./card-model.ts";
import { SectionView } from "./partition-card.tsx";

/** A partition, and the position from which to show its items. */
export type PartitionCursor = PartitionRef & { from?: Position };

interface PartitionDetailProps {
  db: Database;
  viewModel: PaneViewModel;
  partitionMap: PartitionMap;
  initialCursor: PartitionCursor;
  onClose: () => void;
}

/** Shows one partition in the whole pane, in pages of a few hundred items. */
export function PartitionDetail({ db, viewModel, partitionMap, initialCursor, onClose }: PartitionDetailProps) {
  const t = useStrings(partitionStrings);
  const [cursorStack, setCursorStack] = useState([initialCursor]);
  const cursor = cursorStack.at(-1) ?? initialCursor;
  const pushCursor = (change: Partial<PartitionCursor>) =>
    setCursorStack([...cursorStack, { ...cursor, from: undefined, ...change }]);
  const indexInfo = partitionMap.indexes.find(({ index }) => index === cursor.index);
  const size =
    indexInfo && hasSingleItemCollections(indexInfo) ? { collections: 200, items: 1 } : { collections: 12, items: 30 };
  const { value: window, error } = useAsync(
    async () => ({ ...cursor, ...(await db.ask("window", { ...cursor, ...size })) }),
    [cursor, viewModel.status.revision],
  );
  const backButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => backButton.current?.focus({ preventScroll: true }), [cursor.from]);

  const partition = partitionMap.partitions.find(({ id }) => id === window?.partition);
  const sections = partition && window ? buildCard(viewModel, partitionMap, partition, [window]).sections : [];
  const section = sections.find((candidate) => candidate.indexInfo.index === window?.index);
  return (
    <div class="stack">
      <div class="row">
        <Button
          ref={backButton}
          small
          onClick={cursorStack.length > 1 ? () => setCursorStack(cursorStack.slice(0, -1)) : onClose}
        >
          <Icon name="left" />
          {t.back}
        </Button>
        <b>{partitionMap.summary.name}</b>
        <Select
          label={t.partition}
          hideLabel
          value={cursor.partition}
          options={partitionMap.partitions.map((option) => ({
            value: option.id,
            label: `${option.id} · ${formatHashRange(option)} · ${t.items(option.itemCount)}`,
          }))}
          onChange={(id) => pushCursor({ partition: id })}
        />
        {partitionMap.indexes.length > 1 && (
          <Segmented
            label={t.order}
            value={cursor.index ?? ""}
            options={partitionMap.indexes.map(({ index, summary }) => ({ value: index ?? "", label: summary.name }))}
            onChange={(index) => pushCursor({ index: index || null })}
          />
        )}
        <Button small variant="quiet" class="card-actions" onClick={onClose}>
          {t.allPartitions}
        </Button>
      </div>
      {error !== undefined && <Notice tone="danger">{getErrorMessage(error)}</Notice>}
      {section && (
        <div class={joinClasses("lane opened", partitionMap.globalIndex ? "global" : cursor.index && "local")}>
          <SectionView section={section} onOpen={(_, from) => pushCursor({ from })} />
        </div>
      )}
    </div>
  );
}
