import { useMemo, useState } from "preact/hooks";
import { sleep } from "../../../jsbridge/client/index.ts";
import type { ImportAnswers, ImportOptions, ImportPreview, ImportResult } from "../../../jsbridge/files/index.ts";
import { advanceQueue, type FileSet, getSiblingFiles, type SourceFile } from "../../../jsbridge/files/index.ts";
import type { LocalizedText } from "../../strings/catalogue.ts";
import { importStrings } from "../../strings/files.ts";
import { formatBytes } from "../../strings/format.ts";
import { nameStep } from "../../strings/steps.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import { showToast } from "../../ui/toast.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useJob } from "../../ui/use-job.ts";
import { runCall } from "../editor/run-call.ts";
import { useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";
import { getStrings } from "../state/preferences.ts";
import { switchSession } from "../workspaces/lifecycle.ts";
import { openNewWorkspace } from "../workspaces/openers.ts";
import { Preview } from "./import-preview.tsx";
import { describeFailure } from "./notes.tsx";
import { SourcePicker } from "./source-picker.tsx";
import "./files.css";

/** Every change to an answer parses the file again, so changes are debounced. */
const DEBOUNCE_MS = 150;
const MAX_SHOWN_PATHS = 8;

interface ImportDialogProps {
  files: FileSet;
  onFiles: (files: FileSet) => void;
  onClose: () => void;
}

async function loadPreview(
  session: Session,
  file: File,
  options: ImportOptions,
  delayMs: number,
): Promise<ImportPreview> {
  if (delayMs > 0) await sleep(delayMs);
  options.signal?.throwIfAborted();
  return (await session.waitForDatabase()).previewImport(file, options);
}

function nameImport(result?: ImportResult): LocalizedText {
  const itemCount = result?.tables.reduce((sum, table) => sum + table.items, 0);
  return nameStep((t) => (itemCount ? t.importItems(itemCount) : t.importFile));
}

/** Selects the first imported table, and shows a toast with the item count and a button that scans the items. */
function reportImportResult(session: Session, { tables }: ImportResult, file: File): void {
  const t = getStrings(importStrings);
  const itemCount = tables.reduce((sum, table) => sum + table.items, 0);
  session.selectedTableName.value = tables[0]?.name ?? session.selectedTableName.peek();
  const populatedTable = tables.find((table) => table.items > 0);
  const action = populatedTable && {
    label: t.showItems,
    run: () => runCall(session, { operation: "Scan", request: { TableName: populatedTable.name } }),
  };
  showToast(t.imported(itemCount, tables.map(({ name }) => name).join(", ") || file.name || t.pasted), {
    tone: "success",
    action,
  });
}

function PathList({ paths = [], format }: { paths?: string[]; format: (list: string) => string }) {
  const t = useStrings(importStrings);
  if (paths.length === 0) return null;
  return <p class="field-note">{format(t.pathList(paths.slice(0, MAX_SHOWN_PATHS), paths.length))}</p>;
}

function FileImport({ source, files, onFiles, onClose }: ImportDialogProps & { source: SourceFile }) {
  const { path, file } = source;
  const session = useSession();
  const t = useStrings(importStrings);
  const [answers, setAnswers] = useState<ImportAnswers>({});
  const importOptions = { name: path, files: getSiblingFiles(files), ...answers };
  const delayMs = Object.keys(answers).length > 0 ? DEBOUNCE_MS : 0;
  const loaded = useAsync(
    async (signal) => ({ answers, preview: await loadPreview(session, file, { ...importOptions, signal }, delayMs) }),
    [answers, session.database.value],
  );
  const preview = loaded.value?.preview;
  const isPreviewCurrent = loaded.value?.answers === answers && !loaded.loading;
  const job = useJob();
  const usedPaths = preview?.result?.files ?? [];
  const remaining = advanceQueue(files, usedPaths);
  const remainingCount = remaining.queue.length;
  const openQuestionCount = preview?.questions.filter(({ open }) => open).length ?? 0;
  const canImport = isPreviewCurrent && preview?.result && !preview.error && openQuestionCount === 0;
  const failure = job.error ?? loaded.error;

  const runImport = () =>
    job.start(async (options) => {
      const result = await session.dispatch({
        name: nameImport,
        undoable: true,
        run: (db) => db.import(file, { ...importOptions, ...options }),
      });
      reportImportResult(session, result, file);
      if (remainingCount > 0) onFiles(remaining);
      else onClose();
    });
  const isWorkspace = preview?.result?.format === "workspace";
  // A new workspace keeps the last item with a repeated key, so the user must have chosen that.
  const hasRepeatedKeys = preview?.questions.some(({ option }) => option === "duplicates");
  const canOpenAsWorkspace = !hasRepeatedKeys || answers.duplicates === "last";
  const openAsWorkspace = () => {
    onClose();
    void switchSession(() => openNewWorkspace((db) => db.runTask("loadWorkspaceFile", file, answers), "saved"));
  };
  const changeAnswers = (next: ImportAnswers) => {
    job.clearError();
    setAnswers(next);
  };
  const footer = job.progress ? (
    <ProgressBar label={t.importing} {...(job.progress.total && job.progress)} onCancel={job.cancel} />
  ) : (
    <>
      <span class="muted import-status" role="status">
        {[
          openQuestionCount > 0 && t.unanswered(openQuestionCount),
          remainingCount > 0 && t.filesWaiting(remainingCount),
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
      <Button onClick={onClose}>{t.cancel}</Button>
      {isWorkspace && (
        <Button variant="primary" disabled={!canOpenAsWorkspace} onClick={openAsWorkspace}>
          {t.openAsWorkspace}
        </Button>
      )}
      <Button variant={isWorkspace ? undefined : "primary"} disabled={!canImport} onClick={runImport}>
        {t.confirm}
      </Button>
    </>
  );
  return (
    <Dialog title={t.title} onClose={onClose} footer={footer} wide>
      <div class="stack file-dialog" aria-busy={!isPreviewCurrent} inert={job.progress !== undefined}>
        <div class="row">
          <strong class="truncate">{path || t.pasted}</strong>
          <span class="muted">{formatBytes(file.size)}</span>
          {preview?.result && <Badge tone="accent">{t.format[preview.result.format]}</Badge>}
          <Button
            small
            class="import-another"
            onClick={() => onFiles(remainingCount > 0 ? remaining : { all: [], queue: [] })}
          >
            {remainingCount > 0 ? t.skipFile : t.another}
          </Button>
        </div>
        <PathList paths={usedPaths} format={t.alsoReads} />
        <PathList paths={files.omittedPaths} format={t.omittedFiles} />
        {failure !== undefined && (
          <Notice tone="danger" title={t.cannotImport}>
            {describeFailure(failure)} {t.nothingChanged}
          </Notice>
        )}
        {preview ? (
          <Preview preview={preview} answers={answers} onChange={changeAnswers} />
        ) : (
          loaded.loading && <ProgressBar label={t.reading} />
        )}
      </div>
    </Dialog>
  );
}

export function ImportDialog(props: ImportDialogProps) {
  const t = useStrings(importStrings);
  const [source] = props.files.queue;
  // Remount for each source, because answers apply to one file and names are not unique.
  const key = useMemo(() => ({}), [source]);
  if (source) return <FileImport key={key} source={source} {...props} />;
  return (
    <Dialog title={t.title} onClose={props.onClose}>
      <div class="stack">
        <SourcePicker foundNothing={props.files.all.length > 0} onFiles={props.onFiles} />
        <PathList paths={props.files.omittedPaths} format={t.omittedFiles} />
      </div>
    </Dialog>
  );
}
