export interface BarSegment {
  kind: "returned" | "filtered" | "untouched" | "level" | "debt";
  amount: number;
}

/** The minimum width of a segment, which keeps one item in a million visible. */
const MIN_SEGMENT_PERCENT = 1;

/** A bar divided in proportion to `segments`. Screen readers skip it, so the caller must also show the values as text. */
export function StackedBar({ segments }: { segments: BarSegment[] }) {
  const total = segments.reduce((subtotal, { amount }) => subtotal + amount, 0);
  const visibleSegments = segments.filter(({ amount }) => amount > 0);
  const availablePercent = 100 - MIN_SEGMENT_PERCENT * visibleSegments.length;
  let end = 0;
  return (
    <svg class="share-bar" height="8" aria-hidden="true">
      {visibleSegments.map(({ kind, amount }) => {
        const width = MIN_SEGMENT_PERCENT + (availablePercent * amount) / total;
        end += width;
        return (
          <rect
            key={kind}
            class={kind}
            x={`${(end - width).toFixed(2)}%`}
            width={`${width.toFixed(2)}%`}
            height="100%"
          />
        );
      })}
    </svg>
  );
}
