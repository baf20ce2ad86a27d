import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage, listWorkspaces, type WorkspaceInfo } from "../../../jsbridge/client/index.ts";
import { sampleNames } from "../../../jsbridge/samples/index.ts";
import { formatBytes } from "../../strings/format.ts";
import { sampleStrings } from "../../strings/samples.ts";
import { uiStrings } from "../../strings/ui.ts";
import { LanguageContext, useStrings } from "../../strings/use-strings.ts";
import { workspaceStrings } from "../../strings/workspaces.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { RowButton } from "../../ui/row-button.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useSubmit } from "../../ui/use-submit.ts";
import type { Opener } from "../session/connection.ts";
import { navigate } from "../state/route.ts";
import { sessions } from "../state/sessions.ts";
import { dismissOpenFailure, switchSession } from "./lifecycle.ts";
import {
  downloadWorkspace,
  duplicateWorkspace,
  isOpenInThisTab,
  removeWorkspace,
  renameOpenWorkspace,
} from "./manage.ts";
import { openEmptyWorkspace, openSample, openSavedWorkspace } from "./openers.ts";
import { isStoragePersistent, requestPersistentStorage } from "./persistent-storage.ts";

const MAX_NAME_LENGTH = 100;

export function WorkspacesDialog({ onClose }: { onClose: () => void }) {
  const t = useStrings(workspaceStrings);
  const samples = useStrings(sampleStrings);
  const [changeCount, setChangeCount] = useState(0);
  const [failure, setFailure] = useState<unknown>();
  const connection = sessions.root.value.connection.value;
  const workspaceList = useAsync(listWorkspaces, [changeCount, connection]);
  const error = failure ?? workspaceList.error;

  async function trackAction(action: Promise<void>): Promise<boolean> {
    setFailure(undefined);
    const [outcome] = await Promise.allSettled([action]);
    if (outcome.status === "rejected") setFailure(outcome.reason);
    setChangeCount((count) => count + 1);
    return outcome.status === "fulfilled";
  }

  async function openWorkspace(opener: Opener) {
    onClose();
    await switchSession(opener);
  }

  async function createEmptyWorkspace() {
    await openWorkspace(() => openEmptyWorkspace(t.untitled));
    if (sessions.root.value.connection.value !== connection) navigate("design");
  }

  function selectWorkspace(name: string) {
    if (!isOpenInThisTab(name)) return openWorkspace((onProgress) => openSavedWorkspace(name, onProgress));
    dismissOpenFailure();
    return onClose();
  }

  const footer = connection && (
    <Button onClick={() => trackAction(downloadWorkspace(sessions.root.value))}>{t.download}</Button>
  );
  return (
    <Dialog title={t.title} footer={footer} wide onClose={onClose}>
      {error !== undefined && (
        <Notice tone="danger">
          {t.errors[(error as Error).name as keyof typeof t.errors] ?? getErrorMessage(error)}
        </Notice>
      )}
      <div class="workspaces">
        <section class="stack">
          <h3>{t.savedWorkspaces}</h3>
          <ul class="workspace-list">
            {workspaceList.value?.map((workspace) => (
              <WorkspaceRow
                key={workspace.name}
                {...workspace}
                onSelect={() => selectWorkspace(workspace.name)}
                trackAction={trackAction}
              />
            ))}
          </ul>
          {!workspaceList.loading && !workspaceList.value?.length && <p class="muted">{t.none}</p>}
          <StorageNote />
        </section>
        <section class="stack">
          <h3>{t.startNew}</h3>
          <div class="workspace-templates">
            <TemplateButton {...t.empty} onClick={createEmptyWorkspace} />
            {sampleNames.map((sample) => (
              <TemplateButton
                key={sample}
                name={samples[sample].name}
                about={t.samples[sample]}
                onClick={() => openWorkspace(() => openSample(sample))}
              />
            ))}
          </div>
        </section>
      </div>
    </Dialog>
  );
}

/** Says when the browser may delete the workspaces, and offers to request persistent storage. */
function StorageNote() {
  const t = useStrings(workspaceStrings);
  const [isGranted, setIsGranted] = useState<boolean>();
  const wasPersistent = useAsync(isStoragePersistent, []).value;
  const isPersistent = isGranted ?? wasPersistent;
  return (
    <div class="workspaces-note">
      <p class="muted" role="status">
        {t.storageNote} {isPersistent ? t.eviction.exempt : t.eviction.possible}{" "}
        {isGranted === false && <b>{t.eviction.declined}</b>}
      </p>
      {isPersistent === false && (
        <Button small onClick={() => requestPersistentStorage().then(setIsGranted)}>
          {t.eviction.request}
        </Button>
      )}
    </div>
  );
}

function TemplateButton({ name, about, onClick }: { name: string; about: string; onClick: () => void }) {
  return (
    <button type="button" onClick={onClick}>
      <strong>{name}</strong> <span class="field-note">{about}</span>
    </button>
  );
}

interface WorkspaceRowProps extends WorkspaceInfo {
  onSelect: () => void;
  /** Awaits `action`, shows its error if any, and reloads the list. Resolves to true if `action` succeeded. */
  trackAction: (action: Promise<void>) => Promise<boolean>;
}

function WorkspaceRow({ name, savedAt, bytes, onSelect, trackAction }: WorkspaceRowProps) {
  const t = useStrings(workspaceStrings);
  const language = useContext(LanguageContext);
  const [renaming, setRenaming] = useState(false);
  const isOpen = isOpenInThisTab(name);
  if (renaming) {
    const rename = async (newName: string) => {
      const succeeded = await trackAction(renameOpenWorkspace(newName));
      setRenaming(!succeeded);
    };
    return <RenameForm name={name} onRename={rename} onCancel={() => setRenaming(false)} />;
  }
  const date = new Date(savedAt).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return (
    <li aria-current={isOpen}>
      <button type="button" class="workspace-option" onClick={onSelect}>
        <span class="row">
          <strong class="truncate">{name}</strong> {isOpen && <Badge tone="accent">{t.openNow}</Badge>}
        </span>{" "}
        <span class="field-note">
          {date} · {formatBytes(bytes)}
        </span>
      </button>
      {isOpen && <RowButton icon="edit" label={t.rename} subject={name} onClick={() => setRenaming(true)} />}
      <RowButton icon="copy" label={t.duplicate} subject={name} onClick={() => trackAction(duplicateWorkspace(name))} />
      <RowButton icon="trash" label={t.delete} subject={name} onClick={() => trackAction(removeWorkspace(name))} />
    </li>
  );
}

function RenameForm(props: { name: string; onRename: (name: string) => Promise<void>; onCancel: () => void }) {
  const t = useStrings(workspaceStrings);
  const ui = useStrings(uiStrings);
  const [inputText, setInputText] = useState(props.name);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector("input")?.select(), []);
  const name = inputText.trim();
  const tooLong = name.length > MAX_NAME_LENGTH;
  const [handleSubmit] = useSubmit(() => props.onRename(name));
  return (
    <li>
      <form ref={form} class="row" onSubmit={handleSubmit}>
        <TextField
          label={t.name}
          hideLabel
          value={inputText}
          error={tooLong ? t.nameTooLong(MAX_NAME_LENGTH) : undefined}
          onChange={setInputText}
        />
        <Button type="submit" variant="primary" disabled={!name || tooLong}>
          {t.rename}
        </Button>
        <Button onClick={props.onCancel}>{ui.cancel}</Button>
      </form>
    </li>
  );
}
