import type { Throttle } from "../../../jsbridge/contract/index.ts";
import { capacityStrings } from "../../strings/capacity.ts";
import { formatNumber } from "../../strings/format.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Notice } from "../../ui/notice.tsx";
import { StackedBar } from "../common/stacked-bar.tsx";
import type { PaneViewModel } from "../common/view-model.ts";
import { listWatchedBuckets, type NamedBucket } from "./throttling.ts";

function BucketView({ bucket: { owner, kind, balance, size, perSecond } }: { bucket: NamedBucket }) {
  const t = useStrings(capacityStrings);
  const level = Math.min(Math.abs(balance), size);
  return (
    <li class="bucket">
      <span class="truncate">{t.bucket[kind](owner)}</span>
      <span class="mono">
        {formatNumber(Math.floor(balance))} / {formatNumber(size, 0)}
      </span>
      <StackedBar
        segments={[
          { kind: balance < 0 ? "debt" : "level", amount: level },
          { kind: "untouched", amount: size - level },
        ]}
      />
      <span class="footnote muted">
        {balance <= 0 && perSecond > 0 ? t.bucketOverdrawn(Math.max(1, Math.ceil(-balance / perSecond))) : ""}{" "}
        {t.refills(perSecond)}
      </span>
    </li>
  );
}

/** Lists the balances of the token buckets that are relevant to the request. */
export function Buckets({ viewModel }: { viewModel: PaneViewModel }) {
  const buckets = listWatchedBuckets(viewModel);
  if (buckets.length === 0) return null;
  return (
    <ul class="capacity-part buckets">
      {buckets.map((bucket) => (
        <BucketView key={bucket.owner + bucket.kind} bucket={bucket} />
      ))}
    </ul>
  );
}

/** Explains the cause of the first of `throttles`. */
export function ThrottleExplanation({ throttles: [throttle] }: { throttles: Throttle[] }) {
  const t = useStrings(capacityStrings);
  if (!throttle) return null;
  const { kind, cause, backPressure } = throttle;
  return (
    <Notice tone="warning" title={t.throttled}>
      {t.throttleCause[cause](throttle.index ?? throttle.table, t.kind[kind], throttle.partition)}{" "}
      {backPressure && t.backPressure}
      <code class="throttle-reason muted">{throttle.reason}</code>
    </Notice>
  );
}
