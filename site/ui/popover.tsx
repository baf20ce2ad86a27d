import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps } from "./button.tsx";

export type PopoverProps = Omit<ButtonProps, "children" | "label"> & {
  /** The content of the button. */
  label: ComponentChildren;
  children: (close: () => void) => ComponentChildren;
};

const MARGIN = 8;

/** Positions `panel` in the viewport: below `button`, or above it if it does not fit and there is twice the space above. */
function positionPanel(panel: HTMLElement, button: HTMLElement): void {
  const anchor = button.getBoundingClientRect();
  const spaceBelow = innerHeight - anchor.bottom;
  const opensAbove = spaceBelow < panel.scrollHeight && anchor.top > 2 * spaceBelow;
  Object.assign(panel.style, {
    left: `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - panel.offsetWidth - MARGIN))}px`,
    top: opensAbove ? "auto" : `${anchor.bottom + 4}px`,
    bottom: opensAbove ? `${innerHeight - anchor.top + 4}px` : "auto",
    maxHeight: `${(opensAbove ? anchor.top : spaceBelow) - 2 * MARGIN}px`,
  });
}

/** A button that opens a panel. The browser closes it on Escape or a click elsewhere. */
export function Popover({ label, children, ...buttonProps }: PopoverProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (!open || !panel.current || !button.current) return;
    positionPanel(panel.current, button.current);
    panel.current.querySelector<HTMLElement>("button:enabled, input, select")?.focus();
  }, [open]);
  return (
    <>
      <Button ref={button} popovertarget={id} aria-expanded={open} {...buttonProps}>
        {label}
      </Button>
      <div ref={panel} id={id} class="popover" popover="auto" onToggle={(event) => setOpen(event.newState === "open")}>
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  );
}
