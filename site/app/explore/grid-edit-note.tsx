import type { Outcome } from "../../../jsbridge/client/index.ts";
import { formatUnits } from "../../strings/format.ts";
import { itemStrings } from "../../strings/items.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";

/** Reports whether `write` stored an item of which `read` returned neither the item nor an index entry. */
function isWrittenItemOmitted(write: Outcome, { trace }: Outcome): boolean {
  const storedEntries = write.trace.writes.flatMap(({ table, effects }) =>
    effects.flatMap(({ index, after }) => (after ? [{ table, index, position: after.position }] : [])),
  );
  const isReturned = trace.returned.some(({ visit, position }) => {
    const source = trace.partitions[visit];
    return storedEntries.some(
      (entry) => entry.position === position && entry.table === source?.table && entry.index === source.index,
    );
  });
  return storedEntries.length > 0 && !isReturned;
}

/** Explains, below the grid, why Results shows `read` while the other panes show `write`. */
export function GridEditNote({ write, read }: { write: Outcome; read: Outcome }) {
  const t = useStrings(itemStrings);
  return (
    <p class="pane-foot muted">
      <Badge tone={write.error ? "danger" : "accent"}>{write.operation}</Badge>{" "}
      <b>{write.error?.name ?? formatUnits(write.trace)}</b>{" "}
      {isWrittenItemOmitted(write, read) && <b>· {t.notInResults} </b>}· {t.rowsRefreshed}
    </p>
  );
}
