import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";

const ROW_HEIGHT = 30;

export type RowVirtualizer = Virtualizer<HTMLElement, HTMLElement>;

export function createRowVirtualizer(getScrollElement: () => HTMLElement | null, onChange: () => void): RowVirtualizer {
  return new Virtualizer({
    count: 0,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    getScrollElement,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange,
  });
}
