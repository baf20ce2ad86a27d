import { computed, signal } from "@preact/signals";
import type { Design } from "../../../../jsbridge/contract/index.ts";
import { createDesignStep, readDesign } from "../../../../jsbridge/design/index.ts";
import type { LocalizedText } from "../../../strings/catalogue.ts";
import { defineSessionState } from "../../session/session.ts";

/** It must be idempotent, because it may be applied to a design that already includes it. */
type DesignChange = (design: Design) => Design;

/**
 * Returns the session's editor of the design document, for form fields. Each change is visible at once and is saved
 * immediately. Consecutive changes with the same name, such as the keystrokes of one number, form one undo step.
 */
export const getDesignEditor = defineSessionState((session) => {
  /** The changes that `session.design` may not include yet, oldest first. */
  const pendingChanges = signal<DesignChange[]>([]);
  /** The session's design with the pending changes applied. */
  const design = computed(() =>
    pendingChanges.value.reduce((current, change) => change(current), session.design.value),
  );
  let isStepOpen = false;

  /** Applies `change` in the undo step `name`. If it cannot be saved, it is reverted and the error is reported. */
  async function edit(name: LocalizedText, change: DesignChange): Promise<void> {
    const extendsStep = isStepOpen;
    isStepOpen = true;
    pendingChanges.value = [...pendingChanges.peek(), change];
    await session
      .dispatch({
        name,
        undoable: true,
        extendsStep,
        run: async (db) => db.apply([createDesignStep(change(await readDesign(db)))]),
      })
      .catch(session.reportError);
    pendingChanges.value = pendingChanges.peek().filter((pending) => pending !== change);
  }

  /** Makes the next change start a new undo step. Call it when the focus leaves a field. */
  function endStep(): void {
    isStepOpen = false;
  }

  return { design, edit, endStep };
});
