import { useMemo } from "preact/hooks";
import { expiryStrings } from "../../strings/expiry.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { findLayout, type PaneViewModel } from "../common/view-model.ts";

/** The first condition keeps the items that have no expiry time. */
const UNEXPIRED_FILTER = "attribute_not_exists(#ttl) OR #ttl > :now";

/** Marks the row of an item that has expired but has not been deleted yet. */
export function ExpiredBadge() {
  const t = useStrings(expiryStrings);
  return (
    <>
      <Badge tone="warning" title={t.explanation}>
        {t.badge}
      </Badge>{" "}
    </>
  );
}

interface ExpiredItemsNoteProps {
  viewModel: PaneViewModel;
  /** Says how to remove the items, which depends on the controls around the pane. */
  removalHint?: string;
}

/** Explains why a response has expired items, and how to filter them out. It renders nothing if there are none. */
export function ExpiredItemsNote({ viewModel, removalHint }: ExpiredItemsNoteProps) {
  const t = useStrings(expiryStrings);
  const { returned = [], partitions = [] } = viewModel.outcome?.trace ?? {};
  const expiredReads = useMemo(() => returned.filter(({ expired }) => expired), [returned]);
  const table = partitions[expiredReads[0]?.visit ?? -1]?.table;
  if (table === undefined) return null;
  return (
    <div class="pane-note tone-warning">
      <b>{t.expiredCount(expiredReads.length)}</b> {t.explanation} {removalHint}
      <details>
        <summary>{t.howToFilter}</summary>
        {t.filterParameters(findLayout(viewModel, table)?.table.timeToLive ?? "TTL")} <code>{UNEXPIRED_FILTER}</code>
      </details>
    </div>
  );
}
