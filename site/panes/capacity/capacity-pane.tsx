import type { ComponentChildren } from "preact";
import type { Outcome } from "../../../jsbridge/client/index.ts";
import type { Trace } from "../../../jsbridge/contract/index.ts";
import { type CapacityStrings, capacityStrings } from "../../strings/capacity.ts";
import { formatBytes, formatNumber } from "../../strings/format.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Card } from "../../ui/card.tsx";
import { FaultNote } from "../common/fault-note.tsx";
import { PaneBody } from "../common/pane-body.tsx";
import { StackedBar } from "../common/stacked-bar.tsx";
import type { PaneViewModel } from "../common/view-model.ts";
import { getReadCounts } from "./bill.ts";
import { BillView } from "./bill-view.tsx";
import { Buckets, ThrottleExplanation } from "./buckets.tsx";

export interface CapacityPaneProps {
  viewModel: PaneViewModel;
  /** Rendered below the calculation, for advice and estimates. */
  children?: ComponentChildren;
}

/** Formats the billing modes and consistency levels that apply to the request. */
function formatBillingTerms({ outcome, tables }: PaneViewModel, t: CapacityStrings): string {
  const billing = tables.map(({ layout }) => t.billing[layout.table.billingMode]);
  const consistency = (outcome?.trace.charges ?? []).map(({ kind, factor }) => {
    if (factor === 2) return t.transactional;
    return kind === "read" && (factor === 1 ? t.strong : t.eventual);
  });
  return [...new Set([...billing, ...consistency])].filter(Boolean).join(" · ");
}

const MAX_ITEM_CELLS = 40;

/** Shows which of the items read were returned: one cell per item, or a bar if there are more than MAX_ITEM_CELLS. */
function ItemsRead({ trace }: { trace: Trace }) {
  const t = useStrings(capacityStrings);
  const { read, returned, outcomes } = getReadCounts(trace);
  const isSearch = trace.method === "search";
  if (read === 0) return <p class="muted">{isSearch ? t.nothingSearched : t.nothingRead}</p>;
  return (
    <>
      {read <= MAX_ITEM_CELLS && outcomes.length === read ? (
        <div class="item-cells" aria-hidden="true">
          {[...outcomes].map((outcome, index) => (
            <span key={index} class={outcome === "1" ? "chip returned" : "chip filtered"} />
          ))}
        </div>
      ) : (
        <StackedBar
          segments={[
            { kind: "returned", amount: returned },
            { kind: "filtered", amount: read - returned },
          ]}
        />
      )}
      <p class="muted">
        {t.readAndReturned(read, returned)}{" "}
        {returned < read && <span class="phrase">{isSearch ? t.exactSearch : t.filterSavesNothing}</span>}
      </p>
    </>
  );
}

function CapacityTotal({ outcome: { trace, error } }: { outcome: Outcome }) {
  const t = useStrings(capacityStrings);
  const { readUnits, writeUnits, vectorBytes = 0, method } = trace;
  const isFree = readUnits + writeUnits + vectorBytes === 0;
  const renderUnits = (units: number, unit: "RCU" | "WCU") => (
    <span title={t.unit[unit]}>
      <strong>{formatNumber(units)}</strong> {unit}{" "}
    </span>
  );
  return (
    <div class="capacity-part">
      <div class="capacity-summary">
        {" "}
        <p class="capacity-total">
          {readUnits > 0 && renderUnits(readUnits, "RCU")}
          {writeUnits > 0 && renderUnits(writeUnits, "WCU")}
          {vectorBytes > 0 && readUnits + writeUnits > 0 && "+ "}
          {vectorBytes > 0 && (
            <span class="phrase" title={method === "search" ? "VectorSearchRequestBytes" : "VectorWriteRequestBytes"}>
              <strong>{formatBytes(vectorBytes)}</strong> {method === "search" ? t.vectorSearch : t.vectorWrites}{" "}
            </span>
          )}
          {isFree && (
            <>
              <strong>0</strong> {t.units}
            </>
          )}
        </p>
        <div class="capacity-story">
          {" "}
          {isFree && <p class="muted">{error ? t.rejectedWithoutCharge : t.free}</p>}
          {!isFree && error && <p class="muted">{t.failedButCharged}</p>}
          {!isFree && method !== "write" && <ItemsRead trace={trace} />}
        </div>
      </div>
      <ThrottleExplanation throttles={trace.throttles} />
    </div>
  );
}

/** The pane that shows the capacity that a request consumed, and how it was calculated. */
export function CapacityPane({ viewModel, children }: CapacityPaneProps) {
  const t = useStrings(capacityStrings);
  const { outcome } = viewModel;
  return (
    <Card
      class="capacity-pane"
      title={t.title}
      actions={<span class="footnote muted">{formatBillingTerms(viewModel, t)}</span>}
      flush
    >
      <FaultNote viewModel={viewModel} pane="capacity" />
      <PaneBody>
        {outcome ? <CapacityTotal outcome={outcome} /> : <p class="empty">{t.emptyState}</p>}
        <Buckets viewModel={viewModel} />
        {outcome && <BillView viewModel={viewModel} trace={outcome.trace} />}
        {children}
      </PaneBody>
    </Card>
  );
}
