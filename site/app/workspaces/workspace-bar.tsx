import "./workspaces.css";
import { useStrings } from "../../strings/use-strings.ts";
import { workspaceStrings } from "../../strings/workspaces.ts";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { useSession } from "../session/hooks.ts";
import { getNextStepName, type HistoryDirection } from "../session/undo.ts";
import { language } from "../state/preferences.ts";
import { openWorkspacesDialog } from "./state.ts";
import { applyAndReportHistoryStep } from "./undo.ts";

const SHORTCUTS = { undo: "Ctrl/⌘+Z", redo: "Ctrl/⌘+Shift+Z" };

/** The Undo or Redo button. It uses `aria-disabled`, so that it keeps the focus when the last step has been applied. */
function HistoryButton({ direction }: { direction: HistoryDirection }) {
  const session = useSession();
  const t = useStrings(workspaceStrings);
  const stepName = getNextStepName(session, direction)?.[language.value];
  const label = stepName ? `${t[direction]}: ${stepName}` : t[direction];
  return (
    <Button
      variant="quiet"
      class="history-button"
      aria-label={t[direction]}
      aria-disabled={!stepName}
      title={session.capabilities.hasLiveFeed ? t.noUndoWhileAttached : `${label} (${SHORTCUTS[direction]})`}
      onClick={() => applyAndReportHistoryStep(session, direction)}
    >
      <Icon name={direction} />
      <span class="step-name truncate" aria-hidden="true">
        {stepName && label}
      </span>
    </Button>
  );
}

/** Menu rows that name the next Undo and Redo steps, because a touch screen has no hover to show them on the buttons. */
export function HistoryMenuItems() {
  const session = useSession();
  const t = useStrings(workspaceStrings);
  return (
    <>
      {(["undo", "redo"] as const).map((direction) => {
        const stepName = getNextStepName(session, direction)?.[language.value];
        return (
          stepName && (
            <Button
              key={direction}
              class="history-menu-item"
              onClick={() => applyAndReportHistoryStep(session, direction)}
            >
              <span class="truncate">{`${t[direction]}: ${stepName}`}</span>
              <Icon name={direction} />
            </Button>
          )
        );
      })}
    </>
  );
}

/** Shows the open workspace's name and storage status, with the Undo and Redo buttons. */
export function WorkspaceBar() {
  const session = useSession();
  const t = useStrings(workspaceStrings);
  const storage = session.connection.value?.storage;
  return (
    <div class="workspace-bar row">
      <Button
        variant="quiet"
        class="workspace-name"
        aria-haspopup="dialog"
        title={t.title}
        onClick={openWorkspacesDialog}
      >
        <span class="visually-hidden">{storage && `${t.title}: `}</span>
        <strong class="truncate">{storage ? session.name.value : t.title}</strong>
        {storage && <span class={`truncate storage-status storage-status-${storage}`}>{t.storageStatus[storage]}</span>}
        <Icon name="down" />
      </Button>
      <HistoryButton direction="undo" />
      <HistoryButton direction="redo" />
    </div>
  );
}
