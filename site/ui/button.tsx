import type { ComponentProps } from "preact";
import { useRef } from "preact/hooks";
import { joinClasses } from "./classes.ts";

export type ButtonProps = ComponentProps<"button"> & {
  variant?: "primary" | "quiet" | "danger";
  small?: boolean;
  /**
   * Ignores the second click of a double click, which can arrive after a fast action has finished. It is the default
   * for primary and danger buttons.
   */
  ignoresDoubleClick?: boolean;
};

/** If `onClick` returns a promise, further clicks do nothing until it settles. */
export function Button({
  variant,
  small,
  ignoresDoubleClick = variant === "primary" || variant === "danger",
  class: extraClass,
  onClick,
  ...rest
}: ButtonProps) {
  const isPending = useRef(false);
  const handleClick: ButtonProps["onClick"] = async (event) => {
    if (isPending.current || (ignoresDoubleClick && event.detail > 1)) return event.preventDefault();
    const result: unknown = onClick?.(event);
    if (!(result instanceof Promise)) return;
    isPending.current = true;
    try {
      await result;
    } finally {
      isPending.current = false;
    }
  };
  const classes = joinClasses("button", variant, small && "small", extraClass);
  return <button type="button" class={classes} onClick={handleClick} {...rest} />;
}
