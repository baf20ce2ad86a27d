import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { uiStrings } from "../strings/ui.ts";
import { useStrings } from "../strings/use-strings.ts";
import { Button } from "./button.tsx";
import { joinClasses } from "./classes.ts";
import { Icon } from "./icon.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  footer?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

/** A modal dialog that is open while it is mounted. */
export function Dialog({ title, onClose, footer, wide, children }: DialogProps) {
  const t = useStrings(uiStrings);
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // close(), unlike removal from the DOM, returns the focus to the control that opened the dialog.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={joinClasses("dialog", wide && "wide")}
      aria-label={title}
      onClose={(event) => {
        if (event.currentTarget.isConnected) onClose();
      }}
    >
      <div class="card-head">
        <h2>{title}</h2>
        <Button class="card-actions" variant="quiet" aria-label={t.close} onClick={onClose}>
          <Icon name="close" />
        </Button>
      </div>
      <div class="dialog-body stack">{children}</div>
      {footer && <div class="dialog-foot row">{footer}</div>}
    </dialog>
  );
}
