/** Protects what the user has entered in a dialog from the browser's Back, Forward and Reload, which bypass a modal. */
import { workspaceStrings } from "../../strings/workspaces.ts";
import { getStrings } from "../state/preferences.ts";
import { requestConfirmation } from "./confirm-dialog.tsx";

/**
 * Asks for confirmation before a navigation closes a screen's dialog that has received input. Call it before adding
 * any other `hashchange` listener, because it withholds the event from them.
 */
export function guardDialogInput(): void {
  let editedDialog: HTMLDialogElement | null = null;

  addEventListener("input", ({ target }) => {
    editedDialog = target instanceof Element ? target.closest("main dialog") : null;
  });
  addEventListener("beforeunload", (event) => {
    if (editedDialog?.open) event.preventDefault();
  });
  addEventListener("hashchange", async (event) => {
    if (!editedDialog?.open) return;
    event.stopImmediatePropagation();
    // A hashchange cannot be cancelled, so the previous URL is pushed again. Going back then repeats the navigation.
    history.pushState(null, "", event.oldURL);
    if (!(await requestConfirmation(getStrings(workspaceStrings).discardInput))) return;
    editedDialog?.close();
    history.back();
  });
}
