/** Lays out nested brackets on one line if they fit, and otherwise with one element to a line. */

export type Layout = string | Group;

export interface Group {
  open: string;
  close: string;
  elements: Layout[];
}

export interface Style {
  indent: string;
  width: number;
  trailingComma: boolean;
}

export function addPrefix(prefix: string, layout: Layout): Layout {
  return typeof layout === "string" ? prefix + layout : { ...layout, open: prefix + layout.open };
}

/**
 * Renders `layout` as text. `margin` is the indentation of its first line, and `usedWidth` is the width of the other
 * text on that line.
 */
export function renderLayout(layout: Layout, style: Style, margin = "", usedWidth = 0): string {
  if (typeof layout === "string") return layout;
  if (layout.elements.length === 0 || measureRemainingWidth(layout, style.width - margin.length - usedWidth) >= 0)
    return renderInline(layout);
  const innerMargin = margin + style.indent;
  const lines = layout.elements.map((element) => innerMargin + renderLayout(element, style, innerMargin));
  return `${layout.open.trimEnd()}\n${lines.join(",\n")}${style.trailingComma ? "," : ""}\n${margin}${layout.close.trimStart()}`;
}

function renderInline(layout: Layout): string {
  if (typeof layout === "string") return layout;
  if (layout.elements.length === 0) return layout.open.trimEnd() + layout.close.trimStart();
  return layout.open + layout.elements.map(renderInline).join(", ") + layout.close;
}

/**
 * Returns how much of `width` remains after `layout` is rendered inline. It stops as soon as that is negative, so that
 * a large value is not traversed at every nesting level.
 */
function measureRemainingWidth(layout: Layout, width: number): number {
  if (typeof layout === "string") return width - layout.length;
  let remaining = width - layout.open.length - layout.close.length + 2;
  for (const element of layout.elements) {
    if (remaining < 0) break;
    remaining = measureRemainingWidth(element, remaining - 2);
  }
  return remaining;
}
