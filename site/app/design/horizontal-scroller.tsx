import type { ComponentChildren } from "preact";

/** Scrolls a table horizontally if it is wider than the screen. */
export function HorizontalScroller({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
    <div class="horizontal-scroller" tabIndex={0}>
      {children}
    </div>
  );
}
