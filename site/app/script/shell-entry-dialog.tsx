import { useId, useState } from "preact/hooks";
import type { ShellState, StoredFile } from "../../../jsbridge/commands/index.ts";
import { formatBytes } from "../../strings/format.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { useSubmit } from "../../ui/use-submit.ts";
import { useSession } from "../session/hooks.ts";
import { getShellState } from "../session/shell-state.ts";
import { changeShellState } from "./change-shell-state.ts";

/** A stored variable or file. */
export interface ShellEntry {
  kind: keyof ShellState;
  name: string;
  value: StoredFile;
}

/** Laying out a longer text in a text area would block the page. */
const MAX_EDITABLE_LENGTH = 200_000;

function measureFile(file: StoredFile): number {
  return typeof file === "string" ? new Blob([file]).size : atob(file.base64).length;
}

/** Sets or deletes `entry`, or adds a variable or file if it is omitted. */
export function ShellEntryDialog({ entry, onClose }: { entry?: ShellEntry; onClose: () => void }) {
  const session = useSession();
  const t = useStrings(scriptStrings);
  const formId = useId();
  const [{ kind, name, value }, setDraft] = useState<ShellEntry>(entry ?? { kind: "files", name: "", value: "" });
  const [rejection, setRejection] = useState<string>();
  const updateDraft = (changes: Partial<ShellEntry>) => setDraft((previous) => ({ ...previous, ...changes }));
  const isEditable = typeof entry?.value !== "object" && (entry?.value.length ?? 0) <= MAX_EDITABLE_LENGTH;
  const isStored = Object.hasOwn(getShellState(session).peek()[kind], entry?.name ?? name.trim());

  function findNameError(): string | undefined {
    if (entry || name === "") return undefined;
    if (kind === "variables" && !/^[A-Za-z_]\w*$/.test(name)) return t.invalidVariableName;
    return isStored ? t.nameTaken : undefined;
  }

  async function storeValue(nextValue: StoredFile | null): Promise<void> {
    const reason = await changeShellState(session, { [kind]: { [entry?.name ?? name.trim()]: nextValue } });
    if (reason) setRejection(reason);
    else onClose();
  }

  const nameError = findNameError();
  const [handleSubmit] = useSubmit(() => storeValue(value).catch(showErrorToast));
  const footer = (
    <>
      {entry && isStored && (
        <Button variant="danger" onClick={() => storeValue(null).catch(showErrorToast)}>
          {t.remove}
        </Button>
      )}
      <Button
        type="submit"
        form={formId}
        variant="primary"
        disabled={!isEditable || !name.trim() || Boolean(nameError)}
      >
        {t.save}
      </Button>
    </>
  );
  return (
    <Dialog title={entry ? `${t.kinds[kind]}: ${name}` : t.newEntry} onClose={onClose} footer={footer}>
      <form id={formId} class="stack" onSubmit={handleSubmit}>
        {!entry && (
          <>
            <div>
              <Segmented
                label={t.kind}
                options={(["files", "variables"] as const).map((option) => ({ value: option, label: t.kinds[option] }))}
                value={kind}
                onChange={(next) => updateDraft({ kind: next })}
              />
            </div>
            <TextField
              label={t.name}
              mono
              value={name}
              error={nameError}
              onChange={(next) => updateDraft({ name: next })}
            />
          </>
        )}
        {isEditable && typeof value === "string" ? (
          <TextField
            label={t.value}
            mono
            rows={kind === "files" ? 14 : 3}
            value={value}
            error={rejection}
            onChange={(next) => updateDraft({ value: next })}
          />
        ) : (
          <Notice>{t.notEditable(formatBytes(measureFile(value)))}</Notice>
        )}
      </form>
    </Dialog>
  );
}
