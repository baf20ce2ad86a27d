import type { FaultKind } from "../../../jsbridge/contract/index.ts";
import { faultNoteStrings } from "../../strings/fault-note.ts";
import { useStrings } from "../../strings/use-strings.ts";
import type { PaneViewModel } from "./view-model.ts";

/** The kinds of fault that reject nothing. */
const EFFECT_BY_KIND: Partial<Record<FaultKind, "partial" | "applied">> = {
  UnprocessedItems: "partial",
  UnprocessedKeys: "partial",
  ShortPage: "partial",
  ErrorAfterWrite: "applied",
};

interface FaultNoteProps {
  viewModel: PaneViewModel;
  pane: "results" | "partitions" | "capacity";
}

/** Says that an injected fault affected the request, and what that means for `pane`. */
export function FaultNote({ viewModel, pane }: FaultNoteProps) {
  const t = useStrings(faultNoteStrings);
  const kind = viewModel.outcome?.trace.fault?.error;
  if (!kind) return null;
  return (
    <p class="pane-note tone-warning">
      <b>{t.title(kind)}</b> {t[pane][EFFECT_BY_KIND[kind] ?? "rejected"]}
    </p>
  );
}
