import type { ComponentChildren } from "preact";
import { joinClasses } from "./classes.ts";

interface CardProps {
  /** The heading, which is also the accessible name of the region. */
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  /** Removes the padding around the children. */
  flush?: boolean;
  class?: string;
  children?: ComponentChildren;
}

export function Card({ title, note, actions, flush, class: extraClass, children }: CardProps) {
  return (
    <section class={joinClasses("card", extraClass)} aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {note && <span class="muted">{note}</span>}
        {actions && <div class="card-actions row">{actions}</div>}
      </div>
      {flush ? children : <div class="card-body stack">{children}</div>}
    </section>
  );
}
