import { signal } from "@preact/signals";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";

interface Confirmation {
  title: string;
  text: string;
  /** The label of the confirm button. */
  action: string;
}

const pendingConfirmation = signal<Confirmation & { answer(confirmed: boolean): void }>();

/** Shows a confirmation dialog for a destructive action, cancelling any pending one. Resolves to true if confirmed. */
export function requestConfirmation(confirmation: Confirmation): Promise<boolean> {
  pendingConfirmation.peek()?.answer(false);
  return new Promise((resolve) => {
    const answer = (confirmed: boolean) => {
      pendingConfirmation.value = undefined;
      resolve(confirmed);
    };
    pendingConfirmation.value = { ...confirmation, answer };
  });
}

export function ConfirmDialog() {
  const t = useStrings(uiStrings);
  if (!pendingConfirmation.value) return null;
  const { title, text, action, answer } = pendingConfirmation.value;
  const footer = (
    <>
      <Button autofocus onClick={() => answer(false)}>
        {t.cancel}
      </Button>
      <Button variant="danger" onClick={() => answer(true)}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} onClose={() => answer(false)}>
      <p class="confirm-text">{text}</p>
    </Dialog>
  );
}
