import type { ComponentChildren } from "preact";
import type { Position } from "../../../jsbridge/contract/index.ts";
import { formatBytes, formatUnits } from "../../strings/format.ts";
import { partitionStrings } from "../../strings/partitions.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge, IndexBadge } from "../../ui/badge.tsx";
import { joinClasses } from "../../ui/classes.ts";
import { StackedBar } from "../common/stacked-bar.tsx";
import { type CardModel, type Chip, isTruncated, type SectionModel } from "./card-model.ts";

/** Opens the partition's detail view on `index`, starting at the position `from`. */
export type OpenPartition = (index?: string | null, from?: Position) => void;

interface SectionProps {
  section: SectionModel;
  /** The `Chip.itemId` of the item under the pointer, in this pane or in the Results pane. */
  highlightedItemId?: string;
  onOpen?: OpenPartition;
}

function ChipView({ chip, highlightedItemId }: { chip: Chip; highlightedItemId?: string }) {
  const t = useStrings(partitionStrings);
  return (
    <li
      class={joinClasses(
        "chip",
        chip.mark,
        highlightedItemId !== undefined && highlightedItemId === chip.itemId && "lit",
      )}
      title={`${chip.label} · ${formatBytes(chip.bytes)} · ${t.mark[chip.mark]}`}
      data-item={chip.itemId}
    >
      {chip.label}
      {chip.mark !== "untouched" && <span class="visually-hidden"> ({t.mark[chip.mark]})</span>}
    </li>
  );
}

/** A label for omitted items, which is a button if `onClick` is given. */
function MoreLink({ onClick, children }: { onClick?: () => void; children: string }) {
  if (!onClick) return <span class="more">{children}</span>;
  return (
    <button type="button" class="more" onClick={onClick}>
      {children}
    </button>
  );
}

function SectionSummary({ section: { itemCount, bytes, itemsRead, itemsReturned } }: SectionProps) {
  const t = useStrings(partitionStrings);
  return (
    <div class="lane-summary muted">
      <StackedBar
        segments={[
          { kind: "returned", amount: itemsReturned },
          { kind: "filtered", amount: itemsRead - itemsReturned },
          { kind: "untouched", amount: Math.max(0, itemCount - itemsRead) },
        ]}
      />
      {t.items(itemCount)} · {formatBytes(bytes)}
      {itemsRead > 0 && ` · ${t.readAndReturned(itemsRead, itemsReturned)}`}
    </div>
  );
}

/** A longer partition key is shown above its items, because both would not fit side by side. */
const MAX_INLINE_KEY_LENGTH = 11;

/** Shows the item collections that a table or index has in one partition. */
export function SectionView({ section, highlightedItemId, onOpen }: SectionProps) {
  const t = useStrings(partitionStrings);
  const createOpenHandler = (from?: Position) => onOpen && (() => onOpen(section.indexInfo.index, from));
  if (section.itemCount === 0 && section.rows.length === 0) return <p class="lane-empty muted">{t.empty}</p>;
  return (
    <>
      {isTruncated(section) && <SectionSummary section={section} />}
      {section.hasEarlierItems && <MoreLink onClick={createOpenHandler()}>{t.earlier}</MoreLink>}
      <div
        class={joinClasses(
          "lane-rows",
          section.rows.some(({ label = "" }) => label.length > MAX_INLINE_KEY_LENGTH) && "stacked",
        )}
      >
        {section.rows.map(({ label, start, chips, more }) => (
          <div key={start + label} class="lane-row">
            {label !== undefined && (
              <span class="lane-key truncate" title={label}>
                {label}
              </span>
            )}
            <ul class="chips">
              {chips.map((chip) => (
                <ChipView key={chip.position} chip={chip} highlightedItemId={highlightedItemId} />
              ))}
              {more && (
                <li>
                  <MoreLink onClick={createOpenHandler(more.from)}>{t.moreItems(more.count, more.atLeast)}</MoreLink>
                </li>
              )}
            </ul>
          </div>
        ))}
      </div>
      {section.next !== undefined && <MoreLink onClick={createOpenHandler(section.next)}>{t.later}</MoreLink>}
    </>
  );
}

interface PartitionCardProps extends Omit<SectionProps, "section"> {
  card: CardModel;
  isGlobalIndex: boolean;
  /** The text to show if the request did not access this partition. */
  untouchedCaption?: string;
  children?: ComponentChildren;
}

export function PartitionCard({
  card,
  isGlobalIndex,
  untouchedCaption,
  highlightedItemId,
  onOpen,
  children,
}: PartitionCardProps) {
  const t = useStrings(partitionStrings);
  const { partition, state, split, sections } = card;
  return (
    <li class={joinClasses("partition", state, split && "split")} data-partition={partition.id}>
      <div class="partition-head">
        {onOpen ? (
          <button type="button" class="partition-id" aria-label={t.open(partition.id)} onClick={() => onOpen()}>
            {partition.id}
          </button>
        ) : (
          <b class="partition-id">{partition.id}</b>
        )}
        <span class="mono muted" title={t.hashRange}>
          {card.range}
        </span>
        {split && <Badge tone="accent">{split.created === partition.id ? t.newPartition : t.justSplit}</Badge>}
        <span class="partition-cost mono">
          {state === "throttled" ? <Badge tone="danger">{t.throttled}</Badge> : null}
          {state === "touched" ? formatUnits(card) : null}
          {state === "untouched" ? untouchedCaption : null}
        </span>
      </div>
      {sections.map((section, sectionIndex) => (
        <div
          key={section.indexInfo.index}
          class={joinClasses("lane", isGlobalIndex ? "global" : sectionIndex > 0 && "local")}
        >
          {sectionIndex > 0 && (
            <p class="lane-title">
              <IndexBadge kind="LSI" /> {section.indexInfo.index} <span class="phrase muted">{t.samePartition}</span>
            </p>
          )}
          {sectionIndex === 0 && partition.insideCollection && <p class="lane-note">{t.continues}</p>}
          <SectionView section={section} highlightedItemId={highlightedItemId} onOpen={onOpen} />
        </div>
      ))}
      {children}
    </li>
  );
}
