import type { ComponentChildren } from "preact";
import { joinClasses } from "./classes.ts";

interface SidebarSectionProps {
  title: string;
  /** A link or button with the class "sidebar-action". */
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function SidebarSection({ title, action, children }: SidebarSectionProps) {
  return (
    <section class="sidebar-section">
      <div class="sidebar-head">
        <h2 class="truncate">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface SidebarRowProps {
  label: string;
  /** A number or badge at the end of the row. */
  aside?: ComponentChildren;
  current?: boolean;
  nested?: boolean;
  onClick: () => void;
}

export function SidebarRow({ label, aside, current, nested, onClick }: SidebarRowProps) {
  return (
    <button
      type="button"
      class={joinClasses("sidebar-row", nested && "nested")}
      title={label}
      aria-current={current || undefined}
      onClick={onClick}
    >
      <span class="truncate">{label}</span> <span class="sidebar-aside">{aside}</span>
    </button>
  );
}
