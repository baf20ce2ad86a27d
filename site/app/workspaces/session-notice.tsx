import "./workspaces.css";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { workspaceStrings } from "../../strings/workspaces.ts";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { route } from "../state/route.ts";
import { sessions } from "../state/sessions.ts";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { detachEndpoint } from "./lifecycle.ts";
import { downloadWorkspace, saveCopy } from "./manage.ts";
import { OpenFailureView } from "./open-failure-view.tsx";
import { isWorkspacesDialogOpen, openWorkspacesDialog } from "./state.ts";

const WorkspacesDialog = lazy(async () => (await import("./workspaces-dialog.tsx")).WorkspacesDialog);

/** Renders the session's notices and dialogs. Learn shows no notices, since lessons use their own databases. */
export function SessionNotice() {
  const usesSession = route.value.screen !== "learn";
  return (
    <>
      {usesSession && sessions.openFailure.value && <OpenFailureView {...sessions.openFailure.value} />}
      {usesSession && !sessions.openFailure.value && <UnsavedNotice />}
      {usesSession && !sessions.openFailure.value && <WarningNotice />}
      {usesSession && <OpenProgress />}
      {isWorkspacesDialogOpen.value && <WorkspacesDialog onClose={closeWorkspacesDialog} />}
      <ConfirmDialog />
    </>
  );
}

function closeWorkspacesDialog(): void {
  isWorkspacesDialogOpen.value = false;
}

function OpenProgress() {
  const t = useStrings(workspaceStrings);
  const progress = sessions.openProgress.value;
  // The first visit already shows its result while the engine loads.
  const isPrecomputed = sessions.root.value.results.viewModel.value && !sessions.root.value.database.value;
  if (!progress || isPrecomputed) return null;
  const percentage = progress.total ? { done: Math.floor((100 * progress.done) / progress.total), total: 100 } : {};
  return (
    <div class="card open-progress">
      <ProgressBar label={t.opening} {...percentage} />
    </div>
  );
}

function DownloadButton() {
  const t = useStrings(workspaceStrings);
  return (
    <Button small onClick={() => downloadWorkspace(sessions.root.value).catch(showErrorToast)}>
      {t.download}
    </Button>
  );
}

function UnsavedNotice() {
  const t = useStrings(workspaceStrings);
  const connection = sessions.root.value.connection.value;
  if (connection?.storage === "nowhere") {
    return (
      <Notice tone="warning" title={t.noStorage.title} actions={<DownloadButton />}>
        {t.noStorage.text}
      </Notice>
    );
  }
  if (connection?.storage !== "memory") return null;
  const actions = (
    <>
      <Button small variant="primary" onClick={() => saveCopy().catch(showErrorToast)}>
        {t.saveCopy}
      </Button>
      <DownloadButton />
    </>
  );
  return <Notice actions={actions}>{connection.origin === "link" ? t.fromLink : t.unsavedCopy}</Notice>;
}

function WarningNotice() {
  const t = useStrings(workspaceStrings);
  const ui = useStrings(uiStrings);
  const { warning } = sessions.root.value;
  const kind = warning.value;
  if (!kind) return null;
  if (kind === "sandbox-deleted") {
    const leaveButton = (
      <Button small onClick={() => detachEndpoint().catch(showErrorToast)}>
        {t.openSavedWorkspace}
      </Button>
    );
    return (
      <Notice tone="danger" title={t.warnings[kind].title} actions={leaveButton}>
        {t.warnings[kind].text}
      </Notice>
    );
  }
  const dismissWarning = () => {
    warning.value = undefined;
  };
  const actions = (
    <>
      {kind !== "sandbox-busy" && <DownloadButton />}
      {kind === "storage-full" && (
        <Button small onClick={openWorkspacesDialog}>
          {t.freeStorage}
        </Button>
      )}
      <Button small variant="quiet" aria-label={ui.close} onClick={dismissWarning}>
        <Icon name="close" />
      </Button>
    </>
  );
  return (
    <Notice tone="danger" title={t.warnings[kind].title} actions={actions}>
      {t.warnings[kind].text}
    </Notice>
  );
}
