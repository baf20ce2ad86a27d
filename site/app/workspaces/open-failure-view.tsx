import { useStrings } from "../../strings/use-strings.ts";
import { type WorkspaceStrings, workspaceStrings } from "../../strings/workspaces.ts";
import { Button } from "../../ui/button.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import type { OpenFailure } from "../session/stack.ts";
import { sessions } from "../state/sessions.ts";
import { dismissOpenFailure } from "./lifecycle.ts";
import { downloadStoredBytes } from "./manage.ts";
import { openLastWorkspace, openSavedWorkspace, openUnsavedCopy } from "./openers.ts";
import { openWorkspacesDialog } from "./state.ts";

type Action = [label: string, run: () => Promise<void>];

interface Explanation {
  title: string;
  text: string;
  /** The error's message, for the cases in which it adds information. */
  detail?: string;
  actions: Action[];
}

function explainFailure({ error, retry }: OpenFailure, t: WorkspaceStrings): Explanation {
  const { workspace = "", fault } = error as { workspace?: string; fault?: keyof typeof t.invalidLink.text };
  const detail = error.message;
  const retryAction: Action = [t.retry, () => sessions.open(retry)];
  const copyAction: Action = [t.useCopy, () => sessions.open(() => openUnsavedCopy(workspace))];
  const downloadAction: Action = [t.downloadStored, () => downloadStoredBytes(workspace)];
  switch (error.name) {
    case "StorageBusyError":
    case "StorageTakenOverError":
      return {
        ...(error.name === "StorageBusyError" ? t.busy(workspace) : t.takenOver(workspace)),
        actions: [
          [t.takeOver, () => sessions.open((onProgress) => openSavedWorkspace(workspace, onProgress, true))],
          copyAction,
        ],
      };
    case "StorageFullError":
      return { ...t.failed, text: t.errors.StorageFullError, actions: [copyAction, retryAction] };
    case "DamagedStoreError":
      return { ...t.damaged(workspace), detail, actions: [downloadAction] };
    case "WorkspaceNotFoundError":
      return { ...t.notFound(workspace), actions: [[t.openSavedWorkspace, () => sessions.open(openLastWorkspace)]] };
    case "SandboxNotFoundException":
      return { ...t.warnings["sandbox-deleted"], actions: [] };
    case "WorkspaceError":
      return {
        title: t.invalidLink.title,
        text: t.invalidLink.text[fault ?? "damaged"],
        detail,
        actions: sessions.root.value.connection.value
          ? []
          : [[t.openSavedWorkspace, () => sessions.open(openLastWorkspace)]],
      };
    default:
      return { ...t.failed, detail, actions: workspace ? [retryAction, downloadAction] : [retryAction] };
  }
}

/** Replaces the screen while the requested database has failed to open. */
export function OpenFailureView(failure: OpenFailure) {
  const t = useStrings(workspaceStrings);
  const { title, text, detail, actions } = explainFailure(failure, t);
  return (
    <div class="open-failure" role="alert">
      <div class="card card-body stack">
        <h2>{title}</h2>
        <p>{text}</p>
        {detail && <p class="muted mono">{detail}</p>}
        <div class="row">
          {actions.map(([label, run], index) => (
            <Button
              key={label}
              variant={index === 0 ? "primary" : undefined}
              onClick={() => run().catch(showErrorToast)}
            >
              {label}
            </Button>
          ))}
          {sessions.root.value.connection.value ? (
            <Button onClick={dismissOpenFailure}>
              <span class="truncate">{t.backTo(sessions.root.value.name.value)}</span>
            </Button>
          ) : (
            <Button variant="quiet" onClick={openWorkspacesDialog}>
              {t.chooseAnother}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
