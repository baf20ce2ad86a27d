import type { RefObject } from "preact";
import { useLayoutEffect, useReducer } from "preact/hooks";
import { useAsync } from "../../ui/use-async.ts";

/** Up to this many rows are all rendered, which requires no script and no measurement. */
const MAX_UNVIRTUALIZED_ROWS = 30;
/** The number of rows that a virtualized grid renders before its viewport is measured. */
const INITIAL_ROW_COUNT = 12;

export interface VirtualRows {
  indexes: number[];
  /** The total heights, in pixels, of the rows omitted before and after `indexes`. */
  heightBefore: number;
  heightAfter: number;
  isScrolling?: boolean;
  /** A ref callback for each row, which must have `data-index`. Heights vary, because a value can be expanded. */
  measureRow?: (row: HTMLElement | null) => void;
}

/** Returns which of `count` rows to render for the current scroll position of `scroller`. */
export function useVirtualRows(count: number, scroller: RefObject<HTMLElement | null>): VirtualRows {
  const [, rerender] = useReducer((renderCount: number) => renderCount + 1, 0);
  const isVirtualized = count > MAX_UNVIRTUALIZED_ROWS;
  // Most results do not need the virtualizer, so it is excluded from the initial bundle.
  const { value: virtualizer } = useAsync(async () => {
    if (!isVirtualized) return undefined;
    const { createRowVirtualizer } = await import("./virtualizer.ts");
    return createRowVirtualizer(
      () => scroller.current,
      () => rerender(undefined),
    );
  }, [isVirtualized]);
  virtualizer?.setOptions({ ...virtualizer.options, count });
  useLayoutEffect(() => virtualizer?._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer?._willUpdate());

  const rows = virtualizer?.getVirtualItems() ?? [];
  const first = rows[0];
  const last = rows.at(-1);
  if (!virtualizer || !first || !last)
    return { indexes: [...Array(isVirtualized ? INITIAL_ROW_COUNT : count).keys()], heightBefore: 0, heightAfter: 0 };
  return {
    indexes: rows.map(({ index }) => index),
    heightBefore: first.start,
    heightAfter: virtualizer.getTotalSize() - last.end,
    isScrolling: virtualizer.isScrolling,
    measureRow: virtualizer.measureElement,
  };
}
