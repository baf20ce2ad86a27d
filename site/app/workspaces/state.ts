import { signal } from "@preact/signals";

/** A signal, because the top bar, the storage warning and the open-failure view can all open the dialog. */
export const isWorkspacesDialogOpen = signal(false);

export function openWorkspacesDialog(): void {
  isWorkspacesDialogOpen.value = true;
}
