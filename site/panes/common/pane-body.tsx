import type { ComponentProps } from "preact";
import { joinClasses } from "../../ui/classes.ts";

/** The scrollable region of a pane. */
export function PaneBody({ class: extraClass, ...rest }: ComponentProps<"div">) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
  return <div class={joinClasses("pane-body", extraClass)} tabIndex={0} {...rest} />;
}
