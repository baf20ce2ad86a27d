import { Icon } from "./icon.tsx";
import { Popover, type PopoverProps } from "./popover.tsx";

export interface MenuItem {
  label: string;
  hint?: string;
  current?: boolean;
  disabled?: boolean;
  onSelect: () => void;
}

type MenuProps = Omit<PopoverProps, "children"> & { items: (MenuItem | "separator")[] };

/** Moves the focus among the enabled menu items for the arrow keys, Home and End. */
function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const index = items.indexOf(event.target as HTMLElement);
  const targetIndex = { ArrowDown: (index + 1) % items.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
  if (targetIndex === undefined) return;
  event.preventDefault();
  items.at(targetIndex)?.focus();
}

export function Menu({ label, items, ...buttonProps }: MenuProps) {
  const button = (
    <>
      {label}
      <Icon name="down" />
    </>
  );
  return (
    <Popover label={button} aria-haspopup="menu" {...buttonProps}>
      {(close) => (
        <div class="menu" role="menu" onKeyDown={moveFocus}>
          {items.map((item, index) =>
            item === "separator" ? (
              <hr key={index} />
            ) : (
              <button
                key={index}
                type="button"
                role="menuitem"
                aria-current={item.current}
                disabled={item.disabled}
                onClick={() => {
                  close();
                  item.onSelect();
                }}
              >
                {item.label}
                {item.hint && <span class="field-note">{item.hint}</span>}
              </button>
            ),
          )}
        </div>
      )}
    </Popover>
  );
}
